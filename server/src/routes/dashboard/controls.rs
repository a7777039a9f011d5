//! The dashboard's buttons, and a farm's.

use std::sync::Arc;

use axum::{
    Form,
    extract::{Path, State},
    response::Response,
};
use policy::rules::visibility::Openness;
use sandbox::{Drill, Sandbox};
use serde::Deserialize;
use service::{Services, dashboard::Dashboard};

use crate::http::{
    cookies::redirect_with_notice,
    failure::{Failure, PageError},
    reception::SignedIn,
};
use crate::views::{orders, site::farm_path};

#[derive(Deserialize)]
pub(super) struct Visibility {
    public: Option<bool>,
    public_api: Option<bool>,
}

#[derive(Deserialize)]
pub(super) struct DrillSwitch {
    name: String,
    on: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum FarmAction {
    Check,
    Slow,
    Unslow,
    Block,
    Unblock,
}

#[derive(Deserialize)]
pub(super) struct FarmOrder {
    action: FarmAction,
    #[serde(default)]
    interval: String,
}

fn done(notice: &str) -> Result<Response, PageError> {
    Ok(redirect_with_notice("/dashboard", notice))
}

pub(super) async fn pause(
    SignedIn(operator): SignedIn,
    State(dashboard): State<Arc<Dashboard>>,
) -> Result<Response, PageError> {
    dashboard.pause(operator).await?;
    done("The crawler is paused. It stays so across restarts.")
}

pub(super) async fn resume(
    SignedIn(operator): SignedIn,
    State(dashboard): State<Arc<Dashboard>>,
) -> Result<Response, PageError> {
    dashboard.resume(operator).await?;
    done("The pause is over.")
}

pub(super) async fn test_webhook(
    SignedIn(operator): SignedIn,
    State(dashboard): State<Arc<Dashboard>>,
) -> Result<Response, PageError> {
    if !dashboard.test_webhook(operator).await? {
        return done("No webhook is set. Give its URL as webhook under [alerts] in the settings.");
    }
    done("A test alert is on its way. Housekeeping, below, says how it fares.")
}

pub(super) async fn set_visibility(
    SignedIn(operator): SignedIn,
    State(services): State<Arc<Services>>,
    Form(Visibility { public, public_api }): Form<Visibility>,
) -> Result<Response, PageError> {
    services.dashboard.set_public(operator, public, public_api).await?;
    services.live.catch_up_with_own_commits().await;
    let Openness { dashboard, api } = services.live.openness();
    done(match (dashboard, api) {
        (true, true) => "Anyone can now see the dashboard and the sites.",
        (true, false) => {
            "Anyone can now see the dashboard and the sites. The API’s lists need your token."
        }
        (false, true) => {
            "Only you can now see the dashboard. The API still lists every site and incident to anyone, until you close its lists."
        }
        (false, false) => "Only you can now see the dashboard, the sites and the API’s lists.",
    })
}

pub(super) async fn drill(
    _: SignedIn,
    State(sandbox): State<Option<Sandbox>>,
    Form(switch): Form<DrillSwitch>,
) -> Result<Response, PageError> {
    let drill = Drill::ALL.iter().find(|drill| drill.name() == switch.name);
    let Some((sandbox, drill)) = sandbox.as_ref().zip(drill) else {
        return Err(Failure::not_found("there is no such drill: only the demo has any").into());
    };
    sandbox.drill(*drill, switch.on);
    done(&format!("Drill {}: {}.", if switch.on { "started" } else { "ended" }, drill.label()))
}

pub(super) async fn act_on_farm(
    SignedIn(operator): SignedIn,
    State(services): State<Arc<Services>>,
    Path(domain): Path<String>,
    Form(order): Form<FarmOrder>,
) -> Result<Response, PageError> {
    let Services { dashboard, moderation, blocks, base, .. } = &*services;
    let domain = dashboard.farm(operator.viewer(), &domain, base.now()).await?.figures.domain;
    let hosts = moderation.hosts(operator, &super::farms::selection(&domain)).await?;
    let notice = match (order.action, orders::interval(&order.interval)) {
        (FarmAction::Check, _) => orders::check(&services, operator, &hosts).await?,
        (FarmAction::Slow, None) => {
            format!("Nothing was slowed. {}", orders::HOW_TO_WRITE_AN_INTERVAL)
        }
        (FarmAction::Slow, least) => dashboard
            .slow_farm(operator, &domain, least)
            .await
            .map(|()| "The farm is slowed.".into())?,
        (FarmAction::Unslow, _) => dashboard
            .slow_farm(operator, &domain, None)
            .await
            .map(|()| "The farm is back at full speed.".into())?,
        (FarmAction::Block, _) => {
            orders::blocked(&blocks.block(operator, [format!("*.{domain}")].into()).await?)
        }
        (FarmAction::Unblock, _) => {
            orders::unblocked(blocks.unblock_domain(operator, &domain, &hosts).await?)
        }
    };
    Ok(redirect_with_notice(farm_path(&domain), notice))
}

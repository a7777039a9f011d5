//! Handles the buttons on the dashboard and on a farm's page.

use std::sync::Arc;

use axum::{
    Form,
    extract::{Path, State},
    response::Response,
};
use sandbox::{Drill, Sandbox};
use serde::Deserialize;
use service::{Services, dashboard::Dashboard};

use crate::http::{
    context::SignedIn,
    cookies::redirect_with_notice,
    failure::{Failure, PageError},
};
use crate::views::{operator_actions, site::farm_path};

#[derive(Deserialize)]
pub(super) struct Visibility {
    public: bool,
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
    Roll,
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
    done("A test alert is on its way. Housekeeping, below, shows whether it arrives.")
}

pub(super) async fn set_visibility(
    SignedIn(operator): SignedIn,
    State(services): State<Arc<Services>>,
    Form(Visibility { public }): Form<Visibility>,
) -> Result<Response, PageError> {
    services.dashboard.set_public(operator, public).await?;
    done(match (public, services.base.settings.service.public_api) {
        (true, true) => "Anyone can now see the dashboard, the metrics and the lists of sites.",
        (true, false) => {
            "Anyone can now see the dashboard and the metrics. The API’s lists still need your token, as public_api in the settings says."
        }
        (false, _) => {
            "Only you can now see the dashboard, the metrics and the lists of sites, farms and incidents. A wiki’s owner can still ask about their wiki by name, at “Is my wiki here?”, in its feed of changes and in the API."
        }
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
    let notice = match (order.action, operator_actions::interval(&order.interval)) {
        (FarmAction::Check, _) => operator_actions::check(&services, operator, &hosts).await?,
        (FarmAction::Slow, None) => {
            format!("Nothing was slowed. {}", operator_actions::HOW_TO_WRITE_AN_INTERVAL)
        }
        (FarmAction::Slow, least) => dashboard
            .slow_farm(operator, &domain, least)
            .await
            .map(|()| "The farm is slowed.".into())?,
        (FarmAction::Unslow, _) => dashboard
            .slow_farm(operator, &domain, None)
            .await
            .map(|()| "The farm is back at full speed.".into())?,
        (FarmAction::Roll, _) => {
            dashboard.ask_for_its_roll_again(operator, &domain).await?;
            "The farm will be asked for its roll in its turn.".into()
        }
        (FarmAction::Block, _) => operator_actions::blocked(
            &blocks.block(operator, [format!("*.{domain}")].into()).await?,
        ),
        (FarmAction::Unblock, _) => {
            operator_actions::unblocked(blocks.unblock_domain(operator, &domain, &hosts).await?)
        }
    };
    Ok(redirect_with_notice(farm_path(&domain), notice))
}

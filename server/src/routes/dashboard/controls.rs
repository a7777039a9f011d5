//! The dashboard's buttons.

use std::sync::Arc;

use axum::{Form, extract::State, response::Response};
use policy::rules::visibility::Openness;
use sandbox::{Drill, Sandbox};
use serde::Deserialize;
use service::{Services, dashboard::Dashboard};

use crate::http::{
    cookies::redirect_with_notice,
    failure::{Failure, PageError},
    reception::SignedIn,
};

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
    done("A test alert is on its way. It stays in the webhook outbox, below, until it is taken.")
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

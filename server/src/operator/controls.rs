//! The dashboard's buttons.

use axum::{Form, extract::State, response::Response};
use protocol::IncidentKind;
use sandbox::Drill;
use serde::Deserialize;
use serde_json::json;
use store::Preference;

use super::{redirect_with_notice, session::SignedIn};
use crate::{context::Context, failure::Failure, page::PageError};

#[derive(Deserialize)]
pub(super) struct Visibility {
    public: bool,
}

#[derive(Deserialize)]
pub(super) struct DrillSwitch {
    name: String,
    on: bool,
}

fn done(notice: &str) -> Result<Response, PageError> {
    Ok(redirect_with_notice("/dashboard", notice))
}

pub(super) async fn pause(_: SignedIn, context: State<Context>) -> Result<Response, PageError> {
    context.store.pause_by_hand(context.now()).await?;
    done("The crawler is paused. It stays so across restarts.")
}

pub(super) async fn resume(_: SignedIn, context: State<Context>) -> Result<Response, PageError> {
    let schedule = context.schedule();
    context.store.resume(&[IncidentKind::Pause], &schedule, context.now()).await?;
    done("The pause is over.")
}

pub(super) async fn test_webhook(
    _: SignedIn,
    context: State<Context>,
) -> Result<Response, PageError> {
    if context.settings.alerts.webhook.is_empty() {
        return done("No webhook is set. Give its URL as webhook under [alerts] in the settings.");
    }
    let body = json!({"event": "test", "text": "Tributary: this is a test of the webhook"});
    let tx = context.store.write().await?;
    tx.queue_alert(&body, context.now()).await?;
    tx.commit().await?;
    done("A test alert is on its way. It stays in the webhook outbox, below, until it is taken.")
}

pub(super) async fn set_visibility(
    _: SignedIn,
    context: State<Context>,
    Form(Visibility { public }): Form<Visibility>,
) -> Result<Response, PageError> {
    let mut tx = context.store.write().await?;
    tx.set_preference(Preference::PublicDashboard, &public).await?;
    tx.commit().await?;
    done(if public {
        "Anyone can now see the dashboard and the sites."
    } else {
        "Only you can now see the dashboard and the sites."
    })
}

pub(super) async fn drill(
    _: SignedIn,
    context: State<Context>,
    Form(switch): Form<DrillSwitch>,
) -> Result<Response, PageError> {
    let drill = Drill::ALL.iter().find(|drill| drill.name() == switch.name);
    let Some((sandbox, drill)) = context.sandbox.as_ref().zip(drill) else {
        return Err(Failure::not_found("there is no such drill: only the demo has any").into());
    };
    sandbox.drill(*drill, switch.on);
    done(&format!("Drill {}: {}.", if switch.on { "started" } else { "ended" }, drill.label()))
}

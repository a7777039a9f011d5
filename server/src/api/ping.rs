//! `POST /ping`: a wiki says that it has changed.

use axum::{
    Json,
    extract::State,
    http::{StatusCode, Uri},
};
use protocol::{SiteKind, SiteState, import::named_wiki};
use serde_json::{Value, json};

use crate::{context::Context, failure::Failure, scope::parameter, visitor::Visitor};

pub(super) async fn receive(
    State(context): State<Context>,
    visitor: Visitor,
    uri: Uri,
    form: String,
) -> Result<Json<Value>, Failure> {
    context.limits.allow_ping(visitor)?;
    let url: Option<String> =
        parameter(&form, "url")?.or(parameter(uri.query().unwrap_or_default(), "url")?);
    let url = url.ok_or_else(|| {
        Failure::bad_request("send the form field url, with the address of the wiki that changed")
    })?;
    let host = named_wiki(&url).map_err(Failure::bad_request)?;
    let site = match context.store.site(&host).await?.filter(|site| !site.candidate) {
        Some(alias) if alias.health.state != SiteState::Blocked => {
            Some(context.store.home_of(alias).await?)
        }
        site => site,
    };
    match site {
        Some(site) if site.health.state == SiteState::Blocked => {
            return Err(Failure::new(StatusCode::FORBIDDEN, format!("{host} is blocked here")));
        }
        Some(site) if site.kind == SiteKind::Instance => {
            return Err(Failure::bad_request(format!("{host} is not a wiki")));
        }
        // The operator has fixed its interval.
        Some(site) if site.schedule.pinned_ms.is_some() => {}
        Some(site) => {
            // However many ping, a wiki is not asked much faster than the schedule's fastest.
            let rested_at = site
                .health
                .checked_at
                .map_or(context.now(), |at| at + context.settings.schedule.fastest / 5);
            let due = rested_at.max(context.now());
            let hasten = |site: &mut policy::site::Site| {
                site.check_at(if site.schedule.next_check_at > context.now() {
                    site.schedule.next_check_at.min(due)
                } else {
                    context.now()
                })
            };
            context.store.edit_sites(&[site.identity.host], context.now(), hasten).await?;
        }
        None => context.queue_candidate(&host, visitor).await?,
    }
    Ok(Json(json!({ "success": true, "msg": format!("{host} will be checked soon") })))
}

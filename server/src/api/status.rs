//! How the service is doing.

use std::collections::BTreeMap;

use axum::{
    extract::State,
    http::{HeaderMap, Uri},
};
use protocol::{SiteState, Timestamp};
use serde_json::json;
use store::{Incident, Trouble};

use super::{Answer, json, limit, next_page};
use crate::{context::Context, failure::Failure, scope::parameter};

pub(super) async fn health(State(context): State<Context>) -> Result<&'static str, Failure> {
    context.store.versions().await?;
    Ok("ok\n")
}

pub(super) async fn status(State(context): State<Context>, request: HeaderMap) -> Answer {
    let status = context.status().await?;
    // Counting a large install is left to the background.
    if context.census().total() < 10_000 {
        context.refresh_census().await;
    }
    let census = context.census();
    let sites: BTreeMap<_, _> =
        SiteState::ALL.iter().map(|state| (state.as_str(), census.in_state(*state))).collect();
    let seen_at = status.crawler_seen_at.map(Timestamp::rfc3339);
    let trouble = |trouble: &Trouble| json!({ "kind": trouble.kind, "since": trouble.noted_at.rfc3339(), "message": trouble.message });
    let troubles: Vec<_> = status.troubles.values().map(trouble).collect();
    json(
        &json!({ "crawler": status.crawler, "sites": sites, "overdue": census.overdue(), "notice": status.notice, "crawler_seen_at": seen_at, "troubles": troubles }),
        &request,
    )
}

pub(super) async fn incidents(
    State(context): State<Context>,
    uri: Uri,
    request: HeaderMap,
) -> Answer {
    let (before, limit) = (parameter(uri.query().unwrap_or_default(), "before")?, limit(&uri)?);
    let mut incidents = context.store.incidents(before, limit + 1).await?;
    let next = next_page(&mut incidents, limit, |incident| incident.id.to_string());
    json(
        &json!({ "incidents": incidents.iter().map(Incident::json).collect::<Vec<_>>(), "next": next }),
        &request,
    )
}

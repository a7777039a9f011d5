//! How the service is doing.

use std::{collections::BTreeMap, sync::Arc};

use axum::{
    extract::State,
    http::{HeaderMap, Uri},
};
use policy::rules::visibility::Area;
use protocol::{SiteState, Timestamp};
use serde_json::json;
use service::{dashboard::Dashboard, river::parameter, status::Status};
use store::{Incident, Trouble};

use super::wire::{Answer, json, limit, next_page};
use crate::http::{context::Anyone, failure::Failure};

pub(super) async fn health(State(status): State<Arc<Status>>) -> Result<&'static str, Failure> {
    status.probe().await?;
    Ok("ok\n")
}

pub(super) async fn status(
    State(crawl): State<Arc<Status>>,
    Anyone(viewer): Anyone,
    request: HeaderMap,
) -> Answer {
    let status = crawl.report().await?;
    let sees_dashboard = viewer.may_enter(Area::Dashboard);
    let trouble = |trouble: &Trouble| {
        let message = sees_dashboard.then_some(&trouble.message);
        json!({ "kind": trouble.kind, "since": trouble.noted_at.rfc3339(), "message": message })
    };
    let mut answer = json!({
        "crawler": status.crawler,
        "notice": status.notice,
        "crawler_seen_at": status.crawler_seen_at.map(Timestamp::rfc3339),
        "troubles": Vec::from_iter(status.troubles.values().map(trouble)),
    });
    if sees_dashboard {
        let census = crawl.fresh_census().await;
        let count = |state: &SiteState| (state.as_str(), census.in_state(*state));
        answer["sites"] = json!(BTreeMap::from_iter(SiteState::ALL.iter().map(count)));
        answer["overdue"] = census.overdue().into();
    }
    json(&answer, &request)
}

pub(super) async fn incidents(
    State(dashboard): State<Arc<Dashboard>>,
    Anyone(viewer): Anyone,
    uri: Uri,
    request: HeaderMap,
) -> Answer {
    let before = parameter(uri.query().unwrap_or_default(), "before")?;
    let limit = limit(&uri)?;
    let mut incidents = dashboard.incidents(viewer, Area::ApiList, before, limit + 1).await?;
    let next = next_page(&mut incidents, limit, |incident| incident.id.to_string());
    json(
        &json!({ "incidents": incidents.iter().map(Incident::json).collect::<Vec<_>>(), "next": next }),
        &request,
    )
}

//! `/api/v1/sites`.

use std::sync::Arc;

use axum::{
    Json,
    body::Bytes,
    extract::{Path, State, rejection::BytesRejection},
    http::{HeaderMap, StatusCode, Uri},
    response::IntoResponse,
};
use policy::{
    rules::visibility::{Area, shows_content},
    site::Site,
};
use protocol::{Host, SiteKind, SiteState, Timestamp};
use serde::Deserialize;
use serde_json::{Value, json};
use service::{
    Viewer,
    river::parameter,
    sites::{Moderation, Selection, Sites},
};
use store::{SiteFilter, SiteOrder};

use super::wire::{Answer, body, json, limit, next_page};
use crate::http::{
    context::{Anyone, AsOperator},
    failure::Failure,
};

fn site_json(site: &Site) -> Value {
    let software = site
        .facts
        .instance
        .software
        .as_ref()
        .map(|name| json!({ "name": name, "version": site.facts.instance.version }));
    let mut value = json!({
        "host": site.host,
        "kind": site.kind,
        "state": site.health.state,
        "active": site.schedule.active,
        "interval_seconds": if site.schedule.interval_ms % 1000 == 0 { json!(site.schedule.interval_ms / 1000) } else { json!(site.schedule.interval_ms as f64 / 1000.0) },
        "reasons": site.schedule.reasons.lines().collect::<Vec<_>>(),
        "next_check_at": (site.schedule.next_check_at < Timestamp::NEVER).then(|| site.schedule.next_check_at.rfc3339()),
        "last_error": site.health.last_error(),
        "software": software,
        "checked_at": site.health.checked_at.map(Timestamp::rfc3339),
        "first_seen_at": site.added_at.rfc3339(),
        "found_by": site.found_by,
        "found_via": site.found_via,
        "alias_of": site.facts.alias_of.as_ref(),
        "state_since": site.health.state_since.rfc3339(),
        "response_ms": site.health.response_ms,
    });
    if site.kind == SiteKind::Instance && shows_content(site.health.state) {
        (value["title"], value["open_registrations"]) =
            (json!(site.facts.instance.title), json!(site.facts.instance.open_registrations));
        (value["users"], value["posts"]) =
            (json!(site.facts.instance.users), json!(site.facts.instance.posts));
        value["doubt"] = json!(site.facts.instance.doubt);
    }
    value
}

pub(super) async fn list(
    State(sites): State<Arc<Sites>>,
    Anyone(viewer): Anyone,
    uri: Uri,
    request: HeaderMap,
) -> Answer {
    let query = uri.query().unwrap_or_default();
    let limit = limit(&uri)?;
    let filter = SiteFilter {
        kind: parameter(query, "kind")?,
        state: parameter(query, "state")?,
        text: parameter(query, "q")?,
        before_id: parameter(query, "before")?,
        ..SiteFilter::default()
    };
    let selection =
        Selection { area: Area::ApiList, filter, order: SiteOrder::Number, descending: true };
    let mut sites = sites.first(viewer, &selection, limit + 1).await?;
    let next = next_page(&mut sites, limit, |site| site.id.to_string());
    json(
        &json!({ "sites": sites.iter().map(site_json).collect::<Vec<_>>(), "next": next }),
        &request,
    )
}

async fn find(sites: &Sites, viewer: Viewer, host: &str) -> Result<Site, Failure> {
    Ok(sites.find(viewer, Area::ApiSite, &Host::parse(host).map_err(Failure::not_found)?).await?)
}

pub(super) async fn show(
    State(sites): State<Arc<Sites>>,
    Anyone(viewer): Anyone,
    Path(host): Path<String>,
    request: HeaderMap,
) -> Answer {
    json(&site_json(&find(&sites, viewer, &host).await?), &request)
}

#[derive(Deserialize)]
struct NewSites {
    hosts: Vec<String>,
    kind: Option<SiteKind>,
}

pub(super) async fn add(
    State(moderation): State<Arc<Moderation>>,
    AsOperator(operator): AsOperator,
    bytes: Result<Bytes, BytesRejection>,
) -> Answer {
    let NewSites { hosts, kind } = body(bytes)?;
    let sites = hosts.iter().map(|name| Moderation::named(name, kind.unwrap_or(SiteKind::Wiki)));
    let added = moderation.add(operator, sites.collect::<Result<_, _>>()?, &[]).await?;
    Ok(Json(json!({ "added": added.added, "known": added.known, "blocked": added.blocked }))
        .into_response())
}

pub(super) async fn check(
    State(sites): State<Arc<Sites>>,
    State(moderation): State<Arc<Moderation>>,
    AsOperator(operator): AsOperator,
    Path(host): Path<String>,
) -> Answer {
    let site = find(&sites, operator.viewer(), &host).await?;
    if site.health.state == SiteState::Blocked {
        return Err(Failure::new(
            StatusCode::CONFLICT,
            format!("{} is blocked: unblock it first", site.host),
        ));
    }
    moderation.check(operator, &[site.identity.host]).await?;
    Ok(Json(site_json(&find(&sites, operator.viewer(), &host).await?)).into_response())
}

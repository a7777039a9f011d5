//! `/api/v1/sites`.

use axum::{
    Json,
    body::Bytes,
    extract::{Path, State, rejection::BytesRejection},
    http::{HeaderMap, StatusCode, Uri},
    response::IntoResponse,
};
use policy::site::Site;
use protocol::{Host, SiteKind, SiteState, Timestamp};
use serde::Deserialize;
use serde_json::{Value, json};
use store::{SiteFilter, SiteOrder};

use super::{Answer, body, json, limit, next_page};
use crate::{
    context::Context,
    failure::Failure,
    operator::{self, Operator},
    scope::parameter,
};

pub fn site_json(site: &Site) -> Value {
    let is_told = !site.health.state.is_withheld();
    let software = site
        .facts
        .instance
        .software
        .as_ref()
        .filter(|_| is_told)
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
        "alias_of": site.facts.alias_of.as_ref().filter(|_| is_told),
        "state_since": site.health.state_since.rfc3339(),
        "response_ms": site.health.response_ms,
    });
    if site.kind == SiteKind::Instance && is_told {
        (value["title"], value["open_registrations"]) =
            (json!(site.facts.instance.title), json!(site.facts.instance.open_registrations));
        (value["users"], value["posts"]) =
            (json!(site.facts.instance.users), json!(site.facts.instance.posts));
        value["doubt"] = json!(site.facts.instance.doubt);
    }
    value
}

pub(super) async fn list(State(context): State<Context>, uri: Uri, request: HeaderMap) -> Answer {
    let (query, limit) = (uri.query().unwrap_or_default(), limit(&uri)?);
    let filter = SiteFilter {
        kind: parameter(query, "kind")?,
        state: parameter(query, "state")?,
        text: parameter(query, "q")?,
        before_id: parameter(query, "before")?,
        ..SiteFilter::default()
    };
    let mut sites = context.store.sites(&filter, SiteOrder::Added, true, 0, limit + 1).await?;
    let next = next_page(&mut sites, limit, |site| site.id.to_string());
    json(
        &json!({ "sites": sites.iter().map(site_json).collect::<Vec<_>>(), "next": next }),
        &request,
    )
}

async fn find(context: &Context, host: &str) -> Result<Site, Failure> {
    let host = Host::parse(host).map_err(Failure::not_found)?;
    let site = context.store.site(&host).await?.filter(|site| !site.candidate);
    site.ok_or_else(|| Failure::not_found(format!("{host} is not known here")))
}

pub(super) async fn show(
    State(context): State<Context>,
    Path(host): Path<String>,
    request: HeaderMap,
) -> Answer {
    json(&site_json(&find(&context, &host).await?), &request)
}

#[derive(Deserialize)]
struct NewSites {
    hosts: Vec<String>,
    kind: Option<SiteKind>,
}

pub(super) async fn add(
    State(context): State<Context>,
    _: Operator,
    bytes: Result<Bytes, BytesRejection>,
) -> Answer {
    let NewSites { hosts, kind } = body(bytes)?;
    let added = operator::add_sites(&context, &hosts, kind.unwrap_or(SiteKind::Wiki)).await?;
    Ok(Json(json!({ "added": added.added, "known": added.known, "blocked": added.blocked }))
        .into_response())
}

pub(super) async fn check(
    State(context): State<Context>,
    _: Operator,
    Path(host): Path<String>,
) -> Answer {
    let (site, now) = (find(&context, &host).await?, context.now());
    if site.health.state == SiteState::Blocked {
        return Err(Failure::new(
            StatusCode::CONFLICT,
            format!("{} is blocked: unblock it first", site.host),
        ));
    }
    context.store.edit_sites(&[site.identity.host], now, |site| site.check_at(now)).await?;
    Ok(Json(site_json(&find(&context, &host).await?)).into_response())
}

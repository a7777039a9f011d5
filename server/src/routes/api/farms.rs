//! `/api/v1/farms`.

use std::sync::Arc;

use axum::{
    extract::State,
    http::{HeaderMap, Uri},
};
use policy::rules::visibility::Area;
use serde_json::json;
use service::{dashboard::Dashboard, river::parameter};
use store::{FarmFigures, FarmFilter, FarmOrder};

use super::wire::{Answer, json, limit, next_page};
use crate::http::context::Anyone;

/// Lists the farms by name, since that order does not change between one page and the next.
pub(super) async fn list(
    State(dashboard): State<Arc<Dashboard>>,
    Anyone(viewer): Anyone,
    uri: Uri,
    headers: HeaderMap,
) -> Answer {
    let limit = limit(&uri)?;
    let after = parameter(uri.query().unwrap_or_default(), "before")?;
    let filter = FarmFilter { after, order: FarmOrder::Domain, ..FarmFilter::default() };
    let mut farms = dashboard.farms(viewer, Area::ApiList, &filter, 0, limit + 1).await?;
    let next = next_page(&mut farms, limit, |farm| farm.domain.clone());
    let farm = |FarmFigures {
                    domain,
                    sites,
                    up,
                    down,
                    overdue,
                    response_ms,
                    checks_an_hour,
                    ..
                }| {
        json!({ "domain": domain, "sites": sites, "up": up, "down": down, "overdue": overdue, "response_ms": response_ms, "checks_an_hour": checks_an_hour })
    };
    json(&json!({ "farms": Vec::from_iter(farms.into_iter().map(farm)), "next": next }), &headers)
}

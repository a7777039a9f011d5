//! `/api/v1/river`.

use std::sync::Arc;

use axum::{
    extract::State,
    http::{HeaderMap, Uri},
};
use serde_json::json;
use service::river::{Items, Rivers};

use super::wire::{Answer, json, limit};
use crate::{
    http::{filters::Filters, reception::Anyone},
    views::item::item_view,
};

pub(super) async fn list(
    State(rivers): State<Arc<Rivers>>,
    Anyone(viewer): Anyone,
    Filters(query): Filters,
    uri: Uri,
    request: HeaderMap,
) -> Answer {
    let limit = limit(&uri)?;
    rivers.prepare(viewer, &query).await?;
    let scope = rivers.scope(viewer, &query).await?;
    let Items { items, next, .. } = rivers.items(viewer, &scope, query.before, limit).await?;
    let items: Vec<_> =
        items.into_iter().map(|(item, snippet)| item_view(&item, snippet)).collect();
    json(&json!({ "items": items, "next": next.map(|place| place.to_string()) }), &request)
}

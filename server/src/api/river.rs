//! `/api/v1/river`.

use axum::{
    extract::State,
    http::{HeaderMap, Uri},
};
use serde_json::json;

use super::{Answer, json, limit, next_page};
use crate::{context::Context, reader::item_view, scope::RiverQuery, visitor::Visitor};

pub(super) async fn list(
    State(context): State<Context>,
    visitor: Visitor,
    query: RiverQuery,
    uri: Uri,
    request: HeaderMap,
) -> Answer {
    let (limit, filter) = (limit(&uri)?, context.scope(&query, visitor).await?.filter);
    let mut items = context.store.river(&filter, query.before, limit + 1).await?;
    let next = next_page(&mut items, limit, |item| item.place.to_string());
    let items: Vec<_> = items.iter().map(|item| item_view(item, filter.query.as_ref())).collect();
    json(&json!({ "items": items, "next": next }), &request)
}

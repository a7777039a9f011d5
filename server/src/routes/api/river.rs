//! `/api/v1/river`.

use std::sync::Arc;

use axum::{extract::State, http::Uri};
use serde_json::json;
use service::{
    live::Depends,
    river::{Items, Rivers},
};

use super::wire::limit;
use crate::{
    http::{cache::Cacheable, context::Anyone, failure::Failure, filters::Filters},
    views::item::item_view,
};

pub(super) async fn list(
    State(rivers): State<Arc<Rivers>>,
    Anyone(viewer): Anyone,
    Filters(query): Filters,
    uri: Uri,
) -> Result<Cacheable, Failure> {
    let limit = limit(&uri)?;
    rivers.prepare(viewer, &query).await?;
    let scope = rivers.scope(&query).await?;
    let Items { items, next, .. } = rivers.items(&scope, query.before, limit).await?;
    let items = Vec::from_iter(items.into_iter().map(|(item, snippet)| item_view(&item, snippet)));
    let list = json!({ "items": items, "next": next.map(|position| position.to_string()) });
    Ok(Cacheable::new(serde_json::to_vec(&list)?, "application/json", Depends::River))
}

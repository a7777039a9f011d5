//! `/api/v1/river`.

use std::sync::Arc;

use axum::{
    extract::State,
    http::{HeaderMap, Uri},
};
use serde_json::json;
use service::{
    river::{Items, Rivers},
    rosters::RosterName,
};

use super::wire::{Answer, limit};
use crate::{
    http::{
        cache::{Cache, Key},
        filters::Filters,
        reception::Anyone,
    },
    views::item::item_view,
};

pub(super) async fn list(
    State(rivers): State<Arc<Rivers>>,
    State(cache): State<Arc<Cache>>,
    Anyone(viewer): Anyone,
    Filters(query): Filters,
    uri: Uri,
    request: HeaderMap,
) -> Answer {
    let limit = limit(&uri)?;
    if let Some(RosterName::Wiki(_)) = query.roster {
        // Asking keeps it followed, even when the answer is ready.
        rivers.prepare(viewer, &query).await?;
    }
    let build = async {
        let scope = rivers.scope(viewer, &query).await?;
        let Items { items, next, .. } = rivers.items(viewer, &scope, query.before, limit).await?;
        let items: Vec<_> =
            items.into_iter().map(|(item, snippet)| item_view(&item, snippet)).collect();
        Ok(serde_json::to_vec(
            &json!({ "items": items, "next": next.map(|place| place.to_string()) }),
        )?)
    };
    let key = Key::ApiRiver { query: query.clone().into(), limit };
    Ok(cache.answer(viewer, key, &request, rivers.prepare(viewer, &query), build).await?)
}

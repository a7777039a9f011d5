//! The server's side of the islands' server functions. They only read.

use std::sync::Arc;

use app::data::{details::Details, river::Stretch, source::Source};
use axum::{
    extract::{Request, State},
    response::IntoResponse,
};
use leptos::prelude::provide_context;

use super::{item, river};
use crate::{context::Context, failure::Failure, scope::RiverQuery, visitor::Visitor};

pub async fn call(
    State(context): State<Context>,
    visitor: Visitor,
    request: Request,
) -> impl IntoResponse {
    let source: Arc<dyn Source> = Arc::new(Caller { context, visitor });
    leptos_axum::handle_server_fns_with_context(move || provide_context(source.clone()), request)
        .await
}

struct Caller {
    context: Context,
    visitor: Visitor,
}

#[async_trait::async_trait]
impl Source for Caller {
    async fn preview_roster(&self, text: &str) -> Result<app::data::rosters::Preview, String> {
        crate::curator::preview(&self.context, text).await.map_err(|failure| failure.message)
    }

    async fn suggest_members(
        &self,
        typed: &str,
    ) -> Result<Vec<app::data::rosters::Suggestion>, String> {
        crate::curator::suggestions(&self.context, typed).await.map_err(|failure| failure.message)
    }

    async fn stretch(&self, query: &str, before: Option<i64>) -> Result<Stretch, String> {
        let read = async {
            let query = RiverQuery { before, ..RiverQuery::parse(query)? };
            let scope = self.context.scope(&query, self.visitor).await?;
            river::stretch(&self.context, &query, &scope).await
        };
        read.await.map_err(|failure| failure.message)
    }

    async fn details(&self, number: i64) -> Result<Option<Details>, String> {
        let store = &self.context.store;
        let read = async {
            let Some(item) = store.item(number).await? else { return Ok(None) };
            Ok(Some(item::details(store, &item).await?))
        };
        read.await.map_err(|failure: Failure| failure.message)
    }
}

//! The server's side of the islands' server functions.

mod unread;

use std::sync::Arc;

use app::data::{
    details::Details,
    river::RiverSlice,
    rosters::{Preview, Suggestion},
    search::SearchSuggestion,
    source::Source,
    unread::Counts,
};
use axum::{
    body::Bytes,
    extract::{Request, State, rejection::BytesRejection},
    http::request::Parts,
    response::IntoResponse,
};
use leptos::{prelude::provide_context, server_fn::axum::server_fn_paths};
use protocol::{
    Host,
    marks::{Marks, Range},
};
use service::{
    ErrorKind, Services, Viewer,
    river::{Read, RiverQuery},
};

use crate::{
    http::{
        context::{Anyone, WebContext, reached_as},
        failure::Failure,
        routes::Routes,
    },
    state::AppState,
    views::{
        item::details,
        river::{gone, slice},
        roster_preview::preview,
        search_suggestions::search_suggestions,
        suggestions::{neighbours, suggestions},
    },
};

pub fn routes(state: &AppState) -> Routes<AppState> {
    server_fn_paths()
        .fold(Routes::new(state), |routes, (path, method)| routes.on(method, path, call))
}

async fn call(
    State(context): State<Arc<WebContext>>,
    Anyone(viewer): Anyone,
    head: Parts,
    body: Result<Bytes, BytesRejection>,
) -> Result<impl IntoResponse, Failure> {
    let reached_as = reached_as(&head.headers);
    // Left to itself, Leptos would read a body of any length.
    let request = Request::from_parts(head, body?.into());
    let source: Arc<dyn Source> = Arc::new(Caller {
        services: context.services.clone(),
        viewer,
        is_demo: context.is_demo,
        reached_as,
    });
    let provide = move || provide_context(source.clone());
    Ok(leptos_axum::handle_server_fns_with_context(provide, request).await)
}

struct Caller {
    services: Arc<Services>,
    viewer: Viewer,
    is_demo: bool,
    reached_as: Option<Host>,
}

fn in_words(error: service::Error) -> String {
    error.message
}

impl Caller {
    async fn read(
        &self,
        query: &str,
        before: Option<i64>,
        marks: Option<&str>,
    ) -> service::Result<RiverSlice> {
        let rivers = &self.services.rivers;
        let viewer = self.viewer;
        let query = RiverQuery { before, ..RiverQuery::parse(query)? };
        rivers.prepare(viewer, &query).await?;
        let marks = match marks {
            Some(text) => Some(self.marks(text).await?.0),
            None => None,
        };
        let scope = match (rivers.scope(&query).await, &query.roster) {
            (Err(error), Some(name)) if error.kind == ErrorKind::NotFound => {
                return gone(&self.services, name, &error.message).await;
            }
            (scope, _) => scope?,
        };
        slice(
            &self.services,
            &query,
            &scope,
            marks.as_ref().map(|marks| Read { marks, ceiling: None }),
        )
        .await
    }
}

#[async_trait::async_trait]
impl Source for Caller {
    async fn preview_roster(&self, text: &str) -> Result<Preview, String> {
        preview(&self.services, text).await.map_err(in_words)
    }

    async fn suggest_members(&self, typed: &str, members: &str) -> Result<Vec<Suggestion>, String> {
        match typed {
            "" => neighbours(&self.services.rosters, members).await,
            _ => suggestions(&self.services, self.viewer, typed, self.reached_as.as_ref()).await,
        }
        .map_err(in_words)
    }

    async fn search_suggestions(
        &self,
        typed: &str,
        within: &str,
    ) -> Result<Vec<SearchSuggestion>, String> {
        search_suggestions(&self.services, self.viewer, typed, within).await.map_err(in_words)
    }

    async fn slice(
        &self,
        query: &str,
        before: Option<i64>,
        marks: Option<&str>,
    ) -> Result<RiverSlice, String> {
        self.read(query, before, marks).await.map_err(in_words)
    }

    async fn counts(
        &self,
        rivers: &str,
        marks: &str,
        ceiling: Option<i64>,
        names_wikis: bool,
    ) -> Result<Counts, String> {
        self.count(rivers, marks, ceiling, names_wikis).await.map_err(in_words)
    }

    async fn unread_ranges(
        &self,
        query: &str,
        marks: &str,
        ceiling: i64,
    ) -> Result<(usize, Vec<Range>), String> {
        let (rivers, marks): (_, Marks) = (&self.services.rivers, marks.parse()?);
        let query = RiverQuery::parse(query).map_err(|why| in_words(why.into()))?;
        let scope = rivers.scope(&query).await.map_err(in_words)?;
        rivers
            .unread_ranges(&scope, Read { marks: &marks, ceiling: Some(ceiling) })
            .await
            .map_err(in_words)
    }

    async fn details(&self, number: i64) -> Result<Option<Details>, String> {
        Ok(self.services.rivers.open(number).await.map_err(in_words)?.map(details))
    }
}

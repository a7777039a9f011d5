//! The server's side of the islands' server functions.

mod unread;

use std::sync::Arc;

use app::data::{
    details::Details,
    marks::Marks,
    river::Stretch,
    rosters::{Preview, Suggestion},
    search::Lead,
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
use protocol::Host;
use service::{ErrorKind, Services, Viewer, river::RiverQuery};

use crate::{
    http::{
        failure::Failure,
        reception::{Anyone, Reception, reached_as},
        routes::Routes,
    },
    state::AppState,
    views::{
        item::details,
        leads::leads,
        river::{gone, stretch},
        roster_preview::preview,
        suggestions::{neighbours, suggestions},
    },
};

pub fn routes() -> Routes<AppState> {
    server_fn_paths()
        .fold(Routes::default(), |routes, (path, method)| routes.on(method, path, call))
}

async fn call(
    State(reception): State<Arc<Reception>>,
    Anyone(viewer): Anyone,
    head: Parts,
    body: Result<Bytes, BytesRejection>,
) -> Result<impl IntoResponse, Failure> {
    let reached_as = reached_as(&head.headers);
    // Left to itself, Leptos would read a body of any length.
    let request = Request::from_parts(head, body?.into());
    let source: Arc<dyn Source> = Arc::new(Caller {
        services: reception.services.clone(),
        viewer,
        is_demo: reception.is_demo,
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

impl Caller {
    async fn metered<T>(
        &self,
        work: impl Future<Output = service::Result<T>>,
    ) -> Result<T, String> {
        let done = self.services.base.cost.run(self.viewer, work).await;
        done.flatten().map_err(|error| error.message)
    }
}

#[async_trait::async_trait]
impl Source for Caller {
    async fn preview_roster(&self, text: &str) -> Result<Preview, String> {
        self.metered(preview(&self.services, self.viewer, text)).await
    }

    async fn suggest_members(&self, typed: &str, members: &str) -> Result<Vec<Suggestion>, String> {
        match typed {
            "" => self.metered(neighbours(&self.services.rosters, self.viewer, members)).await,
            _ => {
                self.metered(suggestions(
                    &self.services,
                    self.viewer,
                    typed,
                    self.reached_as.as_ref(),
                ))
                .await
            }
        }
    }

    async fn leads(&self, typed: &str) -> Result<Vec<Lead>, String> {
        self.metered(leads(&self.services, self.viewer, typed)).await
    }

    async fn stretch(
        &self,
        query: &str,
        before: Option<i64>,
        marks: Option<&str>,
    ) -> Result<Stretch, String> {
        let (rivers, viewer) = (&self.services.rivers, self.viewer);
        let query =
            RiverQuery { before, ..RiverQuery::parse(query).map_err(|error| error.message)? };
        rivers.prepare(viewer, &query).await.map_err(|error| error.message)?;
        self.metered(async {
            let marks = match marks {
                Some(text) => Some(self.marks(text).await?.0),
                None => None,
            };
            let scope = match (rivers.scope(viewer, &query).await, &query.roster) {
                (Err(error), Some(name)) if error.kind == ErrorKind::NotFound => {
                    return gone(&self.services, viewer, name, &error.message).await;
                }
                (scope, _) => scope?,
            };
            stretch(&self.services, viewer, &query, &scope, marks.as_ref().map(unread::read)).await
        })
        .await
    }

    async fn counts(&self, rivers: &str, marks: &str, names_wikis: bool) -> Result<Counts, String> {
        self.metered(self.count(rivers, marks, names_wikis)).await
    }

    async fn unread_places(&self, query: &str, marks: &str) -> Result<Vec<i64>, String> {
        let (rivers, marks): (_, Marks) = (&self.services.rivers, marks.parse()?);
        self.metered(async {
            let scope = rivers.scope(self.viewer, &RiverQuery::parse(query)?).await?;
            rivers.unread_places(self.viewer, &scope, unread::read(&marks)).await
        })
        .await
    }

    async fn details(&self, number: i64) -> Result<Option<Details>, String> {
        Ok(self.metered(self.services.rivers.open(self.viewer, number)).await?.map(details))
    }
}

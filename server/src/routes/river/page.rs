//! Pages that are rivers: of everything, of one wiki, of its peers, of a roster, of a search.

use std::{sync::Arc, time::Duration};

use app::pages::{
    document::{Head, Section},
    river::{FetchingRoster, RiverPage},
};
use axum::{
    extract::{FromRequestParts, Path, State},
    http::{HeaderMap, HeaderValue, StatusCode, Uri, header},
    response::{IntoResponse, Redirect, Response},
};
use leptos::prelude::{IntoAny, view};
use protocol::{Host, PageName, SiteKind};
use service::{
    Services,
    live::Depends,
    river::RiverQuery,
    rosters::{Curator, RosterName, local_slug},
};

use super::banner;
use crate::{
    http::{
        cache::Cacheable,
        curator::curator,
        failure::{Failure, PageError},
        page::Page,
    },
    state::AppState,
    views::{river::river_view, roster_deletion::explain_if_deleted, which_wiki},
};

/// How long a visitor waits for a roster's first fetch before a progress page is shown.
const LONGEST_WAIT: Duration = Duration::from_millis(1500);

/// The extractors that these handlers share.
#[derive(FromRequestParts)]
#[from_request(state(AppState))]
pub(super) struct Asked {
    #[from_request(via(State))]
    services: Arc<Services>,
    page: Page,
    headers: HeaderMap,
    uri: Uri,
}

impl Asked {
    fn filters(&self) -> service::Result<RiverQuery> {
        Ok(RiverQuery::parse(self.uri.query().unwrap_or_default())?)
    }
}

pub(super) async fn front(asked: Asked) -> Result<Response, PageError> {
    let Asked { services, page, .. } = &asked;
    let raw = asked.uri.query().unwrap_or_default();
    let census = services.status.census();
    let has = |kind| census.count(Some(kind), None) > 0;
    // The demo's wikis come from its directory, a moment after its instances.
    if raw.is_empty() && has(SiteKind::Instance) && !has(SiteKind::Wiki) && !page.is_demo() {
        return Ok(Redirect::temporary("/instances").into_response());
    }
    if let Some(response) = which_wiki::tidy(services, page, "/", raw).await? {
        return Ok(response);
    }
    let query = asked.filters()?;
    let Some(host) = query.only_site().cloned() else {
        return match which_wiki::ask_if_unknown(services, page, "/", raw, &query.sites).await? {
            Some(choices) => Ok(choices),
            None => show(&asked, query).await,
        };
    };
    // A wiki that is named alone is tried first.
    match show(&asked, query).await {
        Err(PageError(failure))
            if matches!(failure.status, StatusCode::NOT_FOUND | StatusCode::BAD_GATEWAY) =>
        {
            Ok(which_wiki::ask(services, page, "/", raw, host.as_str(), failure).await?)
        }
        shown => shown,
    }
}

pub(super) async fn peers(asked: Asked, Path(host): Path<String>) -> Result<Response, PageError> {
    let peers = Some(Host::parse(&host).map_err(Failure::not_found)?);
    show(&asked, RiverQuery { peers, ..asked.filters()? }).await
}

pub(super) async fn wiki_roster(
    asked: Asked,
    Path((host, slug)): Path<(String, String)>,
) -> Result<Response, PageError> {
    let roster =
        Some(RosterName::Wiki(format!("{host}/{slug}").parse().map_err(Failure::not_found)?));
    show(&asked, RiverQuery { roster, ..asked.filters()? }).await
}

pub(super) async fn local_roster(
    asked: Asked,
    Path(slug): Path<String>,
) -> Result<Response, PageError> {
    let roster = Some(RosterName::Local(local_slug(&slug)?));
    show(&asked, RiverQuery { roster, ..asked.filters()? }).await
}

async fn show(asked: &Asked, query: RiverQuery) -> Result<Response, PageError> {
    let rosters = &asked.services.rosters;
    let page = &asked.page;
    let curator = curator(page.viewer, &asked.headers);
    match &query.roster {
        Some(name @ RosterName::Wiki(wiki_page)) => {
            match tokio::time::timeout(LONGEST_WAIT, rosters.note_asked(page.viewer, name)).await {
                Ok(read) => read?,
                Err(_) => return Ok(progress(page, wiki_page, rosters.progress(wiki_page))),
            }
        }
        Some(name @ RosterName::Local(slug)) => {
            rosters.note_asked(page.viewer, name).await?;
            let answer = answer(asked, &curator, &query).await;
            return explain_if_deleted(rosters, &curator, page, slug, answer).await;
        }
        None => {}
    }
    answer(asked, &curator, &query).await
}

async fn answer(
    asked: &Asked,
    curator: &Curator,
    query: &RiverQuery,
) -> Result<Response, PageError> {
    let Asked { services, page, .. } = asked;
    match query.only_site() {
        Some(host) => services.rivers.prepare_wiki(page.viewer, host).await?,
        None => services.rivers.prepare(page.viewer, query).await?,
    }
    let scope = services.rivers.scope(query).await?;
    let banner = banner::banner(services, curator, query, &scope).await?;
    let river = river_view(services, page, query, &scope).await?;
    let filters = query.query_string();
    let title = if filters.is_empty() { String::new() } else { scope.title.clone() };
    let head = Head {
        is_kept_from_search_engines: scope.is_unlisted,
        feeds: vec![(scope.title, scope.feed_path)],
        ..Head::with_pane(title, Section::River(filters))
    };
    let body = move || view! { <RiverPage banner river /> }.into_any();
    if !page.is_shared() || curator.has_secrets() {
        return Ok(page.respond(head, body));
    }
    let mut shared =
        Cacheable::new(page.html(head, body), "text/html; charset=utf-8", Depends::River);
    shared.headers.insert(header::VARY, HeaderValue::from_static("accept-encoding, cookie"));
    Ok(shared.into_response())
}

fn progress(page: &Page, roster: &PageName, pages_read: usize) -> Response {
    let name = roster.to_string();
    let body = move || view! { <FetchingRoster name pages_read /> }.into_any();
    (
        [(header::REFRESH, "1")],
        page.respond(Head::new("Reading the roster", Section::Rosters), body),
    )
        .into_response()
}

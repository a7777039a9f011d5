//! Pages that are rivers: of everything, of one wiki, of its peers, of a roster, of a search.

use std::{sync::Arc, time::Duration};

use app::pages::{
    document::{Head, Section},
    river::{ReadingRoster, RiverPage},
};
use axum::{
    extract::{FromRequestParts, Path, State},
    http::{HeaderMap, HeaderValue, Uri, header},
    response::{IntoResponse, Redirect, Response},
};
use leptos::prelude::{AnyView, IntoAny, view};
use protocol::{Host, PageName, SiteKind};
use service::{
    Services,
    river::RiverQuery,
    rosters::{RosterName, local_slug},
};

use super::banner;
use crate::{
    http::{
        cache::{Cache, Key},
        failure::{Failure, PageError},
        page::Page,
    },
    state::AppState,
    views::{
        filters::filter_form,
        river::{address, outlook, stretch, tidied},
    },
};

/// How long a visitor looks at nothing before a roster's progress is shown.
const LONGEST_WAIT: Duration = Duration::from_millis(1500);

/// What each of these handlers is given.
#[derive(FromRequestParts)]
#[from_request(state(AppState))]
pub(super) struct Asked {
    #[from_request(via(State))]
    services: Arc<Services>,
    #[from_request(via(State))]
    cache: Arc<Cache>,
    page: Page,
    headers: HeaderMap,
    uri: Uri,
}

impl Asked {
    fn filters(&self) -> service::Result<RiverQuery> {
        RiverQuery::parse(self.uri.query().unwrap_or_default())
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
    if let Some(tidy) = tidied(services, page.viewer, raw).await? {
        return Ok(Redirect::to(&address(&tidy)).into_response());
    }
    show(&asked, asked.filters()?).await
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
    let Asked { services, cache, page, headers, .. } = asked;
    if let Some(RosterName::Wiki(name)) = &query.roster {
        match tokio::time::timeout(LONGEST_WAIT, services.rosters.ask_for(page.viewer, name)).await
        {
            Ok(read) => read?,
            Err(_) => return Ok(progress(page, name, services.rosters.progress(name))),
        }
    }
    let prepare = async {
        match query.only_site() {
            Some(host) => services.rivers.prepare_wiki(page.viewer, host).await,
            None => services.rivers.prepare(page.viewer, &query).await,
        }
    };
    if !page.is_shared() {
        prepare.await?;
        let own = async {
            compose(services, page, &query).await.map(|(head, body)| page.respond(head, body))
        };
        return Ok(services.base.cost.run(page.viewer, own).await??);
    }
    let (minute, sites) = (page.now.0 / 60_000, services.status.census().total());
    let key = Key::RiverPage { query: query.clone().into(), minute, sites };
    let html = async {
        let (head, body) = compose(services, page, &query).await?;
        Ok(page.html(head, body).into_bytes())
    };
    let mut response = cache.answer(page.viewer, key, headers, prepare, html).await?;
    response.headers_mut().append(header::VARY, HeaderValue::from_static("cookie"));
    Ok(response)
}

async fn compose(
    services: &Services,
    page: &Page,
    query: &RiverQuery,
) -> service::Result<(Head, impl FnOnce() -> AnyView + Send + use<>)> {
    let scope = services.rivers.scope(page.viewer, query).await?;
    let banner = banner::banner(services, page.viewer, query, &scope).await?;
    let (outlook, first) =
        (outlook(page, query), stretch(services, page.viewer, query, &scope).await?);
    let search = filter_form(services.rosters.all_local(page.viewer).await?, query, address);
    let head = Head {
        title: if query.query_string().is_empty() { String::new() } else { scope.title.clone() },
        section: if query.roster.is_some() { Section::Rosters } else { Section::River },
        feeds: vec![(scope.title.clone(), scope.feed_path.clone())],
        ..Head::default()
    };
    Ok((head, move || view! { <RiverPage banner search outlook first /> }.into_any()))
}

fn progress(page: &Page, roster: &PageName, pages_read: usize) -> Response {
    let name = roster.to_string();
    let body = move || view! { <ReadingRoster name pages_read /> }.into_any();
    (
        [(header::REFRESH, "1")],
        page.respond(Head::new("Reading the roster", Section::Rosters), body),
    )
        .into_response()
}

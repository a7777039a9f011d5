//! Pages that are rivers: of everything, of one wiki, of its peers, of a roster, of a search.

use std::time::Duration;

use app::{
    data::river::{Outlook, Stretch},
    pages::{
        document::{Head, Section},
        river::{ReadingRoster, RiverPage},
    },
};
use axum::{
    extract::{Path, RawQuery, State},
    http::{HeaderMap, HeaderValue, header},
    response::{IntoResponse, Redirect, Response},
};
use leptos::prelude::{AnyView, IntoAny, view};
use protocol::{Host, PageName, SiteKind};

use super::{banner, emptiness::emptiness, item_view, search::search, site_name};
use crate::{
    cache::Depends,
    context::Context,
    failure::Failure,
    operator::Viewer,
    page::{self, PageError},
    rosters::RosterName,
    scope::{RiverQuery, Scope},
    visitor::Visitor,
};

const PAGE_LENGTH: usize = 50;
/// How long a visitor looks at nothing before a roster's progress is shown.
const LONGEST_WAIT: Duration = Duration::from_millis(1500);

pub async fn front(
    State(context): State<Context>,
    viewer: Viewer,
    visitor: Visitor,
    headers: HeaderMap,
    RawQuery(raw): RawQuery,
) -> Result<Response, PageError> {
    let raw = raw.unwrap_or_default();
    let census = context.census();
    let has = |kind| census.count(Some(kind), None) > 0;
    // The demo's wikis come from its directory, a moment after its instances.
    let is_demo = context.sandbox.is_some();
    if raw.is_empty() && has(SiteKind::Instance) && !has(SiteKind::Wiki) && !is_demo {
        return Ok(Redirect::temporary("/instances").into_response());
    }
    // The search form sends its empty fields too, which would clutter an address worth sharing.
    let sent: Vec<(String, String)> = form_urlencoded::parse(raw.as_bytes()).into_owned().collect();
    let mut filled = Vec::new();
    for (name, value) in sent.iter().filter(|(_, value)| !value.trim().is_empty()) {
        filled.push(match name.as_str() {
            "site" => (name.clone(), site_name::complete(&context, value).await?.to_string()),
            _ => (name.clone(), value.clone()),
        });
    }
    if filled != sent {
        let tidy = form_urlencoded::Serializer::new(String::new()).extend_pairs(filled).finish();
        return Ok(Redirect::to(&address(&tidy)).into_response());
    }
    show(&context, &viewer, visitor, &headers, RiverQuery::parse(&raw)?).await
}

pub async fn peers(
    State(context): State<Context>,
    viewer: Viewer,
    visitor: Visitor,
    headers: HeaderMap,
    Path(host): Path<String>,
    RawQuery(raw): RawQuery,
) -> Result<Response, PageError> {
    let host = Host::parse(&host).map_err(|error| Failure::not_found(error.to_string()))?;
    let query = RiverQuery { peers: Some(host), ..RiverQuery::parse(&raw.unwrap_or_default())? };
    show(&context, &viewer, visitor, &headers, query).await
}

pub async fn roster(
    State(context): State<Context>,
    viewer: Viewer,
    visitor: Visitor,
    headers: HeaderMap,
    Path((host, slug)): Path<(String, String)>,
    RawQuery(raw): RawQuery,
) -> Result<Response, PageError> {
    let page: PageName = format!("{host}/{slug}").parse().map_err(Failure::not_found)?;
    let roster = Some(RosterName::Wiki(page));
    let query = RiverQuery { roster, ..RiverQuery::parse(&raw.unwrap_or_default())? };
    show(&context, &viewer, visitor, &headers, query).await
}

pub fn address(query_string: &str) -> String {
    if query_string.is_empty() { "/".into() } else { format!("/?{query_string}") }
}

pub async fn show(
    context: &Context,
    viewer: &Viewer,
    visitor: Visitor,
    headers: &HeaderMap,
    query: RiverQuery,
) -> Result<Response, PageError> {
    let scope = match &query.roster {
        Some(RosterName::Wiki(name)) => {
            match tokio::time::timeout(LONGEST_WAIT, context.scope(&query, visitor)).await {
                Ok(scope) => scope?,
                Err(_) => return Ok(progress(context, viewer, name).await),
            }
        }
        _ => context.scope(&query, visitor).await?,
    };
    if viewer.is_operator || viewer.notice.is_some() {
        let (head, body) = compose(context, viewer, visitor, &query, &scope).await?;
        return Ok(page::respond(context, viewer, head, body).await);
    }
    // The minute keeps relative times true, and the count an empty river's reason.
    let (minute, sites) = (context.now().0 / 60_000, context.census().total());
    let key = format!("page {minute} {sites} {:?} {}", query.before, query.query_string());
    let html = async {
        let (head, body) = compose(context, viewer, visitor, &query, &scope).await?;
        Ok(app::pages::document::render(page::frame(context, viewer).await, head, body)
            .into_bytes())
    };
    let mut response =
        context.cached(key, Depends::River, "text/html; charset=utf-8", headers, html).await?;
    response.headers_mut().append(header::VARY, HeaderValue::from_static("cookie"));
    Ok(response)
}

async fn compose(
    context: &Context,
    viewer: &Viewer,
    visitor: Visitor,
    query: &RiverQuery,
    scope: &Scope,
) -> Result<(Head, impl FnOnce() -> AnyView + Send + use<>), Failure> {
    // First, since a wiki's banner waits for the first sight of a wiki that is new here.
    let banner = banner::banner(context, viewer, visitor, query, scope).await?;
    let (outlook, first) = live_river(context, viewer, query, scope).await?;
    let search = search(context, query).await?;
    let head = Head {
        title: if query.query_string().is_empty() { String::new() } else { scope.title.clone() },
        section: if query.roster.is_some() { Section::Rosters } else { Section::River },
        feeds: vec![(scope.title.clone(), scope.feed_path.clone())],
        ..Head::default()
    };
    Ok((head, move || view! { <RiverPage banner search outlook first /> }.into_any()))
}

/// The props of the river's island.
pub async fn live_river(
    context: &Context,
    viewer: &Viewer,
    query: &RiverQuery,
    scope: &Scope,
) -> Result<(Outlook, Stretch), Failure> {
    let outlook = Outlook {
        query: query.query_string(),
        before: query.before,
        is_one_site: query.sites.len() == 1,
        is_search: query.q.is_some(),
        is_operator: viewer.is_operator,
        now: context.now().0,
    };
    Ok((outlook, stretch(context, query, scope).await?))
}

pub async fn stretch(
    context: &Context,
    query: &RiverQuery,
    scope: &Scope,
) -> Result<Stretch, Failure> {
    // Read first, so that a change made meanwhile comes twice rather than never.
    let seq = context.store.versions().await?.river;
    let mut items =
        context.store.river(&scope.filter, query.before, PAGE_LENGTH as u64 + 1).await?;
    let has_more = items.len() > PAGE_LENGTH;
    items.truncate(PAGE_LENGTH);
    let status = context.status().await?;
    Ok(Stretch {
        next: items.last().filter(|_| has_more).map(|item| item.place),
        items: items.iter().map(|item| item_view(item, scope.filter.query.as_ref())).collect(),
        seq,
        emptiness: emptiness(context, query, &status),
        notice: status.notice,
    })
}

async fn progress(context: &Context, viewer: &Viewer, roster: &PageName) -> Response {
    let (name, pages_read) = (roster.to_string(), context.roster_progress(roster).unwrap_or(0));
    let head =
        Head { title: "Reading the roster".into(), section: Section::Rosters, ..Head::default() };
    let body = move || view! { <ReadingRoster name pages_read /> }.into_any();
    let mut response = page::respond(context, viewer, head, body).await;
    response.headers_mut().insert(header::REFRESH, HeaderValue::from_static("1"));
    response
}

//! `/search`.

use std::sync::Arc;

use app::pages::{
    document::Head,
    page::{Found, Results, ResultsPage},
    river::Search,
};
use axum::{
    extract::{RawQuery, State},
    response::{IntoResponse, Redirect, Response},
};
use leptos::prelude::{IntoAny, view};
use protocol::{Host, PageName, text::counted};
use service::{
    Services,
    pages::SearchResult,
    river::{RiverQuery, parameter},
};
use store::FoundPage;

use super::page_view::heading;
use crate::{
    http::{failure::PageError, page::Page},
    views::{export_links::export_links, filters::filter_form, which_wiki},
};

const PAGE_LENGTH: usize = 20;
const COPIES_NAMED: usize = 3;

fn address(query_string: &str) -> String {
    format!("/search?{query_string}")
}

pub async fn show(
    State(services): State<Arc<Services>>,
    page: Page,
    RawQuery(raw): RawQuery,
) -> Result<Response, PageError> {
    let raw = raw.unwrap_or_default();
    if let Some(response) = which_wiki::tidy(&services, &page, "/search", &raw).await? {
        return Ok(response);
    }
    let query = RiverQuery::parse(&raw)?.for_search();
    if let Some(choices) =
        which_wiki::ask_if_unknown(&services, &page, "/search", &raw, &query.sites).await?
    {
        return Ok(choices);
    }
    services.rivers.prepare(page.viewer, &query).await?;
    render(&services, &page, &query, parameter::<u8>(&raw, "exact")? == Some(1)).await
}

async fn render(
    services: &Services,
    page: &Page,
    typed: &RiverQuery,
    is_exact: bool,
) -> Result<Response, PageError> {
    let found = services.pages.search(typed, PAGE_LENGTH, is_exact).await?;
    let query = &RiverQuery { q: found.corrected.clone().or(typed.q.clone()), ..typed.clone() };
    let filters = query.query_string();
    let words_alone = RiverQuery { q: query.q.clone(), ..RiverQuery::default() }.query_string();
    let skipping = |count: usize| {
        address(&if count == 0 { filters.clone() } else { format!("{filters}&before={count}") })
    };
    if found.results.is_empty() && found.total > 0 && found.next.is_none() {
        return Ok(
            Redirect::to(&skipping((found.total - 1) / PAGE_LENGTH * PAGE_LENGTH)).into_response()
        );
    }
    let narrowed = |(host, count): (Host, usize)| {
        (
            host.to_string(),
            count,
            address(&RiverQuery { sites: vec![host], ..query.clone() }.query_string()),
        )
    };
    let skipped =
        query.before.and_then(|count| usize::try_from(count).ok()).filter(|count| *count > 0);
    let tally = match found.total {
        0 => "No pages".into(),
        total if found.is_partial => format!("More than {}", counted(total, "page")),
        total => counted(total, "page"),
    };
    let scope = services.rivers.scope(query).await?;
    let results = Results {
        tally: query.q.as_ref().map(|_| tally),
        typed: typed
            .q
            .clone()
            .zip(found.corrected.map(|_| address(&format!("{}&exact=1", typed.query_string())))),
        wikis: found.wikis.into_iter().map(narrowed).collect(),
        wiki_count: found.wiki_count,
        found: found.results.into_iter().map(result).collect(),
        links: vec![("Show as a river".into(), format!("/?{filters}"))],
        export_links: export_links(services, query, &scope),
        river: (scope.title, filters.clone()),
        everywhere: (words_alone != filters).then(|| address(&words_alone)),
        previous: skipped.map(|count| skipping(count.min(found.total).saturating_sub(PAGE_LENGTH))),
        next: found.next.map(skipping),
    };
    let search = Search {
        is_ranked: true,
        ..filter_form(services.rosters.listed(page.viewer).await?, query, "/search")
    };
    let kept =
        form_urlencoded::parse(filters.as_bytes()).into_owned().filter(|(name, _)| name != "q");
    let title = query.q.as_ref().map_or("Search".into(), |words| format!("Search for “{words}”"));
    let head = Head {
        feeds: query.q.iter().map(|_| (title.clone(), query.river_feed_path())).collect(),
        title,
        has_pane: query.q.is_some(),
        is_kept_from_search_engines: true,
        search: (search.words.clone(), kept.collect()),
        ..Head::default()
    };
    let now = page.now.0;
    Ok(page.respond(head, move || view! { <ResultsPage search results now /> }.into_any()))
}

fn result(SearchResult { page, snippet, copies, copy_count }: SearchResult) -> Found {
    let named = |FoundPage { host, slug, title, .. }| heading(&PageName { host, slug }, title);
    Found {
        updated_ms: page.updated_at.0,
        heading: named(page),
        snippet: snippet.into_string(),
        copies: copies.into_iter().take(COPIES_NAMED).map(named).collect(),
        more_copies: copy_count.saturating_sub(COPIES_NAMED),
    }
}

//! `/catch-up`.

use std::{collections::HashSet, sync::Arc};

use app::{
    data::preferences::address,
    pages::{
        document::{Head, Section},
        export_links::ExportLinks,
        river::{self, CatchUpPage, ChangedPage, ChangedWiki},
    },
    ui::widgets::Tab,
};
use axum::{
    extract::{RawQuery, State},
    response::Response,
};
use leptos::prelude::{IntoAny, view};
use policy::settings::DAY;
use protocol::{Edge, ItemKind, PageName, Span, Timestamp, text::counted};
use service::{
    Services,
    river::{CatchUp, PageChanges, RiverQuery, WikiChanges},
};

use crate::{
    http::{failure::PageError, page::Page},
    views::{
        export_links::{export_links, in_wiki},
        filters::filter_form,
        roster::conversation_path,
        which_wiki,
    },
};

const PATH: &str = "/catch-up";
const FORTNIGHT: i64 = 14;
const SPANS: [(&str, i64); 4] =
    [("Since yesterday", 1), ("Week", 7), ("Fortnight", FORTNIGHT), ("Month", 30)];
const MOST_WIKIS: usize = 300;
const MOST_PAGES: usize = 600;
const MOST_CONVERSATIONS: usize = 50;
const WIKIS_NAMED: usize = 4;

pub async fn show(
    State(services): State<Arc<Services>>,
    page: Page,
    RawQuery(raw): RawQuery,
) -> Result<Response, PageError> {
    let raw = raw.unwrap_or_default();
    if let Some(response) = which_wiki::tidy(&services, &page, PATH, &raw).await? {
        return Ok(response);
    }
    let query = RiverQuery { before: None, ..RiverQuery::parse(&raw)? };
    if let Some(choices) =
        which_wiki::ask_if_unknown(&services, &page, PATH, &raw, &query.sites).await?
    {
        return Ok(choices);
    }
    services.rivers.prepare(page.viewer, &query).await?;
    render(&services, &page, query).await
}

async fn render(
    services: &Services,
    page: &Page,
    mut query: RiverQuery,
) -> Result<Response, PageError> {
    let rivers = &services.rivers;
    let viewer = page.viewer;
    let now = page.now;
    let asked = query.span;
    let (has_span, zone) = (!asked.is_all_time(), asked.zone);
    let days_back =
        |days: i64| Span { since: Some(Edge(zone.midnight(now, -days))), zone, ..Span::default() };
    let day_of = |time: Timestamp| zone.shift(time).floor(DAY);
    let last_visit = asked.arrived.filter(|_| asked.since.is_none() && asked.until.is_none());
    if !has_span {
        query.span = days_back(FORTNIGHT);
    }
    let top = rivers.top(viewer).await?;
    let mut summary = rivers.catch_up(&rivers.scope(&query).await?).await?;
    let mut note = None;
    if summary.wikis.is_empty() && last_visit.is_some() {
        query.span = days_back(FORTNIGHT);
        summary = rivers.catch_up(&rivers.scope(&query).await?).await?;
        note = Some(
            "Nothing is new since you were last here, so this is the last fortnight.".to_owned(),
        );
    }

    let spanning = |span| RiverQuery { span, ..query.clone() };
    let timeless = spanning(Span::default());
    let span = query.span;
    let scope = rivers.scope(&timeless).await?;
    let name = if query.bare() == RiverQuery::default() { "Everything" } else { &scope.title };
    let tab = |label: &str, span, is_current| Tab {
        label: label.into(),
        href: address(PATH, &spanning(span).query_string()),
        is_current,
    };
    let own = tab("Since my last visit", Span::default(), last_visit.is_some() && note.is_none());
    let spans = SPANS.map(|(label, days)| tab(label, days_back(days), span == days_back(days)));
    let since = span.since.or(span.arrived).map(|edge| format!("since {}", edge.words(zone)));
    let subject = [name.to_owned()]
        .into_iter()
        .chain(since)
        .chain(span.until.map(|edge| format!("until {}", edge.words(zone))))
        .chain(zone.name().map(|name| name.replace('_', " ")));
    let mut search = filter_form(services.rosters.listed(viewer).await?, &query, PATH);
    // The span and the list of wikis are shown elsewhere on the page, so they are not listed as
    // filters.
    search.in_force = filter_form(Vec::new(), &timeless, PATH).in_force;
    search.in_force.retain(|(words, _)| !query.sites.iter().any(|site| site.as_str() == words));
    let first_day = span.start().filter(|_| !summary.is_partial).map(day_of).or(summary
        .days
        .keys()
        .next()
        .copied());
    let allowance = summary.allowance(MOST_PAGES);
    let mut conversations = summary.conversations();
    conversations.truncate(MOST_CONVERSATIONS);
    let grouped = HashSet::from_iter(conversations.iter().flatten().map(|copy| &copy.name));
    let view = river::CatchUp {
        subject: Vec::from_iter(subject).join(" · "),
        headline: if summary.wikis.is_empty() {
            "Nothing changed".into()
        } else {
            summary.headline()
        },
        novelties: novelties(&summary),
        note,
        has_span,
        query: query.query_string(),
        spans: [own].into_iter().chain(spans).collect(),
        search,
        export_links: ExportLinks {
            in_wiki: in_wiki(services, &query),
            ..export_links(services, &timeless, &scope)
        },
        days: summary.days.iter().map(|(day, count)| (day.0, *count)).collect(),
        first_day: first_day.unwrap_or(day_of(now)).0,
        last_day: day_of(span.until.map_or(now, |edge| edge.0.min(now))).0,
        today: day_of(now).0,
        top,
        conversations: conversations.iter().map(|copies| conversation(copies, &query)).collect(),
        wikis: summary
            .wikis
            .iter()
            .take(MOST_WIKIS)
            .map(|wiki| changed_wiki(wiki, &query, allowance, &grouped))
            .collect(),
        more_wikis: summary.wikis.len().saturating_sub(MOST_WIKIS),
        river: address("/", &query.query_string()),
        keeps_rosters: page.keeps_rosters,
        now: now.0,
    };
    let head = Head {
        is_kept_from_search_engines: true,
        ..Head::with_pane(format!("Catch up on {name}"), Section::CatchUp)
    };
    Ok(page.respond(head, move || view! { <CatchUpPage summary=view /> }.into_any()))
}

/// "14 new pages · 3 forks · 1 new wiki".
fn novelties(summary: &CatchUp) -> String {
    let pages = |kind| summary.pages().filter(|page| page.kind == kind).count();
    let counts = [
        (summary.wikis.iter().filter(|wiki| wiki.is_new).count(), "new wiki"),
        (pages(ItemKind::Created), "new page"),
        (pages(ItemKind::Forked), "fork"),
        (pages(ItemKind::Edited), "edited page"),
    ];
    Vec::from_iter(
        counts
            .into_iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, noun)| counted(count, noun)),
    )
    .join(" · ")
}

/// Makes one row of the copies of a page.
fn conversation(copies: &[&PageChanges], query: &RiverQuery) -> ChangedPage {
    let mut hosts =
        Vec::from_iter(copies.iter().take(WIKIS_NAMED).map(|copy| copy.name.host.to_string()));
    hosts.extend(
        (copies.len() > WIKIS_NAMED).then(|| format!("and {} more", copies.len() - WIKIS_NAMED)),
    );
    ChangedPage {
        title: copies[0].title.clone(),
        path: conversation_path(&copies[0].name, query.roster.as_ref()),
        kind: ItemKind::Forked.as_str(),
        description: format!("On {} wikis: {}", copies.len(), hosts.join(", ")),
        size: copies.iter().map(|copy| copy.size).sum::<protocol::size::Size>().words(),
        at_ms: copies.iter().map(|copy| copy.last_at.0).max().unwrap_or_default(),
        positions: copies.iter().flat_map(|copy| copy.positions.clone()).collect(),
    }
}

/// `grouped` are the pages that are in a conversation's row instead.
fn changed_wiki(
    wiki: &WikiChanges,
    query: &RiverQuery,
    allowance: usize,
    grouped: &HashSet<&PageName>,
) -> ChangedWiki {
    let pages = Vec::from_iter(wiki.pages.iter().filter(|page| !grouped.contains(&page.name)));
    let (start, end) =
        (query.span.start().unwrap_or_default(), query.span.until.map(|edge| edge.0));
    let page = |page: &PageChanges| ChangedPage {
        title: page.title.clone(),
        path: page.path(start, end, query.span.zone),
        kind: page.kind.as_str(),
        description: page.description(),
        size: page.size.words(),
        at_ms: page.last_at.0,
        positions: page.positions.clone(),
    };
    let rest = || {
        let own = RiverQuery { sites: vec![wiki.host.clone()], ..query.clone() };
        address(if allowance < MOST_PAGES { PATH } else { "/" }, &own.query_string())
    };
    ChangedWiki {
        host: wiki.host.to_string(),
        is_new: wiki.is_new,
        changes: wiki.changes(),
        pages: pages.iter().copied().take(allowance).map(page).collect(),
        more: (pages.len() > allowance).then(|| (pages.len() - allowance, rest())),
    }
}

//! A page's home, and its differences.

use std::sync::Arc;

use app::pages::{
    document::Head,
    page::{ComparisonPage, Heading, History, Home, HomePage, Version},
};
use axum::{
    extract::{Path, RawQuery, State},
    response::Response,
};
use leptos::prelude::{IntoAny, view};
use protocol::{End, Host, ItemKind, PageName, Start, Timestamp, history::Sitting};
use service::{
    pages::{Comparison, Pages},
    river::parameter,
};

use crate::{
    http::{
        failure::{Failure, PageError},
        page::Page,
        page_path::page_name,
    },
    views::{family::family_view, item::differences},
};

const MOST_VERSIONS: usize = 200;

pub(super) fn heading(name: &PageName, title: String) -> Heading {
    Heading { site: name.host.to_string(), title, path: name.path() }
}

fn date(sitting: &Sitting) -> String {
    if sitting.at == Timestamp::UNDATED { "undated".into() } else { sitting.at.format("%-d %b %Y") }
}

fn label(history: &[Sitting], number: usize) -> String {
    match number.checked_sub(1).and_then(|index| history.get(index)) {
        None => "An empty page".into(),
        Some(sitting) => format!("Version {number}, {}", date(sitting)),
    }
}

fn history_view(history: &[Sitting], own: &Host, is_abridged: bool) -> History {
    let version = |(index, sitting): (usize, &Sitting)| Version {
        number: index + 1,
        date: date(sitting),
        deed: match (sitting.kind, &sitting.forked_from) {
            (_, Some(source)) => format!("Forked from {source}"),
            (ItemKind::Created, _) if !is_abridged || index > 0 => "Created".into(),
            _ if sitting.edits == 0 => "Saved".into(),
            _ => "Edited".into(),
        },
        site: (sitting.site != *own).then(|| sitting.site.to_string()),
        edits: sitting.edits,
        label: label(history, index + 1),
    };
    History {
        versions: history.iter().enumerate().rev().take(MOST_VERSIONS).map(version).collect(),
        is_partial: is_abridged || history.len() > MOST_VERSIONS,
    }
}

pub async fn show(
    State(pages): State<Arc<Pages>>,
    page: Page,
    Path(path): Path<(String, String)>,
    RawQuery(raw): RawQuery,
) -> Result<Response, PageError> {
    let version = parameter(&raw.unwrap_or_default(), "version")?;
    let found = pages.home(page.viewer, &page_name(&path)?, version, "").await?;
    let (name, link) = (&found.name, found.name.link(found.site.scheme));
    let notices = [
        (
            found.site.health.state.is_unreachable(),
            "This page’s wiki is not answering. Here is the page as it was last read.",
        ),
        (
            !found.is_read_in_full,
            "This page has not been read in full yet. Here is what is known of it.",
        ),
        (found.is_cut_short, "This page is very long, and its end is left out here."),
    ];
    let home = Home {
        heading: heading(name, found.title.clone()),
        slug: name.slug.to_string(),
        link: link.clone(),
        updated_ms: found.updated_at.0,
        html: found.html.into_string(),
        notices: notices
            .into_iter()
            .filter(|(holds, _)| *holds)
            .map(|(_, words)| words.into())
            .collect(),
        version: version
            .filter(|number| *number != found.history.len())
            .map(|number| label(&found.history, number)),
        history: history_view(&found.history, &name.host, found.is_abridged),
        family: family_view(&found.family, &name.slug),
        backlinks: found
            .backlinks
            .pages
            .into_iter()
            .map(|(name, title)| heading(&name, title))
            .collect(),
        keeps_rosters: page.keeps_rosters,
        has_more_backlinks: found.backlinks.is_partial,
    };
    let head = Head {
        title: found.title,
        canonical: Some(link),
        is_kept_from_search_engines: true,
        ..Head::default()
    };
    let now = page.now.0;
    Ok(page.respond(head, move || view! { <HomePage home now /> }.into_any()))
}

pub async fn compare(
    State(pages): State<Arc<Pages>>,
    page: Page,
    Path(path): Path<(String, String)>,
    RawQuery(raw): RawQuery,
) -> Result<Response, PageError> {
    let raw = raw.unwrap_or_default();
    let (since, until) = (parameter::<Start>(&raw, "since")?, parameter::<End>(&raw, "until")?);
    let comparison = match (
        parameter(&raw, "with")?,
        parameter(&raw, "from")?.zip(parameter(&raw, "to")?),
        since,
    ) {
        (Some(host), ..) => Comparison::With(host),
        (None, Some((one, other)), _) => Comparison::Versions(one, other),
        (None, None, Some(since)) => {
            Comparison::Span(since.0, until.map_or(Timestamp::NEVER, |until| until.0))
        }
        (None, None, None) => Err(Failure::bad_request(
            "name two versions with from= and to=, a span with since=, or a wiki with with=",
        ))?,
    };
    let found = pages.compare(page.viewer, &page_name(&path)?, &comparison).await?;
    let (from, to) = found.versions.unwrap_or_default();
    let versions =
        found.versions.map(|_| (history_view(&found.history, &found.name.host, false), from, to));
    let (subject, copy) = match (comparison, since) {
        (Comparison::With(host), _) => {
            let subject =
                format!("What the copy on {host} has added, changed and removed, beside this one.");
            (subject, Some(PageName { host, slug: found.name.slug.clone() }.path()))
        }
        (Comparison::Span(..), Some(since)) => {
            let until = until.map(|until| format!(", until {}", until.words())).unwrap_or_default();
            (format!("All that changed since {}{until}", since.words()), None)
        }
        _ => (format!("{} → {}", label(&found.history, from), label(&found.history, to)), None),
    };
    let head = Head {
        title: format!("{}: differences", found.title),
        is_kept_from_search_engines: true,
        ..Head::default()
    };
    let (heading, details) =
        (heading(&found.name, found.title), differences(&found.changes, &found.diffs));
    Ok(page.respond(head, move || {
        view! { <ComparisonPage heading subject copy versions details /> }.into_any()
    }))
}

//! The page view, and the page that compares versions or copies.

use std::sync::Arc;

use app::{
    data::preferences::address,
    pages::{
        document::Head,
        page::{ComparisonPage, Heading, History, PageView, ShownPage, Version},
    },
    ui::time::Dated,
};
use axum::{
    extract::{Path, RawQuery, State},
    response::Response,
};
use leptos::prelude::{IntoAny, view};
use protocol::{Completeness, Host, ItemKind, PageName, Span, Timestamp, sessions::EditSession};
use service::{
    Services,
    pages::{Comparison, Pages, picture_path},
    river::parameter,
};

use crate::{
    http::{
        failure::{Failure, PageError},
        page::Page,
        page_path::page_name,
        withheld,
    },
    views::{family::family_view, item::differences},
};

const MOST_VERSIONS: usize = 200;
const WITHHELD: &str = "This page is withheld. Only the operator can read it.";
const REPLACED: &str =
    "This earlier page is withheld, since its wiki has replaced it. Only the operator can read it.";

fn what_is_lacking(completeness: Option<Completeness>) -> Option<&'static str> {
    Some(match completeness {
        Some(Completeness::Whole) => return None,
        Some(Completeness::LacksPictures) => {
            "The archive had no room for some of this page’s pictures."
        }
        Some(Completeness::LeftOut) => {
            "The archive had no room for this page. Here is how it begins."
        }
        Some(Completeness::Summary) => {
            "This page was stored before whole pages were kept. Here is what is known of it."
        }
        Some(Completeness::Synopsis) | None => {
            "This page has not been read in full yet. Here is what is known of it."
        }
    })
}

pub(super) fn heading(name: &PageName, title: String) -> Heading {
    Heading { site: name.host.to_string(), title, path: name.path() }
}

fn date(session: &EditSession) -> Dated {
    Dated::new("", session.at.0)
}

fn label(history: &[EditSession], number: usize) -> Dated {
    match number.checked_sub(1).and_then(|index| history.get(index)) {
        None => Dated::plain("An empty page"),
        Some(session) => Dated::new(&format!("Version {number}, "), session.at.0),
    }
}

fn history_view(history: &[EditSession], own: &Host, earlier: Option<usize>) -> History {
    let version = |(index, session): (usize, &EditSession)| Version {
        number: index + 1,
        date: date(session),
        description: match (session.kind, &session.forked_from) {
            (_, Some(source)) => format!("Forked from {source}"),
            (ItemKind::Created, _) => "Created".into(),
            _ if session.edits == 0 => "Saved".into(),
            _ => "Edited".into(),
        },
        site: (session.site != *own).then(|| session.site.to_string()),
        edits: session.edits,
        label: label(history, index + 1),
    };
    History {
        versions: history.iter().enumerate().rev().take(MOST_VERSIONS).map(version).collect(),
        earlier,
        is_partial: history.len() > MOST_VERSIONS,
    }
}

pub async fn show(
    State(services): State<Arc<Services>>,
    page: Page,
    Path(path): Path<(String, String)>,
    RawQuery(raw): RawQuery,
) -> Result<Response, PageError> {
    let raw = raw.unwrap_or_default();
    let version = parameter(&raw, "version")?;
    let earlier = parameter(&raw, "earlier")?;
    let base = services.base.settings.base_path.as_str();
    let found =
        services.pages.page_view(page.viewer, &page_name(&path)?, version, earlier, base).await?;
    let name = &found.name;
    let link = found.name.link(found.site.scheme);
    let notices = [
        (
            found.site.health.state.is_unreachable(),
            "This page’s wiki is not answering. Here is the page as it was last read.",
        ),
        (found.is_cut_short, "This page is very long, and its end is left out here."),
    ];
    let withheld = found.is_withheld.then_some(if earlier.is_some() { REPLACED } else { WITHHELD });
    let notices = notices.into_iter().filter(|(holds, _)| *holds).map(|(_, words)| words);
    let notices = withheld.into_iter().chain(notices).chain(what_is_lacking(found.completeness));
    let source = address(
        &format!("/api/v1/pages/{name}/source"),
        &earlier.map(|number| format!("earlier={number}")).unwrap_or_default(),
    );
    let page_view = ShownPage {
        heading: heading(name, found.title.clone()),
        slug: name.slug.to_string(),
        link: link.clone(),
        kept_copy: found
            .item_id
            .filter(|_| found.site.health.state.is_unreachable() && !found.is_withheld),
        updated_ms: found.updated_at.0,
        html: found.html.into_string(),
        notices: notices.map(String::from).collect(),
        source: found.completeness.map(|_| source),
        replaced_ms: found.earlier.iter().map(|at| at.0).collect(),
        version: version
            .filter(|number| *number != found.history.len())
            .map(|number| label(&found.history, number)),
        history: history_view(&found.history, &name.host, earlier),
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
    let response = page.respond(head, move || view! { <PageView page_view now /> }.into_any());
    Ok(withheld::marked(response, found.is_withheld))
}

pub async fn compare(
    State(pages): State<Arc<Pages>>,
    page: Page,
    Path(path): Path<(String, String)>,
    RawQuery(raw): RawQuery,
) -> Result<Response, PageError> {
    let raw = raw.unwrap_or_default();
    let Span { since, until, zone, .. } = Span::parse(&raw)?;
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
    let earlier = parameter(&raw, "earlier")?;
    let found = pages.compare(page.viewer, &page_name(&path)?, earlier, &comparison).await?;
    let (from, to) = found.versions.unwrap_or_default();
    let versions =
        found.versions.map(|_| (history_view(&found.history, &found.name.host, earlier), from, to));
    let own_pictures = picture_path(&found.name, earlier);
    let other_pictures = match &comparison {
        Comparison::With(host) => {
            picture_path(&PageName { host: host.clone(), slug: found.name.slug.clone() }, None)
        }
        _ => own_pictures.clone(),
    };
    let (subject, copy) = match (comparison, since) {
        (Comparison::With(host), _) => {
            let subject =
                format!("What the copy on {host} has added, changed and removed, beside this one.");
            (
                vec![Dated::plain(&subject)],
                Some(PageName { host, slug: found.name.slug.clone() }.path()),
            )
        }
        (Comparison::Span(..), Some(since)) => {
            let until =
                until.map(|until| format!(", until {}", until.words(zone))).unwrap_or_default();
            (
                vec![Dated::plain(&format!("All that changed since {}{until}", since.words(zone)))],
                None,
            )
        }
        _ => (
            vec![label(&found.history, from), Dated::plain(" → "), label(&found.history, to)],
            None,
        ),
    };
    let head = Head {
        title: format!("{}: differences", found.title),
        is_kept_from_search_engines: true,
        ..Head::default()
    };
    let heading = heading(&found.name, found.title);
    let details = differences(&found.changes, &found.diffs, [&own_pictures, &other_pictures]);
    let notice = found.is_withheld.then_some(WITHHELD);
    let response = page.respond(head, move || {
        view! { <ComparisonPage heading subject notice copy versions details /> }.into_any()
    });
    Ok(withheld::marked(response, found.is_withheld))
}

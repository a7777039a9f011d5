//! `/explore`.

use std::sync::Arc;

use app::{
    data::preferences::address,
    pages::{
        document::{Head, Section},
        river::{Explore, Pick, Picks},
    },
    ui::{flag::site_river, widgets::Tab},
};
use axum::{
    extract::{RawQuery, State},
    response::Response,
};
use protocol::{Edge, Host, PageName, Span, idn::readable, text::counted};
use service::{
    Services,
    pages::{Arrival, Popular},
    river::RiverQuery,
    rosters::RosterName,
};

use crate::{
    http::{failure::PageError, page::Page},
    views::{
        export_links::export_links,
        filters::filter_form,
        roster::{conversation_path, river_path},
        which_wiki,
    },
};

const PATH: &str = "/explore";
const SPANS: [(&str, Option<i64>); 4] =
    [("All time", None), ("Year", Some(365)), ("Month", Some(30)), ("Week", Some(7))];

/// `what` is what the other wikis did, as in "forked by".
pub(super) fn page_pick(Popular { name, title, wikis }: &Popular, what: &str) -> Pick {
    Pick {
        host: name.host.to_string(),
        title: title.clone(),
        href: name.path(),
        note: format!("{} · {what} {}", readable(name.host.as_str()), counted(*wikis, "wiki")),
        about: String::new(),
    }
}

pub(super) async fn wiki_pick(
    services: &Services,
    host: &Host,
    note: String,
) -> service::Result<Pick> {
    Ok(Pick {
        host: host.to_string(),
        title: readable(host.as_str()),
        href: site_river(host.as_str()),
        note,
        about: services.rivers.description(host).await?,
    })
}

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
    services.rivers.prepare(page.viewer, &query).await?;
    let (zone, timeless) = (query.span.zone, RiverQuery { span: Span::default(), ..query.clone() });
    let explored = Box::pin(services.pages.explore(&query)).await?;
    let pages = |pages: &[Popular], what| pages.iter().map(|page| page_pick(page, what)).collect();
    let discussed = |it: &Popular| Pick {
        href: conversation_path(&it.name, query.roster.as_ref()),
        ..page_pick(it, "added to by")
    };
    let mut arrivals = [Vec::new(), Vec::new()];
    for (picks, wikis) in arrivals.iter_mut().zip(services.pages.arrivals(&query).await?) {
        for Arrival { host, at, rested_since } in wikis {
            let day = zone.format(at, "%-d %b %Y");
            let note = rested_since.map_or(format!("began on {day}"), |last| {
                format!("back on {day}, after {}", zone.format(last, "%b %Y"))
            });
            picks.push(wiki_pick(&services, &host, note).await?);
        }
    }
    let [new, returning] = arrivals;
    let roster = |store::FoundPage { host, slug, title, .. }| Pick {
        host: host.to_string(),
        title,
        note: readable(host.as_str()),
        href: river_path(&RosterName::Wiki(PageName { host, slug })),
        about: String::new(),
    };
    let span_tab = |(label, days): (&str, Option<i64>)| {
        let span = Span {
            since: days.map(|days| Edge(zone.midnight(page.now, -days))),
            zone,
            ..Span::default()
        };
        Tab {
            label: label.into(),
            href: address(PATH, &RiverQuery { span, ..query.clone() }.query_string()),
            is_current: span == query.span,
        }
    };
    let scope = services.rivers.scope(&query).await?;
    let list = |heading, when_empty, picks| Picks { heading, when_empty, picks };
    let view = Explore {
        subject: if query.query_string().is_empty() {
            "The whole federation".into()
        } else {
            scope.title.clone()
        },
        spans: SPANS.map(span_tab).into(),
        search: filter_form(services.rosters.listed(page.viewer).await?, &query, PATH),
        export_links: export_links(&services, &timeless, &services.rivers.scope(&timeless).await?),
        lists: vec![
            list("Most forked", "No page was forked.", pages(&explored.forked, "forked by")),
            list(
                "Most linked",
                "No wiki linked to another’s page.",
                pages(&explored.linked, "linked from"),
            ),
            list(
                "Most discussed",
                "Nobody added to a fork.",
                explored.discussed.iter().map(discussed).collect(),
            ),
            list("New wikis", "No wiki began lately.", new),
            list("Returning wikis", "No wiki came back lately from a long rest.", returning),
            list(
                "Rosters on wikis",
                "No page holds a roster.",
                services.pages.roster_pages(&query).await?.into_iter().map(roster).collect(),
            ),
        ],
    };
    Ok(page.respond(Head::wide("Explore", Section::Explore), || view.view()))
}

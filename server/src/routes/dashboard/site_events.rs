//! What changed among the sites: on the dashboard, in full, and as a feed.

use std::sync::Arc;

use app::{
    data::preferences::{address, joined, pair},
    pages::{
        dashboard::{overview::Changes, report::Report},
        document::{Head, Section},
    },
    ui::{
        table::{Cell, Table},
        widgets::{Badge, Tab, Tone},
    },
};
use axum::{
    extract::{RawQuery, State},
    http::HeaderMap,
    response::Response,
};
use model::text::grouped;
use protocol::{SiteEventKind, SiteKind};
use service::{
    Services,
    dashboard::{MOST_COUNTED, RecentEvents},
    river::{RiverQuery, parameter},
};
use store::SiteEvent;

use crate::http::{
    context::Anyone,
    failure::{Failure, PageError},
    page::Page,
    prepared::Prepared,
};

const PAGE_LENGTH: u64 = 50;

struct Asked {
    whose: RiverQuery,
    what: Option<SiteEventKind>,
}

impl Asked {
    fn parse(raw: &str) -> service::Result<Self> {
        let RiverQuery { sites, roster, category, .. } = RiverQuery::parse(raw)?;
        let whose = RiverQuery { sites, roster, category, ..RiverQuery::default() };
        Ok(Self { whose, what: parameter(raw, "what")? })
    }

    fn query(&self, what: Option<SiteEventKind>) -> String {
        joined(
            &self.whose.query_string(),
            &what.map(|what| pair("what", what.as_str())).unwrap_or_default(),
        )
    }
}

fn site(site_event: &SiteEvent, has_dashboard: bool) -> Cell {
    let SiteEvent { host, kind, what, detail, .. } = site_event;
    let href = match kind {
        SiteKind::Instance => format!("/instances/{host}"),
        SiteKind::Wiki if has_dashboard => format!("/sites/{host}"),
        SiteKind::Wiki => format!("/is-my-wiki-here?host={host}"),
    };
    let lead = if *what == SiteEventKind::Moved { "to " } else { "" };
    let note = detail.as_ref().map(|detail| format!("{lead}{detail}"));
    Cell::Site { host: host.to_string(), href, note, pick: false }
}

pub(super) fn changes(RecentEvents { what, count, latest }: RecentEvents) -> Changes {
    let how_many = match count {
        0 => "None".into(),
        MOST_COUNTED => format!("At least {}", grouped(count)),
        _ => grouped(count),
    };
    Changes {
        heading: format!("{how_many} {}", what.words()),
        href: format!("/changes?what={what}"),
        latest: latest.iter().map(|one| (site(one, true), one.at.0)).collect(),
    }
}

pub(super) async fn list(
    State(services): State<Arc<Services>>,
    page: Page,
    RawQuery(raw): RawQuery,
) -> Result<Response, PageError> {
    let raw = raw.unwrap_or_default();
    let asked = Asked::parse(&raw)?;
    let number = parameter::<u32>(&raw, "page")?.unwrap_or(1).max(1);
    let skip = u64::from(number - 1) * PAGE_LENGTH;
    let (name, found) = services
        .dashboard
        .site_events(page.viewer, &asked.whose, asked.what, skip, PAGE_LENGTH + 1)
        .await?;
    let has_dashboard = page.viewer.may_enter(policy::rules::visibility::Area::Dashboard);
    let row = |one: &SiteEvent| {
        let tone = match one.what {
            SiteEventKind::Down | SiteEventKind::Emptied => Tone::Bad,
            SiteEventKind::Withheld => Tone::Warn,
            SiteEventKind::Back => Tone::Good,
            SiteEventKind::Moved | SiteEventKind::Appeared => Tone::Quiet,
        };
        vec![
            site(one, has_dashboard),
            Cell::Badge(Badge(tone, one.what.words().into())),
            Cell::Time(one.at.0),
        ]
    };
    let tab = |what: Option<SiteEventKind>| Tab {
        label: what.map_or("all", SiteEventKind::words).into(),
        href: address("/changes", &asked.query(what)),
        is_current: what == asked.what,
    };
    let query = asked.query(asked.what);
    let title = name.map_or("What changed".into(), |name| format!("What changed: {name}"));
    let to_page = |number: u32| address("/changes", &joined(&query, &format!("page={number}")));
    let table =
        Table::new("Changes", &["Site", "What", "When"], "Nothing of the kind has happened yet.");
    let report = Report {
        links: vec![("RSS", address("/changes.xml", &query))],
        tabs: [None].into_iter().chain(SiteEventKind::public().map(Some)).map(tab).collect(),
        previous: (number > 1).then(|| to_page(number - 1)),
        next: (found.len() as u64 > PAGE_LENGTH).then(|| to_page(number.saturating_add(1))),
        ..Report::new(&title, table.with_rows(found.iter().take(PAGE_LENGTH as usize).map(row)))
    };
    let head = Head {
        feeds: vec![(title.clone(), address("/changes.xml", &query))],
        is_kept_from_search_engines: true,
        ..Head::wide(title, Section::Dashboard)
    };
    Ok(page.respond(head, || report.view(page.now.0)))
}

pub(super) async fn feed(
    State(services): State<Arc<Services>>,
    Anyone(viewer): Anyone,
    RawQuery(raw): RawQuery,
    headers: HeaderMap,
) -> Result<Response, Failure> {
    let asked = Asked::parse(&raw.unwrap_or_default())?;
    let query = address("", &asked.query(asked.what));
    let feed =
        services.dashboard.site_events_feed(viewer, &asked.whose, asked.what, &query).await?;
    Ok(Prepared::new(feed.into()).respond("application/rss+xml; charset=utf-8", &headers))
}

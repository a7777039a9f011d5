//! The list of farms, and a page for each.

use std::sync::Arc;

use app::{
    data::preferences::{address, joined, pair},
    pages::{
        dashboard::{farm::FarmPage, report::Report},
        document::{Head, Section},
    },
    ui::{
        table::{Cell, Table},
        widgets::{Badge, Stat, Tone, Verdict},
    },
};
use axum::{
    extract::{Path, Query, State},
    response::Response,
};
use model::text::grouped;
use policy::{rules::visibility::Area, spoken::span};
use protocol::{SiteKind, SiteState, text::counted};
use serde::Deserialize;
use service::{Services, dashboard::Farm, sites::Selection};
use store::{FarmFigures, FarmFilter, FarmOrder, SiteFilter, SiteOrder};

use crate::{
    http::{failure::PageError, page::DashboardPage},
    views::{
        charts,
        period::{Axis, Period},
        site as wording,
        sorting::{Sort, Sorting},
    },
};

const PAGE_LENGTH: u64 = 50;
const SLOWEST_SHOWN: u64 = 10;
const SORTS: [Sort<FarmOrder>; 7] = [
    ("Farm", "domain", FarmOrder::Domain, false),
    ("Wikis", "sites", FarmOrder::Sites, true),
    ("Up", "up", FarmOrder::Up, true),
    ("Down", "down", FarmOrder::Down, true),
    ("Response", "response", FarmOrder::Response, true),
    ("Overdue", "overdue", FarmOrder::Overdue, true),
    ("Checks an hour", "load", FarmOrder::Load, true),
];

#[derive(Deserialize)]
pub(super) struct Asked {
    #[serde(default)]
    q: String,
    sort: Option<String>,
    page: Option<u32>,
    period: Option<Period>,
}

pub(super) async fn list(
    State(services): State<Arc<Services>>,
    DashboardPage(page): DashboardPage,
    Query(asked): Query<Asked>,
) -> Result<Response, PageError> {
    let sort = asked.sort.as_deref().unwrap_or("-sites");
    let number = asked.page.unwrap_or(1).max(1);
    let sorting = Sorting::parse(&SORTS, sort)?;
    let typed = asked.q.trim().to_lowercase();
    let text = protocol::Host::parse(&typed).map_or(typed.clone(), |host| host.domain().into());
    let filter = FarmFilter {
        text: Some(text),
        order: sorting.order,
        descending: sorting.descending,
        ..FarmFilter::default()
    };
    let skip = u64::from(number - 1) * PAGE_LENGTH;
    let farms = services
        .dashboard
        .farms(page.viewer, Area::Dashboard, &filter, skip, PAGE_LENGTH + 1)
        .await?;
    let row = |farm: &FarmFigures| {
        vec![
            Cell::Link { text: farm.domain.clone(), href: wording::farm_path(&farm.domain) },
            Cell::Number(farm.sites),
            Cell::Number(farm.up),
            match farm.down {
                0 => Cell::Number(0),
                down => Cell::Badge(Badge(Tone::Bad, grouped(down))),
            },
            Cell::text(farm.response_ms.map(wording::millis)),
            Cell::Number(farm.overdue),
            Cell::Number(farm.checks_an_hour),
        ]
    };
    let labels = SORTS.map(|(label, ..)| label);
    let mut table = Table::new("Farms", &labels, "No farm matches.")
        .numeric(&labels[1..])
        .with_rows(farms.iter().take(PAGE_LENGTH as usize).map(row));
    let link = |sort: &str| {
        let typed = if typed.is_empty() { String::new() } else { pair("q", &typed) };
        address("/farms", &joined(&typed, &pair("sort", sort)))
    };
    sorting.mark(&SORTS, &mut table, link);
    let to_page = |number: u32| format!("{}&page={number}", link(sort));
    let report = Report {
        about:
            "A farm is all the wikis of one domain. The crawler limits its requests to each farm."
                .into(),
        search: Some((asked.q.clone(), vec![("sort", sort.into())])),
        previous: (number > 1).then(|| to_page(number - 1)),
        next: (farms.len() as u64 > PAGE_LENGTH).then(|| to_page(number.saturating_add(1))),
        ..Report::new("Farms", table)
    };
    Ok(page.respond(Head::wide("Farms", Section::Farms), || report.view(page.now.0)))
}

/// Selects a farm's wikis, slowest first.
pub(super) fn selection(domain: &str) -> Selection {
    let filter = SiteFilter {
        kind: Some(SiteKind::Wiki),
        domain: Some(domain.into()),
        ..SiteFilter::default()
    };
    Selection { area: Area::Dashboard, filter, order: SiteOrder::Response, descending: true }
}

pub(super) async fn show(
    State(services): State<Arc<Services>>,
    DashboardPage(page): DashboardPage,
    Path(domain): Path<String>,
    Query(asked): Query<Asked>,
) -> Result<Response, PageError> {
    let period = asked.period.unwrap_or(if page.is_demo() { Period::Hour } else { Period::Day });
    let axis = Axis::load(&services.dashboard, period, page.now).await?;
    let farm = services.dashboard.farm(page.viewer, &domain, axis.start).await?;
    let figures = &farm.figures;
    let domain = &farm.figures.domain;
    let mut up = selection(domain);
    up.filter.state = Some(SiteState::Up);
    let slowest = services.sites.first(page.viewer, &up, SLOWEST_SHOWN).await?;
    let slowest = slowest.iter().map(|site| {
        vec![
            wording::name(site, None, false),
            wording::response(site),
            Cell::text(wording::interval(site)),
        ]
    });
    let sites = address("/sites", &joined("kind=wiki", &pair("domain", domain)));
    let stat = |label, count, query: &str| Stat {
        label,
        value: grouped(count),
        href: Some(format!("{sites}&{query}")),
    };
    let view = FarmPage {
        verdict: verdict(&farm, page.is_paused()),
        stats: vec![
            stat("Up", figures.up, "state=up"),
            stat("Down", figures.down, "sort=state"),
            stat("Overdue", figures.overdue, "sort=next"),
            stat("Checks an hour", figures.checks_an_hour, "sort=interval"),
            Stat {
                value: figures.response_ms.map_or("–".into(), wording::millis),
                ..stat("Response", 0, "sort=-response")
            },
        ],
        ranges: period
            .tabs(|period| format!("{}?period={}", wording::farm_path(domain), period.name())),
        charts: charts::farm(&axis, &farm.samples),
        slowest: Table::new(
            "Slowest wikis",
            &["Site", "Response", "Interval"],
            "None of its wikis is up.",
        )
        .numeric(&["Response"])
        .with_rows(slowest),
        is_operator: page.viewer.is_operator(),
        skips_roll: farm.skips_roll,
        is_blocked: figures.blocked == figures.sites,
        slowed: farm.slowed.map(|least| humantime::format_duration(least).to_string()),
        domain: domain.clone(),
        sites,
    };
    Ok(page.respond(Head::wide(domain, Section::Farms), || view.view(page.now.0)))
}

fn verdict(Farm { figures, slowed, .. }: &Farm, is_paused: bool) -> Verdict {
    let FarmFigures { sites, up, down, blocked, overdue, .. } = *figures;
    let (tone, headline) = match () {
        () if blocked == sites => (Tone::Quiet, "Blocked."),
        () if up == 0 && down > 0 => (Tone::Bad, "Down."),
        () if down > up => (Tone::Warn, "Mostly down."),
        () if is_paused => (Tone::Quiet, "Paused."),
        () if overdue * 20 > sites => (Tone::Warn, "Falling behind."),
        () if up == 0 => (Tone::Quiet, "None is up."),
        () => (Tone::Good, "Up."),
    };
    let slowed = slowed
        .map(|least| format!(" Slowed: no wiki is checked more often than every {}.", span(least)));
    Verdict::new(
        tone,
        headline,
        format!(
            "{} of {} up.{}",
            grouped(up),
            counted(sites as usize, "wiki"),
            slowed.unwrap_or_default()
        ),
    )
}

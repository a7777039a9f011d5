//! Loads the dashboard.

use std::sync::Arc;

use app::{
    pages::{
        dashboard::overview::{Dashboard, Drill},
        document::{self, Head, Section},
    },
    ui::{
        table::{Cell, Table},
        widgets::Stat,
    },
};
use axum::{
    extract::{Query, State},
    http::header::CACHE_CONTROL,
    response::{Html, IntoResponse, Response},
};
use model::text::grouped;
use policy::rules::visibility::Area;
use protocol::{IncidentKind, SiteState};
use sandbox::Sandbox;
use serde::Deserialize;
use service::{Services, dashboard::Overview};
use store::Census;

use super::{health, housekeeping, incidents, intervals, site_events};
use crate::{
    http::{
        failure::{Failure, PageError},
        page::{DashboardPage, Page},
    },
    views::{
        archive, charts,
        period::{Axis, Period},
        site as wording,
    },
};

const ROWS: usize = 8;
const CHANGES: u64 = 3;

#[derive(Deserialize)]
pub(super) struct Choice {
    period: Option<Period>,
}

pub(super) async fn show(
    State(services): State<Arc<Services>>,
    State(sandbox): State<Option<Sandbox>>,
    DashboardPage(page): DashboardPage,
    Query(choice): Query<Choice>,
) -> Result<Response, PageError> {
    let period = choice.period.unwrap_or(Period::Hour);
    let dashboard = load(&services, sandbox, &page, period).await?;
    let body = move || dashboard.page(format!("/dashboard/live?period={}", period.name()));
    Ok(page.respond(Head::wide("Dashboard", Section::Dashboard), body))
}

pub(super) async fn fragment(
    State(services): State<Arc<Services>>,
    State(sandbox): State<Option<Sandbox>>,
    DashboardPage(page): DashboardPage,
    Query(choice): Query<Choice>,
) -> Result<Response, Failure> {
    let dashboard = load(&services, sandbox, &page, choice.period.unwrap_or(Period::Hour)).await?;
    let html = document::fragment(&services.base.settings.base_path, || dashboard.fragment());
    Ok(([(CACHE_CONTROL, "no-store")], Html(html)).into_response())
}

async fn load(
    services: &Services,
    sandbox: Option<Sandbox>,
    page: &Page,
    period: Period,
) -> service::Result<Dashboard> {
    let viewer = page.viewer;
    let now = page.now;
    let census = services.status.census();
    let settings = &services.base.crawling;
    let axis = Axis::load(&services.dashboard, period, now).await?;
    let overview =
        services.dashboard.overview(viewer, period.sample_step(), axis.start, ROWS).await?;
    let (jobs, failing) = housekeeping::load(services, viewer, &overview).await?;
    let Overview {
        samples,
        open_incidents: open,
        fetching,
        queue,
        database_bytes,
        emptied,
        spread,
        delays,
        ..
    } = overview;
    let incidents =
        services.dashboard.incidents(viewer, Area::Dashboard, None, ROWS as u64).await?;
    let queue = queue
        .into_iter()
        .map(|site| vec![wording::name(&site, None, false), wording::next_check(&site, now)]);
    let fetching = fetching.into_iter().map(|(host, background)| {
        let work = if background { "reading old pages" } else { "checking" };
        vec![wording::host(host), Cell::Text(work.into())]
    });
    let drills = sandbox.iter().flat_map(|sandbox| {
        sandbox::Drill::ALL.iter().map(|drill| Drill {
            name: drill.name().into(),
            label: drill.label().into(),
            is_on: sandbox.drill_is_on(*drill),
        })
    });
    let drills = drills.collect();
    let queue = Table::new("Queue", &["Site", "Due"], "No site is waiting.").with_rows(queue);
    let fetching = Table::new("Being fetched", &["Site", "Work"], "Nothing at this moment.")
        .with_rows(fetching);
    Ok(Dashboard {
        now: now.0,
        health: health::judge(
            &services.status.report().await?,
            &open,
            &census,
            &failing,
            &emptied,
            !settings.directories.is_empty(),
            now,
        ),
        stats: stats(&census, database_bytes),
        ranges: period.tabs(|period| format!("/dashboard?period={}", period.name())),
        charts: charts::crawling(&axis, &samples),
        incidents: incidents::table(&services.dashboard, &incidents, now).await?,
        changes: services
            .dashboard
            .recent_events(viewer, CHANGES)
            .await?
            .into_iter()
            .map(site_events::changes)
            .collect(),
        bands: intervals::bands(spread),
        freshness: intervals::freshness(&delays, period.name()),
        has_webhook: !settings.alerts.webhook.is_empty(),
        fetching,
        queue,
        jobs,
        is_operator: viewer.is_operator(),
        is_paused: open.iter().any(|incident| incident.kind == IncidentKind::Pause),
        is_public: services.live.openness().dashboard,
        api_is_public: services.live.openness().api,
        drills,
    })
}

fn stats(census: &Census, database_bytes: i64) -> Vec<Stat> {
    let stat = |label, count, query: &str| Stat {
        label,
        value: grouped(count),
        href: Some(format!("/sites?{query}")),
    };
    let in_state = |label, state| stat(label, census.in_state(state), &format!("state={state}"));
    vec![
        in_state("Up", SiteState::Up),
        stat("Active wikis", census.active, "kind=wiki&active=yes"),
        in_state("Down", SiteState::Down),
        in_state("Unresolvable", SiteState::Unresolvable),
        in_state("New", SiteState::New),
        stat("Overdue", census.overdue(), "sort=next"),
        Stat { label: "Database", value: archive::size(database_bytes.unsigned_abs()), href: None },
    ]
}

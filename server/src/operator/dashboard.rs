//! Loads the dashboard. No query here grows with the number of sites.

use app::{
    pages::{
        dashboard::overview::{Dashboard, Drill},
        document::Section,
    },
    ui::{
        table::{Cell, Table},
        widgets::{Stat, grouped},
    },
};
use axum::{
    extract::{Query, State},
    http::header::CACHE_CONTROL,
    response::{Html, IntoResponse, Response},
};
use leptos::prelude::RenderHtml;
use protocol::{IncidentKind, SiteState};
use serde::Deserialize;
use store::Census;

use super::{
    charts, dashboard_is_public, health, housekeeping, incidents,
    period::{Axis, Period},
    session::Onlooker,
    wide_head, wording,
};
use crate::{
    context::Context,
    failure::Failure,
    page::{self, PageError},
};

const ROWS: usize = 8;

#[derive(Deserialize)]
pub(super) struct Choice {
    period: Option<Period>,
}

pub(super) async fn show(
    State(context): State<Context>,
    Onlooker(viewer): Onlooker,
    Query(choice): Query<Choice>,
) -> Result<Response, PageError> {
    let period = choice.period.unwrap_or(Period::Hour);
    let dashboard = load(&context, period, viewer.is_operator).await?;
    let body = move || dashboard.page(format!("/dashboard/live?period={}", period.name()));
    Ok(page::respond(&context, &viewer, wide_head("Dashboard", Section::Dashboard), body).await)
}

pub(super) async fn fragment(
    State(context): State<Context>,
    Onlooker(viewer): Onlooker,
    Query(choice): Query<Choice>,
) -> Result<Response, Failure> {
    let dashboard =
        load(&context, choice.period.unwrap_or(Period::Hour), viewer.is_operator).await?;
    Ok(([(CACHE_CONTROL, "no-store")], Html(dashboard.fragment().to_html())).into_response())
}

async fn load(context: &Context, period: Period, is_operator: bool) -> Result<Dashboard, Failure> {
    let (store, now, census) = (&context.store, context.now(), context.census());
    let axis = Axis::load(store, period, now).await?;
    let samples = store.samples(period.sample_step(), axis.start).await?;
    let open = store.open_incidents().await?;
    let (jobs, failing) = housekeeping::load(context, is_operator).await?;

    let fetching = store.fetching(now).await?;
    let mut queue = store.queue(ROWS + fetching.len()).await?;
    queue.retain(|site| {
        !site.health.state.is_withheld() && fetching.iter().all(|(host, _)| *host != site.host)
    });
    let queue = queue.into_iter().take(ROWS);
    let queue =
        queue.map(|site| vec![wording::name(&site, None, false), wording::next_check(&site, now)]);
    let fetching = fetching.into_iter().take(ROWS).map(|(host, background)| {
        let work = if background { "reading old pages" } else { "checking" };
        vec![wording::host(host), Cell::Text(work.into())]
    });
    let drills = context.sandbox.iter().flat_map(|sandbox| {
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
        health: health::judge(&context.status().await?, &open, &census, &failing, now),
        stats: stats(&census, store.size_in_bytes().await?),
        ranges: period.tabs(|period| format!("/dashboard?period={}", period.name())),
        charts: charts::crawling(&axis, &samples),
        incidents: incidents::table(&store.incidents(None, ROWS as u64).await?, now),
        fetching,
        queue,
        jobs,
        is_operator,
        is_paused: open.iter().any(|incident| incident.kind == IncidentKind::Pause),
        is_public: dashboard_is_public(context).await,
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
    let size = match database_bytes as f64 {
        bytes @ 1e9.. => format!("{:.1} GB", bytes / 1e9),
        bytes => format!("{:.1} MB", bytes / 1e6),
    };
    vec![
        in_state("Up", SiteState::Up),
        stat("Active wikis", census.active, "kind=wiki&active=yes"),
        in_state("Down", SiteState::Down),
        in_state("Unresolvable", SiteState::Unresolvable),
        in_state("New", SiteState::New),
        stat("Overdue", census.overdue(), "sort=next"),
        Stat { label: "Database", value: size, href: None },
    ]
}

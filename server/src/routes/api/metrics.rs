//! `/metrics`, in Prometheus's text format. The figures come from the database, so any web process
//! gives those of the whole installation.

use std::sync::Arc;

use axum::{extract::State, http::header, response::IntoResponse};
use protocol::{SiteKind, SiteState, TroubleKind};
use service::{Services, status::CrawlerState};
use store::Sample;

use super::wire::Answer;
use crate::http::context::Anyone;

fn gauge(name: &str, help: &str, series: impl IntoIterator<Item = (String, f64)>) -> String {
    let lines: String = series
        .into_iter()
        .map(|(labels, value)| format!("tributary_{name}{labels} {value}\n"))
        .collect();
    format!("# HELP tributary_{name} {help}\n# TYPE tributary_{name} gauge\n{lines}")
}

pub(super) async fn report(
    State(services): State<Arc<Services>>,
    Anyone(viewer): Anyone,
) -> Answer {
    let census = services.status.census();
    let status = services.status.report().await?;
    let now = services.base.now();
    let totals = services.dashboard.totals(viewer).await?;
    let recent = |figure: fn(&Sample) -> i64| totals.samples.iter().map(figure).sum::<i64>() as f64;
    let mean_seconds =
        |total_ms: f64, count: f64| if count > 0.0 { total_ms / count / 1000.0 } else { f64::NAN };
    let checks = recent(|sample| sample.checks);
    let errors = recent(|sample| sample.errors);
    let edits = recent(|sample| sample.edits);
    let silence = status.crawler_seen_at.map_or(f64::NAN, |at| now.since(at).as_secs_f64());
    let plain = [
        ("active_wikis", "Wikis edited lately.", census.active as f64),
        ("overdue_sites", "Sites whose check is late.", census.overdue() as f64),
        (
            "crawler_paused",
            "1 while the crawl is paused.",
            f64::from(status.crawler == CrawlerState::Paused),
        ),
        ("crawler_pulse_age_seconds", "Time since a crawler was last seen.", silence),
        (
            "open_incidents",
            "Outages, pauses and mass failures that have not ended.",
            totals.open_incidents as f64,
        ),
        ("recent_checks", "Checks in the last five minutes.", checks),
        ("recent_errors", "Failed checks in the last five minutes.", errors),
        ("recent_edits", "Edits that reached the river in the last five minutes.", edits),
        (
            "response_seconds",
            "Mean response time over five minutes.",
            mean_seconds(recent(|sample| sample.response_ms), checks - errors),
        ),
        (
            "edit_delay_seconds",
            "Mean delay from edit to river over five minutes.",
            mean_seconds(recent(|sample| sample.delay_ms), edits),
        ),
        ("unread_pages", "Pages that wait to be read.", totals.unfetched_pages as f64),
        (
            "waiting_pings",
            "Hub notifications waiting to be sent.",
            totals.waiting_notifications as f64,
        ),
        ("waiting_alerts", "Alerts that the webhook has not taken.", totals.waiting_alerts as f64),
        ("database_bytes", "The size of the database.", totals.database_bytes as f64),
        ("live_streams", "Live streams open on this process.", totals.live_streams as f64),
    ];
    let sorts = SiteKind::ALL
        .iter()
        .flat_map(|kind| SiteState::ALL.iter().map(move |state| (*kind, *state)));
    let sites = sorts.map(|(kind, state)| {
        (
            format!("{{kind=\"{kind}\",state=\"{state}\"}}"),
            census.count(Some(kind), Some(state)) as f64,
        )
    });
    let mut text = gauge("sites", "Sites by kind and state.", sites);
    let troubles = TroubleKind::ALL.iter().map(|kind| {
        (format!("{{kind=\"{kind}\"}}"), f64::from(status.troubles.contains_key(kind)))
    });
    text +=
        &gauge("trouble", "1 while our own machine has, or lately had, this trouble.", troubles);
    text.extend(plain.map(|(name, help, value)| gauge(name, help, [(String::new(), value)])));
    Ok(([(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], text).into_response())
}

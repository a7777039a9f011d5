//! The pages of outages and incidents.

use std::sync::Arc;

use app::{
    pages::{
        dashboard::{incident::IncidentPage, report::Report},
        document::{Head, Section},
    },
    ui::{
        table::{Cell, Table},
        widgets::{Badge, Tone, Verdict},
    },
};
use axum::{
    extract::{Path, Query, State},
    response::Response,
};
use policy::{
    outage::{guard::Probe, incident::Factor},
    rules::visibility::Area,
    spoken::span,
};
use protocol::{
    IncidentKind, Timestamp,
    text::{counted, shorten},
};
use serde::Deserialize;
use service::dashboard::Dashboard;
use store::Incident;

use crate::{
    http::{
        download::csv_download,
        failure::{Failure, PageError, sentence},
        page::DashboardPage,
    },
    views::site as wording,
};

const PAGE_LENGTH: usize = 50;
const SITES_SHOWN: i64 = 120;

#[derive(Deserialize)]
pub(super) struct Paging {
    before: Option<i64>,
}

pub(super) async fn table(
    dashboard: &Dashboard,
    incidents: &[Incident],
    now: Timestamp,
) -> service::Result<Table> {
    let mut rows = Vec::new();
    for incident in incidents {
        let lasted = span(incident.ended_at.unwrap_or(now).since(incident.started_at));
        let state = match incident.ended_at {
            _ if dashboard.has_only_removed_sites(incident).await? => {
                Badge(Tone::Quiet, "its sites were removed".into())
            }
            Some(_) => Badge(Tone::Good, format!("over after {lasted}")),
            None if dashboard.has_only_blocked_sites(incident).await? => {
                Badge(Tone::Quiet, "its sites are blocked".into())
            }
            None => Badge(Tone::Bad, format!("open for {lasted}")),
        };
        let text = incident.summary.clone();
        let [what, whose] = match incident.is_reported() {
            true => [
                Cell::Link { text, href: format!("/incidents/{}", incident.id) },
                Cell::Text(fault(incident).into()),
            ],
            false => [Cell::Text(text), Cell::Blank],
        };
        rows.push(vec![what, whose, Cell::Time(incident.started_at.0), Cell::Badge(state)]);
    }
    let columns = ["What happened", "Fault", "Began", "State"];
    Ok(Table::new("Incidents", &columns, "There has been none.").with_rows(rows))
}

fn fault(incident: &Incident) -> &'static str {
    if incident.kind == IncidentKind::MassFailure { "theirs" } else { "ours" }
}

pub(super) async fn list(
    State(dashboard): State<Arc<Dashboard>>,
    DashboardPage(page): DashboardPage,
    Query(paging): Query<Paging>,
) -> Result<Response, PageError> {
    let incidents = dashboard
        .incidents(page.viewer, Area::Dashboard, paging.before, PAGE_LENGTH as u64)
        .await?;
    let older = incidents.get(PAGE_LENGTH - 1).map(|last| format!("/incidents?before={}", last.id));
    let table = table(&dashboard, &incidents, page.now).await?;
    let report = Report { next: older, ..Report::new("Outages and incidents", table) };
    Ok(page.respond(Head::wide("Incidents", Section::Dashboard), || report.view(page.now.0)))
}

fn number(id: &str) -> Result<i64, Failure> {
    id.parse().map_err(|_| Failure::not_found(format!("there is no incident {}", shorten(id, 40))))
}

pub(super) async fn show(
    State(dashboard): State<Arc<Dashboard>>,
    DashboardPage(page): DashboardPage,
    Path(id): Path<String>,
) -> Result<Response, PageError> {
    let id = number(&id)?;
    let (incident, hosts) = dashboard.incident(page.viewer, id, SITES_SHOWN).await?;
    let now = page.now;
    let is_outage = incident.kind == IncidentKind::Outage;
    let title = format!("{} {id}", if is_outage { "Outage" } else { "Incident" });
    let began = incident.started_at.format("%Y-%m-%d %H:%M:%S UTC");
    let (tone, tense, period) = match incident.ended_at {
        Some(end) => {
            (Tone::Quiet, "was", format!("and lasted {}", span(end.since(incident.started_at))))
        }
        None => (Tone::Bad, "is", "and is not over".into()),
    };
    let mut sites_note = format!("{} failed.", counted(incident.sites as usize, "site"));
    if is_outage {
        sites_note += " None of this counts against them.";
    }
    if incident.sites > SITES_SHOWN {
        sites_note += &format!(" The first {SITES_SHOWN} are shown.");
    }
    let are_removed = dashboard.has_only_removed_sites(&incident).await?;
    if are_removed {
        sites_note += " All have been removed.";
    }
    let known = dashboard.known_among(&hosts).await?;
    let cell = |host| if known.contains(&host) { wording::host(host) } else { Cell::Text(host) };
    let headline = format!("The fault {tense} {}.", fault(&incident));
    let farm = match incident.factor() {
        Some(Factor::Farm(domain)) if !are_removed => {
            Some(("See the farm".into(), wording::farm_path(&domain)))
        }
        _ => None,
    };
    let view = IncidentPage {
        now: now.0,
        title: title.clone(),
        verdict: Verdict {
            links: Vec::from_iter(farm),
            ..Verdict::new(tone, headline, sentence(&incident.summary))
        },
        period: format!("It began at {began} {period}."),
        evidence: evidence(&incident),
        sites_note,
        sites: hosts.into_iter().map(cell).collect(),
        csv: format!("/incidents/{id}/sites.csv"),
    };
    Ok(page.respond(Head::wide(title, Section::Dashboard), || view.view()))
}

pub(super) async fn csv(
    State(dashboard): State<Arc<Dashboard>>,
    DashboardPage(page): DashboardPage,
    Path(id): Path<String>,
) -> Result<Response, PageError> {
    let id = number(&id)?;
    let (_, hosts) = dashboard.incident(page.viewer, id, i64::MAX).await?;
    let file =
        protocol::feeds::csv(["host".to_owned()].into_iter().chain(hosts).map(|host| [host]))?;
    Ok(csv_download(&format!("incident-{id}"), file.into()))
}

fn evidence(incident: &Incident) -> Table {
    let seen = incident.evidence().unwrap_or_default();
    let row = |test: &str, probe: Probe| {
        let result = match probe.error {
            Some(error) => Badge(Tone::Bad, error),
            None => Badge(Tone::Good, "answered".into()),
        };
        vec![Cell::Text(probe.target), Cell::Text(test.into()), Cell::Badge(result)]
    };
    let rows = [("DNS look-up", seen.dns), ("canary", seen.canaries), ("known site", seen.sites)]
        .into_iter()
        .flat_map(|(test, probes)| probes.into_iter().map(move |probe| row(test, probe)));
    Table::new("Evidence", &["Asked", "Test", "Result"], "No evidence was kept.").with_rows(rows)
}

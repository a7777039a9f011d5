//! The state of the crawler's jobs and outboxes.

use app::ui::{
    table::{Cell, Table},
    widgets::{Badge, Tone},
};
use model::text::grouped;
use protocol::{SiteKind, text::counted};
use service::{Services, Viewer, dashboard::Overview};
use store::JobName;

use crate::views::{archive, site as wording};

/// Returns the housekeeping table, and the names of its rows that are failing.
pub(super) async fn load(
    services: &Services,
    viewer: Viewer,
    overview: &Overview,
) -> service::Result<(Table, Vec<&'static str>)> {
    let settings = &services.base.crawling;
    let (mut rows, mut failing) = directories(services, viewer).await?;
    let mut add = |name: &'static str, badge: Badge, note: Option<String>, last: Cell| {
        failing.extend((badge.0 == Tone::Bad).then_some(name));
        rows.push(row(name, badge, note, last));
    };

    let has_instances = services.status.census().count(Some(SiteKind::Instance), None) > 0;
    let rosters = overview.wiki_rosters as usize;
    for (name, job_name, is_on) in [
        ("Peers of wikis", JobName::Peers, true),
        ("Active rosters", JobName::Rosters, true),
        (
            "Peers of instances",
            JobName::InstancePeers,
            has_instances && settings.schedule.instances.discover,
        ),
        ("Heartbeat", JobName::Heartbeat, !settings.alerts.heartbeat.is_empty()),
    ] {
        let job = services.dashboard.job(viewer, job_name).await?.filter(|_| is_on);
        let state = match &job {
            _ if !is_on => badge(Tone::Quiet, "off"),
            None => badge(Tone::Quiet, "not run yet"),
            // These jobs fetch one site at a time and some sites are always down, so a failure is
            // only a warning.
            Some(job) if job.failed && job_name != JobName::Heartbeat => {
                badge(Tone::Warn, "last try failed")
            }
            Some(job) if job.failed => badge(Tone::Bad, "failing"),
            Some(_) => badge(Tone::Good, "fine"),
        };
        let (note, ran_at) = job.map_or((None, None), |job| (job.note, job.ran_at));
        let note = match job_name {
            JobName::Rosters => {
                let followed = format!("{} followed", counted(rosters, "wiki roster"));
                Some(note.map_or(followed.clone(), |note| format!("{followed}; {note}")))
            }
            _ => note,
        };
        add(name, state, note, wording::time(ran_at));
    }

    let mut refusal =
        services.dashboard.job(viewer, JobName::Webhook).await?.filter(|job| job.failed);
    for (name, is_on, (waiting, error)) in [
        ("Hub outbox", services.base.settings.hub.is_some(), overview.pings.clone()),
        ("Webhook outbox", !settings.alerts.webhook.is_empty(), overview.alerts.clone()),
    ] {
        if let Some(job) = refusal.take_if(|_| name == "Webhook outbox" && is_on && error.is_none())
        {
            let why = job.note.map(|why| format!(": {why}")).unwrap_or_default();
            add(
                name,
                badge(Tone::Bad, "refused"),
                Some(format!("The last alert was dropped{why}")),
                Cell::Blank,
            );
            continue;
        }
        let state = match error {
            _ if !is_on => badge(Tone::Quiet, "off"),
            Some(_) => badge(Tone::Bad, "retrying"),
            None => badge(Tone::Good, "fine"),
        };
        let why = error.filter(|error| !error.is_empty()).map(|error| format!(": {error}"));
        let note = format!("{} waiting{}", grouped(waiting), why.unwrap_or_default());
        add(name, state, is_on.then_some(note), Cell::Blank);
    }
    let space = overview.archive;
    let limit = settings.archive.total;
    let left_out = archive::left_out(space);
    let state = match &left_out {
        _ if space.bytes >= limit.as_u64() => badge(Tone::Bad, "full"),
        Some(_) => badge(Tone::Warn, "not all kept"),
        None => badge(Tone::Good, "fine"),
    };
    let left_out = left_out.unwrap_or("nothing".into());
    let note = format!("{} used. Left out: {left_out}.", archive::used(space, limit));
    add("Archive", state, Some(note), Cell::Blank);
    if let (waiting @ 1.., all) = overview.outdated_pages {
        let note = format!(
            "{} to go, of {}. Wikis that are down are not counted: their pages are fetched when they return.",
            grouped(waiting),
            grouped(all.max(waiting))
        );
        add(
            "Reading pages again after the upgrade",
            badge(Tone::Quiet, "under way"),
            Some(note),
            Cell::Blank,
        );
    }
    let table = Table::new("Housekeeping", &["Job", "State", "Note", "Last run"], "");
    Ok((table.with_rows(rows), failing))
}

/// Returns a row for each directory. They count as failing only if all fail, since any one is
/// enough.
async fn directories(
    services: &Services,
    viewer: Viewer,
) -> service::Result<(Vec<Vec<Cell>>, Vec<&'static str>)> {
    let mut jobs = Vec::new();
    for url in &services.base.crawling.directories {
        let job = services.dashboard.job(viewer, JobName::directory(url.as_str())).await?;
        jobs.push((
            policy::settings::directory_name(url, viewer.is_operator()),
            job.filter(|job| job.note.is_some()),
        ));
    }
    if jobs.is_empty() {
        let off = row("Directory", badge(Tone::Quiet, "off"), None, Cell::Blank);
        return Ok((vec![off], Vec::new()));
    }
    let all_fail = jobs.iter().all(|(_, job)| job.as_ref().is_some_and(|job| job.failed));
    let rows = jobs.into_iter().map(|(name, job)| {
        let state = match &job {
            None => badge(Tone::Quiet, "not run yet"),
            Some(job) if job.failed => {
                badge(if all_fail { Tone::Bad } else { Tone::Warn }, "failing")
            }
            Some(_) => badge(Tone::Good, "fine"),
        };
        let (note, ran_at) = job.map_or((None, None), |job| (job.note, job.ran_at));
        row(&format!("Directory at {name}"), state, note, wording::time(ran_at))
    });
    Ok((rows.collect(), all_fail.then_some("Directory").into_iter().collect()))
}

fn row(name: &str, state: Badge, note: Option<String>, last_run: Cell) -> Vec<Cell> {
    vec![Cell::Text(name.into()), Cell::Badge(state), Cell::text(note), last_run]
}

fn badge(tone: Tone, word: &str) -> Badge {
    Badge(tone, word.into())
}

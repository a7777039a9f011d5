//! The state of the crawler's chores and outboxes.

use app::operator::{
    table::{Cell, Table},
    widgets::{Badge, Tone, grouped},
};
use protocol::{SiteKind, text::counted};
use store::Chore;

use super::wording;
use crate::context::Context;

/// The table, and the names of its rows that are failing.
pub(super) async fn load(
    context: &Context,
    is_operator: bool,
) -> store::Result<(Table, Vec<&'static str>)> {
    let (store, settings) = (&context.store, &context.settings);
    let (mut rows, mut failing) = (Vec::new(), Vec::new());
    let mut add = |name: &'static str, badge: Badge, note: Option<String>, last: Cell| {
        failing.extend((badge.0 == Tone::Bad).then_some(name));
        rows.push(vec![Cell::Text(name.into()), Cell::Badge(badge), Cell::text(note), last]);
    };
    let badge = |tone, word: &str| Badge(tone, word.into());

    let has_instances = context.census().count(Some(SiteKind::Instance), None) > 0;
    let rosters = store.count_wiki_rosters().await? as usize;
    for (name, chore, is_on) in [
        ("Directory", Chore::Directory, settings.directory_url.is_some()),
        ("Peers of wikis", Chore::Peers, true),
        ("Active rosters", Chore::Rosters, true),
        ("Peers of instances", Chore::InstancePeers, has_instances && settings.instances.discover),
        ("Heartbeat", Chore::Heartbeat, !settings.alerts.heartbeat.is_empty()),
    ] {
        let job = store.job(chore).await?.filter(|_| is_on);
        let state = match &job {
            _ if !is_on => badge(Tone::Quiet, "off"),
            None => badge(Tone::Quiet, "not run yet"),
            // These ask one site at a time, and some are always down.
            Some(job) if job.failed && !matches!(chore, Chore::Directory | Chore::Heartbeat) => {
                badge(Tone::Warn, "last try failed")
            }
            Some(job) if job.failed => badge(Tone::Bad, "failing"),
            Some(_) => badge(Tone::Good, "fine"),
        };
        let (note, ran_at) = job.map_or((None, None), |job| (job.note, job.ran_at));
        let note = match chore {
            Chore::Rosters => {
                let followed = format!("{} followed", counted(rosters, "wiki roster"));
                Some(note.map_or(followed.clone(), |note| format!("{followed}; {note}")))
            }
            // The addresses of a heartbeat and of a webhook are secrets, and errors may quote them.
            Chore::Heartbeat if !is_operator => None,
            _ => note,
        };
        add(name, state, note, wording::time(ran_at));
    }

    for (name, is_on, (waiting, error)) in [
        ("Ping outbox", settings.rsscloud_url.is_some(), store.waiting_pings().await?),
        ("Webhook outbox", !settings.alerts.webhook.is_empty(), store.waiting_alerts().await?),
    ] {
        let state = match error {
            _ if !is_on => badge(Tone::Quiet, "off"),
            Some(_) => badge(Tone::Bad, "retrying"),
            None => badge(Tone::Good, "fine"),
        };
        let why = error.filter(|_| is_operator).map(|error| format!(": {error}"));
        let note = format!("{} waiting{}", grouped(waiting), why.unwrap_or_default());
        add(name, state, is_on.then_some(note), Cell::Blank);
    }
    let table = Table::new("Housekeeping", &["Chore", "State", "Note", "Last run"], "");
    Ok((table.with_rows(rows), failing))
}

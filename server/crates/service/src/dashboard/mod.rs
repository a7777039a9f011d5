//! The dashboard's data on how the crawl is doing, and the operator's controls.

mod controls;
mod farms;
mod site_events;
mod totals;

use std::{collections::HashSet, sync::Arc, time::Duration};

use parking_lot::Mutex;
use policy::{rules::visibility::Area, site::Site};
use protocol::{Host, IncidentKind, Pace, Timestamp};
use store::{Incident, Job, JobName, Remnant, Sample, Space};

use crate::{
    base::{Base, Error, Result, Viewer},
    river::Rivers,
    status::LONGEST_SILENCE,
};

pub use farms::Farm;
pub use site_events::{MOST_COUNTED, RecentEvents};
pub use totals::Totals;

/// The start and end of a period in which no crawler ran.
pub type Gap = (Timestamp, Timestamp);

/// The number of sites of each pace, in each of the interval bands in [`store::BANDS`].
pub type Spread = Vec<(i32, Pace, i64)>;

/// The current state of the crawl.
pub struct Overview {
    pub samples: Vec<Sample>,
    pub spread: Spread,
    /// How long each edit took to reach the river, shortest first.
    pub delays: Vec<Duration>,
    /// The open incidents, except those whose sites the operator has blocked.
    pub open_incidents: Vec<Incident>,
    /// The sites being fetched, each with whether it is a background fetch.
    pub fetching: Vec<(Host, bool)>,
    pub queue: Vec<Site>,
    pub database_bytes: i64,
    pub archive: Space,
    /// The wikis that have lately lost most of their pages, and still lack them.
    pub emptied: Vec<Host>,
    pub wiki_rosters: i64,
    /// How many pages stored by an older release still need fetching again, and how many did at
    /// first.
    pub outdated_pages: (i64, i64),
    /// How many hub notifications are waiting, and an error that one of them met. `alerts` is the
    /// same for alerts.
    pub pings: (i64, Option<String>),
    pub alerts: (i64, Option<String>),
}

pub struct Dashboard {
    base: Arc<Base>,
    rivers: Arc<Rivers>,
    /// The cached spread and when it was counted. It is cached because counting reads every site.
    spread: Mutex<(Timestamp, Spread)>,
}

impl Dashboard {
    pub(crate) fn new(base: Arc<Base>, rivers: Arc<Rivers>) -> Self {
        Self { base, rivers, spread: Mutex::default() }
    }

    /// Loads the dashboard's overview. `rows` limits the lists of queued sites and of sites being
    /// fetched.
    pub async fn overview(
        &self,
        viewer: Viewer,
        step: Duration,
        since: Timestamp,
        rows: usize,
    ) -> Result<Overview> {
        viewer.enter(Area::Dashboard)?;
        let store = &self.base.store;
        let mut fetching = store.fetching(self.base.now()).await?;
        let queue = store.queue(rows + fetching.len()).await?.into_iter();
        let waiting = queue.filter(|site| fetching.iter().all(|(host, _)| *host != site.host));
        let queue = waiting
            .filter_map(|site| viewer.audience.view(Area::Reading, site))
            .take(rows)
            .collect();
        fetching.truncate(rows);
        let outbox = |(waiting, error): (i64, Option<String>)| {
            (waiting, error.map(|error| redacted(viewer, error)))
        };
        let mut open_incidents = Vec::new();
        for incident in store.open_incidents().await? {
            if !self.has_only_blocked_sites(&incident).await? {
                open_incidents.push(incident);
            }
        }
        Ok(Overview {
            samples: store.samples(step, since).await?,
            spread: self.spread().await?,
            delays: store.delays(since).await?,
            open_incidents,
            fetching,
            queue,
            database_bytes: store.size_in_bytes().await?,
            archive: store.space(None).await?,
            emptied: store.emptied_wikis(self.base.now()).await?,
            wiki_rosters: store.count_wiki_rosters().await?,
            outdated_pages: store.outdated_pages().await?,
            pings: outbox(store.waiting_notifications().await?),
            alerts: outbox(store.waiting_alerts().await?),
        })
    }

    async fn spread(&self) -> Result<Spread> {
        let (now, (counted_at, spread)) = (self.base.now(), self.spread.lock().clone());
        if !spread.is_empty()
            && now.since(counted_at) < self.base.crawling.schedule.wikis.active / 2
        {
            return Ok(spread);
        }
        let spread = self.base.store.interval_spread().await?;
        *self.spread.lock() = (now, spread.clone());
        Ok(spread)
    }

    /// Returns whether an incident is open only because its sites are blocked, and so no longer
    /// checked.
    pub async fn has_only_blocked_sites(&self, incident: &Incident) -> Result<bool> {
        let is_open = incident.kind == IncidentKind::MassFailure && incident.ended_at.is_none();
        Ok(is_open
            && matches!(
                self.base.store.remnant(incident.id).await?,
                Remnant { failing: 0, blocked: 1.., .. }
            ))
    }

    /// Returns whether every site of a mass failure has been removed since.
    pub async fn has_only_removed_sites(&self, incident: &Incident) -> Result<bool> {
        Ok(incident.kind == IncidentKind::MassFailure
            && self.base.store.remnant(incident.id).await?.known == 0)
    }

    /// Returns those of `hosts` that are still sites.
    pub async fn known_among(&self, hosts: &[String]) -> Result<HashSet<String>> {
        let hosts = Vec::from_iter(hosts.iter().flat_map(|host| Host::parse(host)));
        Ok(self.base.store.ids_of_hosts(&hosts).await?.into_keys().collect())
    }

    pub async fn job(&self, viewer: Viewer, name: JobName) -> Result<Option<Job>> {
        viewer.enter(Area::Dashboard)?;
        // Only the operator sees these jobs' notes. The heartbeat's and the webhook's may quote a
        // secret URL, and the third may name an instance that has since opted out.
        let shows_note =
            !matches!(name, JobName::Heartbeat | JobName::Webhook | JobName::InstancePeers)
                || viewer.is_operator();
        let job = self.base.store.job(name).await?;
        Ok(job.map(|job| Job { note: job.note.filter(|_| shows_note), ..job }))
    }

    /// Returns the periods when no crawler ran, because it was paused, in an outage or switched
    /// off. A period that has not ended runs until now.
    pub async fn gaps(&self, since: Timestamp) -> Result<Vec<Gap>> {
        let store = &self.base.store;
        let now = self.base.now();
        let pauses = store.pauses(since).await?.into_iter();
        let off_since = store
            .crawler_last_seen()
            .await?
            .filter(|last_seen| now.since(*last_seen) > LONGEST_SILENCE);
        let pauses = pauses.map(|pause| (pause.started_at, pause.ended_at.unwrap_or(now)));
        Ok(pauses.chain(off_since.map(|since| (since, now))).collect())
    }

    /// Lists outages and mass failures, newest first. On the dashboard, manual pauses are listed
    /// too.
    pub async fn incidents(
        &self,
        viewer: Viewer,
        area: Area,
        before: Option<i64>,
        limit: u64,
    ) -> Result<Vec<Incident>> {
        viewer.enter(area)?;
        let store = &self.base.store;
        let with_pauses = [IncidentKind::Outage, IncidentKind::MassFailure, IncidentKind::Pause];
        Ok(match area {
            Area::Dashboard => store.incidents_of(&with_pauses, before, limit).await?,
            _ => store.incidents(before, limit).await?,
        })
    }

    /// Returns an incident, with up to `most_sites` of its affected sites.
    pub async fn incident(
        &self,
        viewer: Viewer,
        id: i64,
        most_sites: i64,
    ) -> Result<(Incident, Vec<String>)> {
        viewer.enter(Area::Dashboard)?;
        let incident = self.base.store.incident(id).await?.filter(Incident::is_reported);
        let incident =
            incident.ok_or_else(|| Error::not_found(format!("there is no incident {id}")))?;
        let unnamed = viewer.audience.unnamed(Area::Dashboard);
        Ok((incident, self.base.store.affected_sites(id, unnamed, most_sites).await?))
    }
}

/// Hides an error from visitors, because it may quote a webhook's URL, which is secret.
fn redacted(viewer: Viewer, error: String) -> String {
    if viewer.is_operator() { error } else { String::new() }
}

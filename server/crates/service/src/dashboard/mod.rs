//! How the crawl is doing, and the operator's hands on it.

mod controls;
mod farms;
mod site_events;
mod totals;

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use policy::{rules::visibility::Area, site::Site};
use protocol::{Host, IncidentKind, Pace, Timestamp};
use store::{Incident, Job, JobName, Sample, Space};

use crate::{
    base::{Base, Error, Result, Viewer},
    river::Rivers,
    status::LONGEST_SILENCE,
};

pub use farms::Farm;
pub use site_events::{MOST_COUNTED, RecentEvents};
pub use totals::Totals;

/// From when until when.
pub type Gap = (Timestamp, Timestamp);

/// How many sites there are of each pace, in each of [`store::BANDS`].
pub type Spread = Vec<(i32, Pace, i64)>;

/// The crawl as it stands.
pub struct Overview {
    pub samples: Vec<Sample>,
    pub spread: Spread,
    /// From edit to river, the shortest first.
    pub delays: Vec<Duration>,
    /// Without those whose sites the operator has blocked.
    pub open_incidents: Vec<Incident>,
    /// The sites being fetched, and whether in the background.
    pub fetching: Vec<(Host, bool)>,
    pub queue: Vec<Site>,
    pub database_bytes: i64,
    pub archive: Space,
    /// The wikis that have lately lost most of their pages, and still lack them.
    pub emptied: Vec<Host>,
    pub wiki_rosters: i64,
    /// How many pages of an older release wait to be read again, and how many there were.
    pub outdated_pages: (i64, i64),
    /// How many wait, and an error that one of them met.
    pub pings: (i64, Option<String>),
    pub alerts: (i64, Option<String>),
}

pub struct Dashboard {
    base: Arc<Base>,
    rivers: Arc<Rivers>,
    /// With when it was counted, which reads every site.
    spread: Mutex<(Timestamp, Spread)>,
}

impl Dashboard {
    pub(crate) fn new(base: Arc<Base>, rivers: Arc<Rivers>) -> Self {
        Self { base, rivers, spread: Mutex::default() }
    }

    /// `rows` is the length of each list.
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
            if !self.is_blocked_off(&incident).await? {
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

    /// Whether it is open only because nobody asks its sites any more.
    pub async fn is_blocked_off(&self, incident: &Incident) -> Result<bool> {
        let is_open = incident.kind == IncidentKind::MassFailure && incident.ended_at.is_none();
        Ok(is_open && matches!(self.base.store.still_failing(incident.id).await?, (0, 1..)))
    }

    pub async fn job(&self, viewer: Viewer, name: JobName) -> Result<Option<Job>> {
        viewer.enter(Area::Dashboard)?;
        // Two may quote a secret address, and the third name an instance that has since opted out.
        let is_told =
            !matches!(name, JobName::Heartbeat | JobName::Webhook | JobName::InstancePeers)
                || viewer.is_operator();
        let job = self.base.store.job(name).await?;
        Ok(job.map(|job| Job { note: job.note.filter(|_| is_told), ..job }))
    }

    /// When no crawler was at work: paused, in an outage or switched off, which it may still be.
    pub async fn gaps(&self, since: Timestamp) -> Result<Vec<Gap>> {
        let (store, now) = (&self.base.store, self.base.now());
        let pauses = store.pauses(since).await?.into_iter();
        let off_since = store
            .crawler_last_seen()
            .await?
            .filter(|last_seen| now.since(*last_seen) > LONGEST_SILENCE);
        let pauses = pauses.map(|pause| (pause.started_at, pause.ended_at.unwrap_or(now)));
        Ok(pauses.chain(off_since.map(|since| (since, now))).collect())
    }

    /// Outages and mass failures, the newest first, and on the dashboard pauses by hand too.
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

    /// With the first of the sites that failed in it.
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

/// The address of a webhook is a secret, and an error may quote it.
fn redacted(viewer: Viewer, error: String) -> String {
    if viewer.is_operator() { error } else { String::new() }
}

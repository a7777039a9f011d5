//! How the crawl is doing, and the operator's hands on it.

mod controls;
mod totals;

use std::{sync::Arc, time::Duration};

use policy::{rules::visibility::Place, site::Site};
use protocol::{Host, Timestamp};
use store::{Incident, Job, JobName, Sample};

use crate::{
    base::{Base, Error, Result, Viewer},
    status::LONGEST_SILENCE,
};

pub use totals::Totals;

/// From when until when.
pub type Gap = (Timestamp, Timestamp);

/// The crawl as it stands.
pub struct Overview {
    pub samples: Vec<Sample>,
    pub open_incidents: Vec<Incident>,
    /// The sites being fetched, and whether in the background.
    pub fetching: Vec<(Host, bool)>,
    pub queue: Vec<Site>,
    pub database_bytes: i64,
    pub wiki_rosters: i64,
    /// How many pages of an older release wait to be read again, and how many there were.
    pub outdated_pages: (i64, i64),
    /// How many wait, and an error that one of them met.
    pub pings: (i64, Option<String>),
    pub alerts: (i64, Option<String>),
}

pub struct Dashboard {
    base: Arc<Base>,
}

impl Dashboard {
    pub(crate) fn new(base: Arc<Base>) -> Self {
        Self { base }
    }

    /// No query here grows with the number of sites. `rows` is the length of each list.
    pub async fn overview(
        &self,
        viewer: Viewer,
        step: Duration,
        since: Timestamp,
        rows: usize,
    ) -> Result<Overview> {
        viewer.enter(Place::Dashboard)?;
        let store = &self.base.store;
        let mut fetching = store.fetching(self.base.now()).await?;
        let queue = store.queue(rows + fetching.len()).await?.into_iter();
        let waiting = queue.filter(|site| fetching.iter().all(|(host, _)| *host != site.host));
        let queue = waiting
            .filter_map(|site| viewer.audience.view(Place::Reading, site))
            .take(rows)
            .collect();
        fetching.truncate(rows);
        let outbox = |(waiting, error): (i64, Option<String>)| {
            (waiting, error.map(|error| redacted(viewer, error)))
        };
        Ok(Overview {
            samples: store.samples(step, since).await?,
            open_incidents: store.open_incidents().await?,
            fetching,
            queue,
            database_bytes: store.size_in_bytes().await?,
            wiki_rosters: store.count_wiki_rosters().await?,
            outdated_pages: store.outdated_pages().await?,
            pings: outbox(store.waiting_pings().await?),
            alerts: outbox(store.waiting_alerts().await?),
        })
    }

    pub async fn job(&self, viewer: Viewer, name: JobName) -> Result<Option<Job>> {
        viewer.enter(Place::Dashboard)?;
        // One may quote a secret address, and the other name an instance that has since opted out.
        let is_told =
            !matches!(name, JobName::Heartbeat | JobName::InstancePeers) || viewer.is_operator();
        let job = self.base.store.job(name).await?;
        Ok(job.map(|job| Job { note: job.note.filter(|_| is_told), ..job }))
    }

    /// When no crawler was at work: paused, in an outage or switched off, which it may still be.
    pub async fn gaps(&self, since: Timestamp) -> Result<Vec<Gap>> {
        let (store, now) = (&self.base.store, self.base.now());
        let pauses = store.pauses(since).await?.into_iter();
        let off_since =
            store.last_pulse().await?.filter(|pulse| now.since(*pulse) > LONGEST_SILENCE);
        let pauses = pauses.map(|pause| (pause.started_at, pause.ended_at.unwrap_or(now)));
        Ok(pauses.chain(off_since.map(|since| (since, now))).collect())
    }

    /// Outages and mass failures, the newest first.
    pub async fn incidents(
        &self,
        viewer: Viewer,
        place: Place,
        before: Option<i64>,
        limit: u64,
    ) -> Result<Vec<Incident>> {
        viewer.enter(place)?;
        Ok(self.base.store.incidents(before, limit).await?)
    }

    /// With the first of the sites that failed in it.
    pub async fn incident(
        &self,
        viewer: Viewer,
        id: i64,
        most_sites: i64,
    ) -> Result<(Incident, Vec<String>)> {
        viewer.enter(Place::Dashboard)?;
        let incident = self.base.store.incident(id).await?.filter(Incident::is_reported);
        let incident =
            incident.ok_or_else(|| Error::not_found(format!("there is no incident {id}")))?;
        let unnamed = viewer.audience.unnamed(Place::Dashboard);
        Ok((incident, self.base.store.casualties(id, unnamed, most_sites).await?))
    }
}

/// The address of a webhook is a secret, and an error may quote it.
fn redacted(viewer: Viewer, error: String) -> String {
    if viewer.is_operator() { error } else { String::new() }
}

//! The visits that one loop has under way. Each turn is one transaction that stores what came back
//! and leases what is due.

use std::{collections::HashMap, time::Duration};

use protocol::Timestamp;
use store::{Activity, Demand, Lane};
use tokio::{
    task::{Id, JoinError, JoinSet},
    time::{Instant, timeout_at},
};

use crate::{Crawler, Progress, visit::Report};

/// How many visits each lane may have under way. `None` is the reading of old pages.
const ROOM: [(Option<Lane>, usize); 5] = [
    (Some(Lane::ActiveWikis), 128),
    (Some(Lane::Wikis), 128),
    (Some(Lane::Instances), 96),
    (Some(Lane::Candidates), 16),
    (None, 32),
];

/// A turn costs a dozen statements however few reports it stores, so it waits this long for
/// half the visits to end.
const GATHER: Duration = Duration::from_millis(10);

pub(crate) struct Shift {
    crawler: Crawler,
    visits: JoinSet<store::Result<Report>>,
    site_of: HashMap<Id, i64>,
    /// Leased sites, until their reports are stored.
    in_hand: HashMap<i64, Option<Lane>>,
    reports: Vec<Report>,
    /// After a failed commit reports are stored singly, so that a bad one costs only itself.
    is_wary: bool,
    renewed_at: Timestamp,
    pub progress: Progress,
}

impl Shift {
    pub fn new(crawler: &Crawler) -> Self {
        Self {
            crawler: crawler.clone(),
            visits: JoinSet::new(),
            site_of: HashMap::new(),
            in_hand: HashMap::new(),
            reports: Vec::new(),
            is_wary: false,
            renewed_at: Timestamp::UNDATED,
            progress: Progress::default(),
        }
    }

    pub fn is_idle(&self) -> bool {
        self.in_hand.is_empty()
    }

    /// Returns when a visit has ended, or after `longest`.
    pub async fn wait(&mut self, longest: Duration) {
        if self.reports.is_empty() {
            tokio::select! {
                Some(ended) = self.visits.join_next_with_id() => self.collect(ended),
                () = tokio::time::sleep(longest) => {}
            }
        }
        let gathered_by = Instant::now() + GATHER;
        while self.reports.len() < self.visits.len()
            && let Ok(Some(ended)) = timeout_at(gathered_by, self.visits.join_next_with_id()).await
        {
            self.collect(ended);
        }
        while let Some(ended) = self.visits.try_join_next_with_id() {
            self.collect(ended);
        }
    }

    fn collect(&mut self, ended: Result<(Id, store::Result<Report>), JoinError>) {
        let site_id =
            self.site_of.remove(&ended.as_ref().map_or_else(JoinError::id, |(id, _)| *id));
        match ended {
            Ok((_, Ok(report))) => return self.reports.push(report),
            Ok((_, Err(error))) => tracing::debug!(%error, "a visit was dropped"),
            Err(error) => tracing::error!(%error, site_id, "a visit broke"),
        }
        // Its lease runs out, and the site is tried again.
        self.in_hand.retain(|id, _| Some(*id) != site_id);
    }

    pub async fn turn(&mut self, due_by: Timestamp) -> store::Result<()> {
        let kept = if self.is_wary { self.reports.len().saturating_sub(1) } else { 0 };
        let reports = self.reports.split_off(kept);
        let outcome = self.exchange(&reports, due_by).await;
        // With a full disk, say, no report is to blame, and a turn without them would prove nothing.
        let is_suspect = outcome.as_ref().is_err_and(|error| !error.is_passing());
        if outcome.is_ok() || is_suspect && self.is_wary {
            self.in_hand.retain(|id, _| reports.iter().all(|report| report.site.id != *id));
        } else {
            self.reports.extend(reports);
        }
        self.is_wary = (is_suspect || self.is_wary) && !self.reports.is_empty();
        let leased = outcome?;
        let origins: Vec<String> =
            leased.iter().map(|work| work.site.host.origin(work.site.scheme)).collect();
        self.crawler.client.0.robots.recall(origins).await;
        for work in leased {
            let (crawler, site_id) = (self.crawler.clone(), work.site.id);
            self.in_hand.insert(site_id, (!work.background).then(|| work.site.lane()));
            self.site_of
                .insert(self.visits.spawn(async move { crawler.visit(work).await }).id(), site_id);
        }
        Ok(())
    }

    async fn exchange(
        &mut self,
        reports: &[Report],
        due_by: Timestamp,
    ) -> store::Result<Vec<store::Work>> {
        let crawler = &self.crawler;
        let mut tx = crawler.store.write().await?;
        let (mut incidents, now) = (tx.open_incidents().await?, crawler.clock.now());
        let is_paused = crawler.note_pause(&incidents);
        let mut activity = Activity::default();
        if !reports.is_empty() {
            let held = tx
                .release(&crawler.owner, reports.iter().map(|report| report.site.id).collect())
                .await?;
            activity = crawler.commit(&mut tx, &held, reports, &mut incidents).await?;
            tx.record_activity(activity, now).await?;
            tx.save_robots(crawler.client.0.robots.take_unsaved()).await?;
        }
        let term = (3 * crawler.settings.crawl.timeout).max(Duration::from_secs(3));
        if now.since(self.renewed_at) > term / 3 && !self.in_hand.is_empty() {
            tx.renew(&crawler.owner, self.in_hand.keys().copied().collect(), now + term).await?;
            self.renewed_at = now;
        }
        let is_done = |id: &i64| reports.iter().any(|report| report.site.id == *id);
        let busy: Vec<Option<Lane>> =
            self.in_hand.iter().filter(|(id, _)| !is_done(id)).map(|(_, lane)| *lane).collect();
        let room = ROOM.map(|(lane, most)| {
            (lane, most.saturating_sub(busy.iter().filter(|taken| **taken == lane).count()))
        });
        let demand = Demand {
            owner: &crawler.owner,
            now,
            due_by,
            expires_at: now + term,
            per_domain: crawler.settings.crawl.per_domain,
            checks: room.iter().filter_map(|(lane, room)| Some(((*lane)?, *room))).collect(),
            background: room.iter().find(|(lane, _)| lane.is_none()).map_or(0, |(_, room)| *room),
        };
        let mut work = if is_paused { Vec::new() } else { tx.lease(&demand).await? };
        // A lease that was cleared or ran out can come back to us while its visit is still under way.
        work.retain(|work| is_done(&work.site.id) || !self.in_hand.contains_key(&work.site.id));
        tx.commit().await?;
        self.progress.pages_read +=
            reports.iter().map(|report| report.pages.readings.len() as u64).sum::<u64>();
        self.progress.sites_checked += activity.checks as u64;
        self.progress.sites_failed += activity.errors as u64;
        Ok(work)
    }
}

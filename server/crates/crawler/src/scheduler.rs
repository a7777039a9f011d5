//! The visits that one loop has under way. Each turn is one transaction that stores what came back
//! and leases what is due.

use std::{collections::HashMap, time::Duration};

use fetch::Slot;
use policy::schedule::slots::{Lane, stalled_after};
use protocol::Timestamp;
use store::{Activity, Demand, Leased, Work};
use tokio::{
    sync::watch,
    task::{Id, JoinError, JoinSet},
    time::{Instant, timeout_at},
};

use crate::{parts::Crawler, visit::report::Report};

/// How many visits each lane may have under way. `None` stands for fetches of old pages.
const ROOM: [(Option<Lane>, usize); 8] = [
    (Some(Lane::Awaited), 32),
    (Some(Lane::ActiveWikis), 128),
    (Some(Lane::Wikis), 128),
    (Some(Lane::New), 128),
    (Some(Lane::Failing), 64),
    (Some(Lane::Instances), 96),
    (Some(Lane::Candidates), 16),
    (None, 32),
];

/// A turn costs a dozen statements however few reports it stores, so it waits this long for
/// half the visits to end.
const GATHER: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    pub sites_checked: u64,
    pub sites_failed: u64,
    pub pages_read: u64,
}

/// A leased site, until its report is stored.
struct InHand {
    lane: Option<Lane>,
    domain: String,
    /// Tells the visit that a more urgent check wants its slot.
    is_needed: watch::Sender<bool>,
}

pub struct Scheduler {
    crawler: Crawler,
    visits: JoinSet<store::Result<Report>>,
    site_of: HashMap<Id, i64>,
    in_hand: HashMap<i64, InHand>,
    reports: Vec<Report>,
    /// Whether a commit has failed. Reports are then stored one at a time, so that only a bad one
    /// is lost.
    stores_singly: bool,
    /// What a visit found wrong with the database.
    damage: Option<store::Error>,
    renewed_at: Timestamp,
    pub(crate) progress: Progress,
}

impl Scheduler {
    pub fn new(crawler: &Crawler) -> Self {
        Self {
            crawler: crawler.clone(),
            visits: JoinSet::new(),
            site_of: HashMap::new(),
            in_hand: HashMap::new(),
            reports: Vec::new(),
            stores_singly: false,
            damage: None,
            renewed_at: Timestamp::UNDATED,
            progress: Progress::default(),
        }
    }

    /// Runs one turn without waiting for any visit, for a simulation that moves the clock between
    /// turns.
    pub async fn step(&mut self) -> store::Result<()> {
        self.collect_ended();
        self.turn(Timestamp::NEVER).await
    }

    /// The domain of each visit that has not ended.
    pub fn under_way(&mut self) -> Vec<&str> {
        self.collect_ended();
        self.site_of.values().filter_map(|id| Some(self.in_hand.get(id)?.domain.as_str())).collect()
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.in_hand.is_empty()
    }

    /// Returns when a visit has ended, or after `longest`.
    pub(crate) async fn wait(&mut self, longest: Duration) {
        let began = Instant::now();
        if self.reports.is_empty() {
            tokio::select! {
                Some(ended) = self.visits.join_next_with_id() => self.collect(ended),
                () = tokio::time::sleep(longest) => {}
            }
        }
        let gathered_by = Instant::now() + GATHER;
        // Nobody waits for old pages, and a larger commit writes less for each, so their reports
        // are gathered for longer. The wait stays short enough to keep up `background_rate`.
        let pace = Duration::try_from_secs_f64(0.5 / self.crawler.settings.crawl.background_rate);
        let patient_until = gathered_by.max(began + pace.map_or(longest, |pace| pace.min(longest)));
        let deadline = |reports: &[Report]| match reports.iter().all(Report::can_wait) {
            true => patient_until,
            false => gathered_by,
        };
        while self.reports.len() < self.visits.len()
            && let Ok(Some(ended)) =
                timeout_at(deadline(&self.reports), self.visits.join_next_with_id()).await
        {
            self.collect(ended);
        }
        self.collect_ended();
    }

    fn collect_ended(&mut self) {
        while let Some(ended) = self.visits.try_join_next_with_id() {
            self.collect(ended);
        }
    }

    fn collect(&mut self, ended: Result<(Id, store::Result<Report>), JoinError>) {
        let site_id =
            self.site_of.remove(&ended.as_ref().map_or_else(JoinError::id, |(id, _)| *id));
        match ended {
            Ok((_, Ok(report))) => return self.reports.push(report),
            Ok((_, Err(error))) if error.is_temporary() => {
                tracing::debug!(%error, "a visit was dropped")
            }
            Ok((_, Err(error @ store::Error::Damaged(_)))) => self.damage = Some(error),
            Ok((_, Err(error))) => tracing::error!(%error, site_id, "a visit was dropped"),
            Err(error) => tracing::error!(%error, site_id, "a visit’s task crashed"),
        }
        // Its lease runs out, and the site is tried again.
        self.in_hand.retain(|id, _| Some(*id) != site_id);
    }

    pub(crate) async fn turn(&mut self, due_by: Timestamp) -> store::Result<()> {
        if let Some(damage) = self.damage.take() {
            return Err(damage);
        }
        let kept = if self.stores_singly { self.reports.len().saturating_sub(1) } else { 0 };
        let reports = self.reports.split_off(kept);
        let outcome = self.exchange(&reports, due_by).await;
        // A transient error, such as a full disk, is no report's fault, so the reports are kept for
        // a retry.
        let is_suspect = outcome.as_ref().is_err_and(|error| !error.is_temporary());
        if outcome.is_ok() || is_suspect && self.stores_singly {
            self.in_hand.retain(|id, _| reports.iter().all(|report| report.site.id != *id));
        } else {
            self.reports.extend(reports);
        }
        self.stores_singly = (is_suspect || self.stores_singly) && !self.reports.is_empty();
        let Leased { work, pressed } = outcome?;
        for visit in self.in_hand.values() {
            // Visits in these lanes are never cancelled. They have failed or been cancelled before,
            // or a visitor is waiting, and they hold only their lane's share of the slots.
            let may_give_way = !matches!(visit.lane, Some(Lane::Failing | Lane::Awaited));
            let is_needed = may_give_way && pressed.contains(&visit.domain);
            visit.is_needed.send_if_modified(|was| std::mem::replace(was, is_needed) != is_needed);
        }
        let origins = work.iter().map(|work| work.site.host.origin(work.site.scheme)).collect();
        self.crawler.client.robots().recall(origins).await;
        work.into_iter().for_each(|work| self.begin(work));
        Ok(())
    }

    fn begin(&mut self, work: Work) {
        let crawler = self.crawler.clone();
        let site = &work.site;
        let (is_needed, listener) = watch::channel(false);
        let stalled_after =
            stalled_after(crawler.settings.crawl.timeout, site.health.response_time());
        let site_id = site.id;
        let lane = (!work.background).then(|| site.lane());
        self.in_hand.insert(site_id, InHand { lane, domain: site.domain.clone(), is_needed });
        let slot = Slot { host: site.host.clone(), stalled_after, is_needed: listener };
        let visit = self.visits.spawn(slot.hold(async move { crawler.visit(work).await }));
        self.site_of.insert(visit.id(), site_id);
    }

    async fn exchange(&mut self, reports: &[Report], due_by: Timestamp) -> store::Result<Leased> {
        let crawler = &self.crawler;
        let mut tx = crawler.store.write().await?;
        let mut incidents = tx.open_incidents().await?;
        let now = crawler.clock.now();
        let is_paused = crawler.note_pause(&incidents);
        let mut activity = Activity::default();
        if !reports.is_empty() {
            let held = tx
                .release(&crawler.owner, reports.iter().map(|report| report.site.id).collect())
                .await?;
            activity = crawler.commit(&mut tx, &held, reports, &mut incidents).await?;
            tx.record_activity(activity, now).await?;
            tx.save_robots(crawler.client.robots().take_unsaved()).await?;
        }
        let term = (3 * crawler.settings.crawl.timeout).max(Duration::from_secs(3));
        let is_fresh = (self.renewed_at..=self.renewed_at + term / 3).contains(&now);
        if !is_fresh && !self.in_hand.is_empty() {
            tx.renew(&crawler.owner, self.in_hand.keys().copied().collect(), now + term).await?;
            self.renewed_at = now;
        }
        let is_done = |id: &i64| reports.iter().any(|report| report.site.id == *id);
        let busy: Vec<Option<Lane>> = self
            .in_hand
            .iter()
            .filter(|(id, _)| !is_done(id))
            .map(|(_, visit)| visit.lane)
            .collect();
        let room = ROOM.map(|(lane, most)| {
            (lane, most.saturating_sub(busy.iter().filter(|taken| **taken == lane).count()))
        });
        let demand = Demand {
            owner: &crawler.owner,
            now,
            due_by,
            expires_at: now + term,
            per_domain: crawler.settings.crawl.per_domain,
            wikis: &crawler.settings.schedule.wikis,
            checks: room.iter().filter_map(|(lane, room)| Some(((*lane)?, *room))).collect(),
            background: room.iter().find(|(lane, _)| lane.is_none()).map_or(0, |(_, room)| *room),
        };
        let mut leased = if is_paused { Leased::default() } else { tx.lease(&demand).await? };
        // A lease that was cleared or ran out can come back to us while its visit is still under way.
        leased
            .work
            .retain(|work| is_done(&work.site.id) || !self.in_hand.contains_key(&work.site.id));
        tx.commit().await?;
        crawler.note_setbacks(reports).await;
        self.progress.pages_read +=
            reports.iter().map(|report| report.pages.fetches.len() as u64).sum::<u64>();
        self.progress.sites_checked += activity.checks as u64;
        self.progress.sites_failed += activity.errors as u64;
        Ok(leased)
    }
}

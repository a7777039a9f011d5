//! The loop. Each turn is one transaction that stores what came back and leases what is due.

use std::{
    collections::HashMap,
    ops::Deref,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use parking_lot::Mutex;
use policy::guard::Guard;
use protocol::Timestamp;
use store::{Activity, Census, Chore, Demand, Incident, Lane, Store};
use tokio::task::{Id, JoinError, JoinSet};
use tokio_util::sync::CancellationToken;

use crate::{Client, Clock, Settings, chores::Duty, visit::Report};

/// How many visits each lane may have under way. `None` is the reading of old pages.
const ROOM: [(Option<Lane>, usize); 5] = [
    (Some(Lane::ActiveWikis), 128),
    (Some(Lane::Wikis), 128),
    (Some(Lane::Instances), 96),
    (Some(Lane::Candidates), 16),
    (None, 32),
];

#[derive(Clone)]
pub struct Crawler(Arc<Parts>);

pub struct Parts {
    pub(crate) store: Store,
    pub(crate) client: Client,
    pub(crate) settings: Settings,
    pub(crate) clock: Clock,
    pub(crate) guard: Mutex<Guard>,
    pub(crate) census: Mutex<Census>,
    pub(crate) counted_at: Mutex<Option<Timestamp>>,
    pub(crate) is_paused: AtomicBool,
    trouble: Mutex<Option<String>>,
    /// Names this process in its leases.
    owner: String,
}

impl Deref for Crawler {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.0
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    pub sites_checked: u64,
    pub sites_failed: u64,
    pub pages_read: u64,
}

impl Crawler {
    pub fn new(store: Store, client: Client, settings: Settings, clock: Clock) -> Self {
        Self(Arc::new(Parts {
            guard: Mutex::new(Guard::new(settings.outage.clone())),
            store,
            client,
            settings,
            clock,
            census: Mutex::default(),
            counted_at: Mutex::default(),
            is_paused: AtomicBool::new(false),
            trouble: Mutex::default(),
            owner: format!("{}-{:08x}", std::process::id(), rand::random::<u32>()),
        }))
    }

    /// Why the crawl stands still, while the database cannot be written.
    pub fn trouble(&self) -> Option<String> {
        self.trouble.lock().clone()
    }

    /// Crawls until `stop`. It outlives any trouble with the database.
    pub async fn run(&self, stop: CancellationToken) {
        let mut shift = Shift::new(self);
        stop.run_until_cancelled(async {
            let _enlisted = loop {
                match self.start().await {
                    Ok(enlisted) => break enlisted,
                    Err(error) => self.suffer(&error).await,
                }
            };
            let mut duties = JoinSet::new();
            for duty in Duty::ALL {
                duties.spawn(self.clone().keep_doing(duty));
            }
            loop {
                match shift.turn(Timestamp::NEVER).await {
                    Ok(()) if self.trouble.lock().take().is_some() => {
                        tracing::warn!("the database works again: the crawl goes on")
                    }
                    Ok(()) => {}
                    Err(error) => self.suffer(&error).await,
                }
                shift.wait(self.settings.schedule.wikis.tick()).await;
            }
        })
        .await;
        // What was under way is still due, so it only needs to be let go.
        drop(shift);
        let release = async {
            let tx = self.store.write().await?;
            tx.release_all(&self.owner).await?;
            tx.commit().await
        };
        if !matches!(tokio::time::timeout(Duration::from_secs(2), release).await, Ok(Ok(()))) {
            tracing::debug!("the leases could not be released, and will run out");
        }
    }

    async fn start(&self) -> store::Result<Option<std::fs::File>> {
        let (enlisted, now) = (self.store.enlist_crawler().await?, self.clock.now());
        let stopped_for = self
            .store
            .job(Chore::Pulse)
            .await?
            .and_then(|pulse| pulse.ran_at)
            .map(|ran_at| now.since(ran_at));
        if let Some(stopped_for) =
            stopped_for.filter(|stopped_for| *stopped_for > 3 * self.settings.pulse())
        {
            let tx = self.store.write().await?;
            tx.spread_overdue(
                now,
                stopped_for.min(self.settings.schedule.wikis.slowest).as_millis() as i64,
            )
            .await?;
            tx.commit().await?;
        }
        self.store
            .report_chore(Chore::SelfCheck, Ok("none since the start".into()), Some(now))
            .await?;
        self.note_pause(&self.store.open_incidents().await?);
        Ok(enlisted)
    }

    async fn suffer(&self, error: &store::Error) {
        let message = error.to_string();
        if self.trouble.lock().replace(message.clone()).is_none() {
            tracing::warn!("the crawl is paused: {message}. It resumes by itself");
        }
        tokio::time::sleep(4 * self.settings.schedule.wikis.tick()).await;
    }

    pub(crate) fn note_pause(&self, open: &[Incident]) -> bool {
        let is_paused = open.iter().any(Incident::pauses_the_crawl);
        self.is_paused.store(is_paused, Ordering::Relaxed);
        is_paused
    }

    /// Does every chore, check and reading that is due at the clock's time.
    pub async fn run_until_idle(&self) -> store::Result<()> {
        self.work_off(&mut Shift::new(self), self.clock.now(), &Duty::ALL, &mut |_| {}).await
    }

    /// Checks every site now and reads every unread page, unless the crawl is or gets paused.
    pub async fn crawl_once(
        &self,
        mut show: impl FnMut(Progress) + Send,
    ) -> store::Result<Progress> {
        let (_enlisted, started_at) = (self.start().await?, self.clock.now());
        let tx = self.store.write().await?;
        tx.make_all_due(started_at).await?;
        tx.commit().await?;
        let mut shift = Shift::new(self);
        let duties = [Duty::Guard, Duty::Directory, Duty::Rosters, Duty::Upkeep, Duty::Alerts];
        loop {
            self.work_off(&mut shift, started_at, &duties, &mut show).await?;
            // What is left waits for its domain's pace, or is in another crawler's hands.
            if self.is_paused.load(Ordering::Relaxed)
                || !self.store.has_due_work(self.clock.now(), started_at).await?
            {
                return Ok(shift.progress);
            }
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    }

    async fn work_off(
        &self,
        shift: &mut Shift,
        due_by: Timestamp,
        duties: &[Duty],
        show: &mut (dyn FnMut(Progress) + Send),
    ) -> store::Result<()> {
        let mut is_first_round = true;
        loop {
            self.note_pause(&self.store.open_incidents().await?);
            for duty in duties {
                self.do_duty(*duty).await?;
            }
            shift.turn(due_by).await?;
            if shift.in_hand.is_empty() && !std::mem::take(&mut is_first_round) {
                return Ok(());
            }
            while !shift.in_hand.is_empty() {
                shift.wait(self.settings.schedule.wikis.tick()).await;
                shift.turn(due_by).await?;
                show(shift.progress);
                self.do_duty(Duty::Guard).await?;
            }
        }
    }
}

/// The visits that one loop has under way.
struct Shift {
    crawler: Crawler,
    visits: JoinSet<store::Result<Report>>,
    site_of: HashMap<Id, i64>,
    /// Leased sites, until their reports are stored.
    in_hand: HashMap<i64, Option<Lane>>,
    reports: Vec<Report>,
    /// After a failed commit reports are stored singly, so that a bad one costs only itself.
    is_wary: bool,
    renewed_at: Timestamp,
    progress: Progress,
}

impl Shift {
    fn new(crawler: &Crawler) -> Self {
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

    /// Returns when a visit has ended, or after `longest`.
    async fn wait(&mut self, longest: Duration) {
        if self.reports.is_empty() {
            tokio::select! {
                Some(ended) = self.visits.join_next_with_id() => self.collect(ended),
                () = tokio::time::sleep(longest) => {}
            }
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

    async fn turn(&mut self, due_by: Timestamp) -> store::Result<()> {
        let kept = if self.is_wary { self.reports.len().saturating_sub(1) } else { 0 };
        let reports = self.reports.split_off(kept);
        let outcome = self.exchange(&reports, due_by).await;
        if outcome.is_err() && !self.is_wary {
            self.reports = reports;
        } else {
            self.in_hand.retain(|id, _| reports.iter().all(|report| report.site.id != *id));
        }
        self.is_wary = (outcome.is_err() || self.is_wary) && !self.reports.is_empty();
        for work in outcome? {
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
            for report in reports {
                if let Some(site) = held.iter().find(|site| site.id == report.site.id) {
                    activity += crawler.commit(&mut tx, site, report, &mut incidents).await?;
                    self.progress.pages_read += report.pages.readings.len() as u64;
                }
            }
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
        self.progress.sites_checked += activity.checks as u64;
        self.progress.sites_failed += activity.errors as u64;
        Ok(work)
    }
}

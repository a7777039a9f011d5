//! The crawl loop, which runs forever, until nothing is due, or once over every site.

use std::{sync::atomic::Ordering, time::Duration};

use protocol::Timestamp;
use store::JobName;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use crate::{
    jobs::{running::Job, timekeeping::TimeOff},
    parts::Crawler,
    scheduler::{Progress, Scheduler},
};

impl Crawler {
    /// Crawls until `stop` is cancelled. Database errors pause the crawl but never end it.
    pub async fn run(&self, stop: CancellationToken) {
        let mut scheduler = Scheduler::new(self);
        stop.run_until_cancelled(async {
            let _enlisted = loop {
                match self.start(TimeOff::Reported).await {
                    Ok(enlisted) => break enlisted,
                    Err(error) => self.handle_error(&error).await,
                }
            };
            let mut jobs = JoinSet::new();
            for job in Job::all(TimeOff::Reported) {
                jobs.spawn(self.clone().keep_doing(job));
            }
            loop {
                match scheduler.turn(Timestamp::NEVER).await {
                    Ok(()) if self.client.troubles().set_stoppage(None) => {
                        tracing::warn!("the database works again: the crawl goes on")
                    }
                    Ok(()) => {}
                    Err(error) => self.handle_error(&error).await,
                }
                scheduler.wait(self.settings.schedule.wikis.tick()).await;
            }
        })
        .await;
        // Unfinished visits are still due, so only their leases need to be released.
        drop(scheduler);
        let release = async {
            let tx = self.store.write().await?;
            tx.release_all(&self.owner).await?;
            tx.commit().await
        };
        if !matches!(tokio::time::timeout(Duration::from_secs(2), release).await, Ok(Ok(()))) {
            tracing::debug!("the leases could not be released, and will run out");
        }
    }

    async fn start(&self, time_off: TimeOff) -> store::Result<Option<std::fs::File>> {
        let enlisted = self.store.enlist_crawler().await?;
        let now = self.clock.now();
        self.keep_time(time_off).await?;
        self.store.return_future_items(self.settings.river.merge_edits_within, now).await?;
        self.store.use_limits(self.settings.archive, now).await?;
        *self.slowed.lock() = self.store.slowed_farms().await?;
        self.store
            .report_job(JobName::SelfCheck, Ok("none since the start".into()), Some(now))
            .await?;
        self.note_pause(&self.store.open_incidents().await?);
        Ok(enlisted)
    }

    async fn handle_error(&self, error: &store::Error) {
        let message = error.to_string();
        if !self.note_damage(error).await
            && !self.client.troubles().set_stoppage(Some(message.clone()))
        {
            tracing::warn!("the crawl is paused: {message}. It resumes by itself");
        }
        tokio::time::sleep(4 * self.settings.schedule.wikis.tick()).await;
    }

    /// Runs every job, check and page fetch that is due at the clock's time.
    pub async fn run_until_idle(&self) -> store::Result<()> {
        let jobs = Job::all(TimeOff::Ignored);
        self.run_due_work(&mut Scheduler::new(self), self.clock.now(), &jobs, &mut |_| {}).await
    }

    /// Runs one round of the jobs that watch the sites' health. Use it with [`Scheduler::step`].
    pub async fn keep_watch(&self) -> store::Result<()> {
        for job in [Job::Time(TimeOff::Ignored), Job::Upkeep, Job::Guard, Job::Farms] {
            self.do_job(job).await?;
        }
        Ok(())
    }

    /// Checks every site now and fetches every unfetched page and picture, unless the crawl is or gets paused.
    pub async fn crawl_once(
        &self,
        mut show: impl FnMut(Progress) + Send,
    ) -> store::Result<Progress> {
        let _enlisted = self.start(TimeOff::Expected).await?;
        let started_at = self.clock.now();
        let tx = self.store.write().await?;
        tx.make_all_due(started_at).await?;
        tx.commit().await?;
        let mut scheduler = Scheduler::new(self);
        let jobs = [
            Job::Guard,
            Job::Farms,
            Job::Directory,
            Job::Rosters,
            Job::Pictures,
            Job::Upkeep,
            Job::Alerts,
        ];
        loop {
            self.run_due_work(&mut scheduler, started_at, &jobs, &mut show).await?;
            // Any remaining work is waiting for its domain's rate limit, or is leased by another
            // crawler.
            if self.is_paused.load(Ordering::Relaxed)
                || !self.store.has_due_work(self.clock.now(), started_at).await?
            {
                return Ok(scheduler.progress);
            }
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    }

    async fn run_due_work(
        &self,
        scheduler: &mut Scheduler,
        due_by: Timestamp,
        jobs: &[Job],
        show: &mut (dyn FnMut(Progress) + Send),
    ) -> store::Result<()> {
        let mut is_first_round = true;
        loop {
            self.note_pause(&self.store.open_incidents().await?);
            for job in jobs {
                self.do_job(*job).await?;
            }
            scheduler.turn(due_by).await?;
            if scheduler.is_idle() && !std::mem::take(&mut is_first_round) {
                return Ok(());
            }
            while !scheduler.is_idle() {
                scheduler.wait(self.settings.schedule.wikis.tick()).await;
                scheduler.turn(due_by).await?;
                show(scheduler.progress);
                self.do_job(Job::Guard).await?;
                self.keep_time(TimeOff::Ignored).await?;
            }
        }
    }
}

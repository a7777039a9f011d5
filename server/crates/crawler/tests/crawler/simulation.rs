//! Minutes of crawling in which answers take time and timeouts run, on a clock that the test moves.

use std::{
    collections::HashMap,
    sync::mpsc,
    time::{Duration, Instant},
};

use crawler::Scheduler;
use policy::settings::Crawl;
use protocol::Host;
use sandbox::Request;
use tokio::task::JoinHandle;

use crate::story::*;

/// The crawl loop's own tick, at the default settings.
const STEP: Duration = Duration::from_millis(250);

pub struct Simulation<'a> {
    story: &'a Story,
    scheduler: Scheduler,
    /// A self-check waits for answers, so it runs beside the turns.
    watch: Option<JoinHandle<()>>,
    pub requests: Vec<Request>,
    /// While a blocking task runs, tokio does not skip ahead in time when it waits for the database.
    _holds_time_still: mpsc::Sender<()>,
}

impl<'a> Simulation<'a> {
    pub fn of(story: &'a Story) -> Self {
        let (sender, until_dropped) = mpsc::channel();
        tokio::task::spawn_blocking(move || until_dropped.recv());
        tokio::time::pause();
        story.sandbox.take_requests();
        Self {
            story,
            scheduler: Scheduler::new(&story.crawler),
            watch: None,
            requests: Vec::new(),
            _holds_time_still: sender,
        }
    }

    pub async fn pass(&mut self, span: Duration) {
        self.until(span, async || false).await;
    }

    /// Returns whether it came to be within `longest`. It looks once a simulated second.
    pub async fn until(&mut self, longest: Duration, done: impl AsyncFn() -> bool) -> bool {
        for step in 1..=longest.as_millis() / STEP.as_millis() {
            self.story.clock.advance(STEP);
            tokio::time::advance(STEP).await;
            self.keep_watch().await;
            // What answers at once takes no time, so a slot can be used several times in a step.
            for _ in 0..4 {
                self.settle().await;
                self.scheduler.step().await.unwrap();
                if !self.settle().await {
                    break;
                }
            }
            self.requests.extend(self.story.sandbox.take_requests());
            if step % 4 == 0 && done().await {
                return true;
            }
        }
        false
    }

    async fn keep_watch(&mut self) {
        if let Some(ended) = self.watch.take_if(|watch| watch.is_finished()) {
            ended.await.unwrap();
        }
        let crawler = self.story.crawler.clone();
        self.watch.get_or_insert_with(|| {
            tokio::spawn(async move { crawler.keep_watch().await.unwrap() })
        });
    }

    /// Until every visit has ended, or waits for the sandbox. Returns whether any ended.
    async fn settle(&mut self) -> bool {
        let (started, at_first) = (Instant::now(), self.scheduler.under_way().len());
        for round in 0.. {
            tokio::task::yield_now().await;
            let mut visits = HashMap::<&str, usize>::new();
            self.scheduler
                .under_way()
                .into_iter()
                .for_each(|domain| *visits.entry(domain).or_default() += 1);
            let open = self.story.sandbox.open_requests();
            let waits = |(domain, count): (&&str, &usize)| open.get(*domain) >= Some(count);
            let is_watching = self.watch.as_ref().is_some_and(|watch| !watch.is_finished());
            let watch_waits = async || {
                // A probe that waits for a slot of a full farm does not show in the sandbox.
                let is_full = open.values().any(|open| *open >= Crawl::default().per_domain);
                open.values().sum::<usize>() > visits.values().sum()
                    || is_full && self.story.database.count("reservations").await > 0
            };
            if round > 3 && visits.iter().all(waits) && (!is_watching || watch_waits().await) {
                return visits.values().sum::<usize>() < at_first;
            }
            assert!(started.elapsed() < MINUTE, "{visits:?} neither end nor wait");
        }
        false
    }

    /// The longest that a wiki went without a check, from its first in the simulation until now.
    pub fn longest_gap(&self, wiki: &Host) -> Duration {
        let checks =
            self.requests.iter().filter(|request| request.host == *wiki && request.path == SITEMAP);
        let times: Vec<_> =
            checks.map(|check| check.at).chain([tokio::time::Instant::now()]).collect();
        times.windows(2).map(|pair| pair[1] - pair[0]).max().unwrap_or(Duration::MAX)
    }

    pub fn most_at_once(&self) -> usize {
        self.requests.iter().map(|request| request.at_once).max().unwrap_or(0)
    }
}

impl Drop for Simulation<'_> {
    fn drop(&mut self) {
        tokio::time::resume();
    }
}

//! A federation of the real shape, crawled from empty at the default settings, while part of its
//! biggest farm hangs, all of it falls, and it returns.

use std::{
    collections::{HashMap, HashSet},
    path::Path,
    time::Duration,
};

use anyhow::{Result, ensure};
use policy::{schedule::Schedule, settings::MINUTE};
use protocol::{Host, SiteState, Timestamp};
use sandbox::{Behaviour, Lopsided, Sandbox, Shape};
use store::Store;
use tokio::time::Instant;

use crate::{crawling::SITEMAP, install::Install, report};

/// Three in five of the big farm's wikis hang at first, its active ones among them.
fn hangs_first(index: usize) -> bool {
    index % 5 < 3
}

/// What the sandbox and the database show, gathered once a second.
struct Watch<'a> {
    sandbox: &'a Sandbox,
    store: &'a Store,
    federation: &'a Lopsided,
    /// The active wikis that are healthy, and the last check of each.
    checked_at: HashMap<Host, Option<Instant>>,
    longest_gap: Duration,
    most_at_once: usize,
    /// Wikis of other domains whose interval was longer than the one that their own history gives.
    stretched: HashSet<Host>,
}

impl Watch<'_> {
    /// Keeps watching until `done` holds, and returns how long that took.
    async fn until(
        &mut self,
        what: &str,
        most: Duration,
        done: impl AsyncFn() -> Result<bool>,
    ) -> Result<Duration> {
        let started = Instant::now();
        while !done().await? {
            ensure!(started.elapsed() < most, "waited {most:?} for {what}");
            tokio::time::sleep(Duration::from_secs(1)).await;
            self.read_requests();
            self.compare_intervals().await?;
        }
        Ok(started.elapsed())
    }

    async fn pass(&mut self, span: Duration) -> Result<()> {
        let end = Instant::now() + span;
        self.until("time to pass", 2 * span, async || Ok(Instant::now() >= end)).await.map(drop)
    }

    fn read_requests(&mut self) {
        let now = Instant::now();
        for request in self.sandbox.take_requests() {
            self.most_at_once = self.most_at_once.max(request.at_once);
            if let Some(last) =
                self.checked_at.get_mut(&request.host).filter(|_| request.path == SITEMAP)
            {
                let gap = last.replace(request.at).map(|last| request.at - last);
                self.longest_gap = self.longest_gap.max(gap.unwrap_or_default());
            }
        }
        // A check that never comes counts too.
        let waits = self.checked_at.values().flatten().map(|last| now - *last);
        self.longest_gap = waits.fold(self.longest_gap, Duration::max);
    }

    async fn compare_intervals(&mut self) -> Result<()> {
        let Lopsided { living, big_farm, .. } = self.federation;
        let others: Vec<Host> =
            living.iter().filter(|host| host.domain() != big_farm).cloned().collect();
        for site in self.store.sites_in_order(&others).await? {
            let Some(checked_at) =
                site.health.checked_at.filter(|_| site.health.state == SiteState::Up)
            else {
                continue;
            };
            let own = Schedule::default().interval(&site.inputs(), checked_at).length;
            // Edits on its own farm may rightly have shortened it.
            if site.schedule.interval_ms > own.as_millis() as i64 {
                self.stretched.insert(site.identity.host);
            }
        }
        Ok(())
    }

    /// Sets these wikis' behaviour. The gaps between an active wiki's checks are measured from its
    /// first check as a healthy one.
    fn set(&mut self, wikis: &[Host], behaviour: &Behaviour) {
        self.read_requests();
        for wiki in wikis {
            self.sandbox.set_site(wiki, behaviour.clone());
            if matches!(behaviour, Behaviour::Normal) && self.federation.active.contains(wiki) {
                self.checked_at.insert(wiki.clone(), None);
            } else {
                self.checked_at.remove(wiki);
            }
        }
    }
}

pub async fn drill(binary: &Path) -> Result<()> {
    let sandbox = Sandbox::start().await?;
    let install = Install::new(binary)?;
    let federation = sandbox.populate_lopsided(Shape::REAL, 1, Timestamp::now())?;
    let farm: Vec<Host> = federation
        .living
        .iter()
        .filter(|host| host.domain() == federation.big_farm)
        .cloned()
        .collect();
    let part: Vec<Host> = (0..)
        .zip(&farm)
        .filter(|(index, _)| hangs_first(*index))
        .map(|(_, host)| host.clone())
        .collect();
    let store = install.store().await?;
    let flags = [
        "--directory-url",
        &sandbox.directory_url(),
        "--nameserver",
        &sandbox.nameserver().to_string(),
    ];
    let server = install.serve("", &flags).await?;
    let mut watch = Watch {
        sandbox: &sandbox,
        store: &store,
        federation: &federation,
        checked_at: federation.active.iter().map(|host| (host.clone(), None)).collect(),
        longest_gap: Duration::ZERO,
        most_at_once: 0,
        stretched: HashSet::new(),
    };
    let up = async || {
        Ok::<_, anyhow::Error>(
            store.census(Timestamp::UNDATED).await?.in_state(SiteState::Up) as usize
        )
    };
    let living = federation.living.len();
    let found =
        watch.until("every living wiki", 10 * MINUTE, async || Ok(up().await? == living)).await?;
    watch.pass(MINUTE).await?;

    watch.set(&part, &Behaviour::Hang);
    watch.pass(4 * MINUTE).await?;
    watch.set(&farm, &Behaviour::Hang);
    let has_fallen = async || {
        Ok(up().await? == living - farm.len() && !store.open_incidents().await?.is_empty())
    };
    let fell = watch.until("the incident", 10 * MINUTE, has_fallen).await?;
    watch.pass(MINUTE).await?;
    watch.set(&farm, &Behaviour::Normal);
    let ended = watch
        .until("its end", 10 * MINUTE, async || Ok(store.open_incidents().await?.is_empty()))
        .await?;
    watch.pass(2 * MINUTE).await?;
    ensure!(up().await? == living, "only {} of {living} wikis are up again", up().await?);

    let measured = format!(
        "all {living} living wikis listed in {} s; at most {:.1} s between a healthy active wiki's checks; \
         {} intervals lengthened elsewhere; {} connections to a domain; the farm's fall seen in {} s, \
         and its incident over {} s after the return; {:.0} MB",
        found.as_secs(),
        watch.longest_gap.as_secs_f64(),
        watch.stretched.len(),
        watch.most_at_once,
        fell.as_secs(),
        ended.as_secs(),
        server.peak_mb()?,
    );
    report("the real shape, while a farm of 700 hangs, falls and returns", measured);
    Ok(())
}

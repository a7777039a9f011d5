//! The crawl loop: for good, until nothing is due, or once over every site.

use std::{
    collections::{HashMap, HashSet},
    ops::Deref,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use parking_lot::Mutex;
use policy::guard::Guard;
use protocol::{Host, Timestamp, TroubleKind};
use store::{Census, Chore, Incident, Store};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use crate::{
    Client, Clock, Settings,
    chores::Duty,
    shift::Shift,
    timekeeping::{Look, TimeOff},
};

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
    /// The share of each domain's sites that are overdue, where any are.
    pub(crate) backlogs: Mutex<HashMap<String, f64>>,
    /// Domains where a wiki that was up has just failed.
    pub(crate) doubted_farms: Mutex<HashSet<String>>,
    /// When a self-check last failed to show that a farm's silence was its own.
    pub(crate) farms_verified_at: Mutex<Option<Timestamp>>,
    pub(crate) last_look: Mutex<Option<Look>>,
    /// When the database is next read through for damage.
    pub(crate) verify_at: Mutex<Option<Timestamp>>,
    pub(crate) is_paused: AtomicBool,
    trouble: Mutex<Option<String>>,
    /// Names this process in its leases.
    pub(crate) owner: String,
    pub(crate) own_host: OnceLock<Host>,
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
            backlogs: Mutex::default(),
            doubted_farms: Mutex::default(),
            farms_verified_at: Mutex::default(),
            last_look: Mutex::default(),
            verify_at: Mutex::default(),
            is_paused: AtomicBool::new(false),
            trouble: Mutex::default(),
            owner: format!("{}-{:08x}", std::process::id(), rand::random::<u32>()),
            own_host: OnceLock::new(),
        }))
    }

    /// Names the host that serves our local rosters, so that they are not fetched as a wiki's.
    pub fn known_as(self, host: Host) -> Self {
        self.own_host.get_or_init(|| host);
        self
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
                match self.start(TimeOff::Reported).await {
                    Ok(enlisted) => break enlisted,
                    Err(error) => self.suffer(&error).await,
                }
            };
            let mut duties = JoinSet::new();
            for duty in Duty::all(TimeOff::Reported) {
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

    async fn start(&self, time_off: TimeOff) -> store::Result<Option<std::fs::File>> {
        let (enlisted, now) = (self.store.enlist_crawler().await?, self.clock.now());
        self.keep_time(time_off).await?;
        self.store
            .report_chore(Chore::SelfCheck, Ok("none since the start".into()), Some(now))
            .await?;
        self.note_pause(&self.store.open_incidents().await?);
        Ok(enlisted)
    }

    async fn suffer(&self, error: &store::Error) {
        let message = error.to_string();
        if !self.note_damage(error).await && self.trouble.lock().replace(message.clone()).is_none()
        {
            tracing::warn!("the crawl is paused: {message}. It resumes by itself");
        }
        tokio::time::sleep(4 * self.settings.schedule.wikis.tick()).await;
    }

    pub(crate) fn note_pause(&self, open: &[Incident]) -> bool {
        let is_paused = open.iter().any(Incident::pauses_the_crawl)
            || self.client.troubles().has(TroubleKind::Database);
        self.is_paused.store(is_paused, Ordering::Relaxed);
        is_paused
    }

    /// Does every chore, check and reading that is due at the clock's time.
    pub async fn run_until_idle(&self) -> store::Result<()> {
        let duties = Duty::all(TimeOff::Ignored);
        self.work_off(&mut Shift::new(self), self.clock.now(), &duties, &mut |_| {}).await
    }

    /// One round of the duties that watch over the sites' health, to go with [`Shift::step`].
    pub async fn keep_watch(&self) -> store::Result<()> {
        for duty in [Duty::Time(TimeOff::Ignored), Duty::Upkeep, Duty::Guard, Duty::Farms] {
            self.do_duty(duty).await?;
        }
        Ok(())
    }

    /// Checks every site now and reads every unread page, unless the crawl is or gets paused.
    pub async fn crawl_once(
        &self,
        mut show: impl FnMut(Progress) + Send,
    ) -> store::Result<Progress> {
        let (_enlisted, started_at) = (self.start(TimeOff::Expected).await?, self.clock.now());
        let tx = self.store.write().await?;
        tx.make_all_due(started_at).await?;
        tx.commit().await?;
        let mut shift = Shift::new(self);
        let duties =
            [Duty::Guard, Duty::Farms, Duty::Directory, Duty::Rosters, Duty::Upkeep, Duty::Alerts];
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
            if shift.is_idle() && !std::mem::take(&mut is_first_round) {
                return Ok(());
            }
            while !shift.is_idle() {
                shift.wait(self.settings.schedule.wikis.tick()).await;
                shift.turn(due_by).await?;
                show(shift.progress);
                self.do_duty(Duty::Guard).await?;
                self.keep_time(TimeOff::Ignored).await?;
            }
        }
    }
}

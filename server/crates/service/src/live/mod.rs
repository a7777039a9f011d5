//! This process's view of what has changed. One reader of the database feeds every stream and
//! the cache, and streams pull at their own pace, so a stalled one slows no other.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU64, Ordering},
    },
};

use parking_lot::RwLock;
use policy::rules::visibility::Openness;
use policy::settings::Service;
use protocol::{Host, VanityHost, search};
use store::{Preference, RiverItem, Versions};
use tokio::sync::{Mutex, OnceCell, watch};

use crate::{base::Base, status::Status};

/// How many events stay in memory. A stream that is further behind reads the database itself.
const EVENTS_KEPT: usize = 512;

/// The data that a cached answer depends on. Every answer also depends on the lists of sites and
/// rosters.
#[derive(Clone, Debug)]
pub enum Depends {
    River,
    Site(Host),
    Lists,
}

/// The versions of an answer's items and of the lists. Each number grows when its data changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stamp {
    pub items: i64,
    pub lists: i64,
}

pub struct Live {
    base: Arc<Base>,
    status: Arc<Status>,
    state: RwLock<State>,
    versions: watch::Sender<Versions>,
    commits: watch::Receiver<u64>,
    commits_seen: AtomicU64,
    catching_up: Mutex<()>,
}

struct State {
    versions: Versions,
    /// The version of each site that has changed since this process started.
    site_versions: HashMap<Host, i64>,
    recent: VecDeque<Arc<Event>>,
    /// `recent` holds every event after this sequence number.
    complete_after: i64,
    choices: Choices,
    /// The notice shown to readers when the crawl is not running normally.
    notice: Option<Arc<str>>,
}

/// The operator's choices that every request needs.
#[derive(Clone)]
struct Choices {
    vanity: Arc<[VanityHost]>,
    openness: Openness,
}

impl Choices {
    /// Loads the choices. For the dashboard, a choice made in the browser overrides the setting.
    /// The API's lists are private if either says so.
    async fn read(Base { store, settings, crawling, .. }: &Base) -> store::Result<Self> {
        let Service { public_dashboard: dashboard, public_api: api, .. } = settings.service;
        let openness = Openness {
            dashboard: store.preference(Preference::PublicDashboard).await?.unwrap_or(dashboard),
            api: api && store.preference(Preference::PublicApi).await?.unwrap_or(true),
        };
        Ok(Self { vanity: store.vanity_hosts(&crawling.vanity).await?.into(), openness })
    }
}

async fn read_notice(status: &Status) -> Option<Arc<str>> {
    status.report().await.ok()?.notice.map(Arc::from)
}

/// An item that was added, changed or removed.
pub struct Event {
    pub item: RiverItem,
    /// The item as JSON. This and the fields below are computed once, and shared by all streams.
    pub json: OnceLock<String>,
    pub(crate) entry: OnceLock<search::Entry>,
    /// The result of [`store::Store::items_around`] for this item.
    pub(crate) around: OnceCell<(Vec<String>, bool)>,
}

impl Event {
    pub fn new(item: RiverItem) -> Arc<Self> {
        Arc::new(Self {
            item,
            json: OnceLock::new(),
            entry: OnceLock::new(),
            around: OnceCell::new(),
        })
    }

    pub fn seq(&self) -> i64 {
        self.item.seq.unwrap_or_default()
    }
}

impl Live {
    pub(crate) async fn new(base: Arc<Base>, status: Arc<Status>) -> store::Result<Self> {
        let versions = base.store.versions().await?;
        let choices = Choices::read(&base).await?;
        Ok(Self {
            state: RwLock::new(State {
                versions,
                site_versions: HashMap::new(),
                recent: VecDeque::new(),
                complete_after: versions.river,
                choices,
                notice: read_notice(&status).await,
            }),
            versions: watch::Sender::new(versions),
            commits: base.store.commits(),
            commits_seen: AtomicU64::new(0),
            catching_up: Mutex::new(()),
            base,
            status,
        })
    }

    /// Follows the database's changes, and never returns. It also polls, since SQLite does not
    /// report another process's commits.
    pub async fn follow(&self) {
        tokio::join!(self.poll(), self.base.store.relay_notifications());
    }

    async fn poll(&self) {
        let mut commits = self.commits.clone();
        let poll_every = self.base.crawling.schedule.wikis.tick();
        loop {
            let _polling_anyway = tokio::time::timeout(poll_every, commits.changed()).await;
            self.catch_up().await;
            // A busy crawler commits far more often than anybody could read.
            tokio::time::sleep(poll_every / 10).await;
        }
    }

    /// Reads this process's latest commits, so that nobody is served an answer older than a change
    /// they have just made or seen.
    pub async fn catch_up_with_own_commits(&self) {
        let commits = *self.commits.borrow();
        if self.commits_seen.load(Ordering::Acquire) < commits {
            let _one_at_a_time = self.catching_up.lock().await;
            if self.commits_seen.load(Ordering::Acquire) < commits {
                Box::pin(self.read_changes()).await;
            }
        }
    }

    pub async fn catch_up(&self) {
        let _one_at_a_time = self.catching_up.lock().await;
        self.read_changes().await;
    }

    async fn read_changes(&self) {
        let commits = *self.commits.borrow();
        if let Err(error) = self.try_read_changes().await {
            tracing::debug!(%error, "changes will be read at the next poll");
        }
        self.commits_seen.store(commits, Ordering::Release);
    }

    async fn try_read_changes(&self) -> store::Result<()> {
        let known = self.state.read().versions;
        let current = self.base.store.versions().await?;
        if current == known {
            return Ok(());
        }
        let items = self.base.store.announced(known.river, current.river, EVENTS_KEPT + 1).await?;
        let sites = self.base.store.sites_changed(known.river).await?;
        let with_the_lists = match current.lists == known.lists {
            true => None,
            false => Some((Choices::read(&self.base).await?, read_notice(&self.status).await)),
        };

        let mut state = self.state.write();
        state.versions = current;
        state.site_versions.extend(sites);
        if let Some(read) = with_the_lists {
            (state.choices, state.notice) = read;
        }
        if current.rewritten != known.rewritten {
            // The events in memory may quote text that has since been removed from a page.
            (state.recent, state.complete_after) = (VecDeque::new(), known.river);
        }
        if items.len() > EVENTS_KEPT {
            (state.recent, state.complete_after) = (VecDeque::new(), current.river);
        } else {
            // A stream that resumes must not be shown what has since been withheld.
            let changed: HashSet<i64> = items.iter().map(|item| item.id).collect();
            state.recent.retain(|event| !changed.contains(&event.item.id));
            state.recent.extend(items.into_iter().map(Event::new));
        }
        while state.recent.len() > EVENTS_KEPT {
            state.complete_after =
                state.recent.pop_front().map_or(current.river, |oldest| oldest.seq());
        }
        drop(state);
        self.versions.send_replace(current);
        Ok(())
    }

    pub fn stamp(&self, depends: &Depends) -> Stamp {
        let state = self.state.read();
        let river = match depends {
            Depends::River => state.versions.river,
            Depends::Site(host) => state.site_versions.get(host).copied().unwrap_or(0),
            Depends::Lists => 0,
        };
        Stamp { items: river, lists: state.versions.lists }
    }

    pub fn vanity_hosts(&self) -> Arc<[VanityHost]> {
        self.state.read().choices.vanity.clone()
    }

    pub fn openness(&self) -> Openness {
        self.state.read().choices.openness
    }

    pub(crate) fn notice(&self) -> Option<Arc<str>> {
        self.state.read().notice.clone()
    }

    pub(crate) fn versions(&self) -> watch::Receiver<Versions> {
        self.versions.subscribe()
    }

    /// Returns the current versions, and the events after `seq` if all of them are still in memory.
    pub(crate) fn since(&self, seq: i64) -> (Versions, Option<Vec<Arc<Event>>>) {
        let state = self.state.read();
        let first = state.recent.partition_point(|event| event.seq() <= seq);
        (
            state.versions,
            (seq >= state.complete_after).then(|| state.recent.range(first..).cloned().collect()),
        )
    }
}

//! This process's view of what has changed. One reader of the database feeds every stream and
//! the cache, and streams pull at their own pace, so a stalled one slows no other.

pub(crate) mod stream;

use std::{
    collections::{HashMap, HashSet, VecDeque},
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use bytes::Bytes;
use parking_lot::RwLock;
use protocol::{Host, VanityHost};
use store::{RiverItem, Store, Versions};
use tokio::sync::{Mutex, watch};

use crate::cache::{Depends, Stamp};

/// A stream that is further behind than this reads the database for itself.
const EVENTS_KEPT: usize = 512;

pub(crate) struct Live {
    state: RwLock<State>,
    versions: watch::Sender<Versions>,
    commits: watch::Receiver<u64>,
    commits_seen: AtomicU64,
    catching_up: Mutex<()>,
    configured_vanity: Vec<VanityHost>,
}

struct State {
    versions: Versions,
    /// The sites that changed since this process started.
    site_versions: HashMap<Host, i64>,
    recent: VecDeque<Arc<Event>>,
    /// `recent` holds every event after this sequence number.
    complete_after: i64,
    vanity: Arc<[VanityHost]>,
}

/// An item that came, changed or left.
pub(crate) struct Event {
    pub item: RiverItem,
    /// Worked out once, for all the streams that need them.
    pub frame: OnceLock<Bytes>,
    pub terms: OnceLock<HashSet<String>>,
}

impl Event {
    pub fn new(item: RiverItem) -> Arc<Self> {
        Arc::new(Self { item, frame: OnceLock::new(), terms: OnceLock::new() })
    }

    pub fn seq(&self) -> i64 {
        self.item.seq.unwrap_or_default()
    }
}

impl Live {
    pub async fn new(store: &Store, configured_vanity: Vec<VanityHost>) -> store::Result<Self> {
        let versions = store.versions().await?;
        let vanity = store.vanity_hosts(&configured_vanity).await?.into();
        Ok(Self {
            state: RwLock::new(State {
                versions,
                site_versions: HashMap::new(),
                recent: VecDeque::new(),
                complete_after: versions.river,
                vanity,
            }),
            versions: watch::Sender::new(versions),
            commits: store.commits(),
            commits_seen: AtomicU64::new(0),
            catching_up: Mutex::new(()),
            configured_vanity,
        })
    }

    /// Never returns. It polls too, since SQLite cannot tell of another process's commits.
    pub async fn follow(&self, store: &Store, poll_every: Duration) {
        let mut commits = store.commits();
        loop {
            let _polling_anyway = tokio::time::timeout(poll_every, commits.changed()).await;
            self.catch_up(store).await;
            // A busy crawler commits far more often than anybody could read.
            tokio::time::sleep(poll_every / 10).await;
        }
    }

    /// So that nobody is served an answer older than a change they have just made or seen.
    pub async fn catch_up_with_own_commits(&self, store: &Store) {
        let commits = *self.commits.borrow();
        if self.commits_seen.load(Ordering::Acquire) < commits {
            let _one_at_a_time = self.catching_up.lock().await;
            if self.commits_seen.load(Ordering::Acquire) < commits {
                Box::pin(self.read_changes(store)).await;
            }
        }
    }

    pub async fn catch_up(&self, store: &Store) {
        let _one_at_a_time = self.catching_up.lock().await;
        self.read_changes(store).await;
    }

    async fn read_changes(&self, store: &Store) {
        let commits = *self.commits.borrow();
        if let Err(error) = self.try_read_changes(store).await {
            tracing::debug!(%error, "changes will be read at the next poll");
        }
        self.commits_seen.store(commits, Ordering::Release);
    }

    async fn try_read_changes(&self, store: &Store) -> store::Result<()> {
        let known = self.state.read().versions;
        let current = store.versions().await?;
        if current == known {
            return Ok(());
        }
        let items = store.announced(known.river, current.river, EVENTS_KEPT + 1).await?;
        let sites = store.sites_changed(known.river).await?;
        let vanity = if current.lists == known.lists {
            None
        } else {
            Some(store.vanity_hosts(&self.configured_vanity).await?.into())
        };

        let mut state = self.state.write();
        state.versions = current;
        state.site_versions.extend(sites);
        state.vanity = vanity.unwrap_or_else(|| state.vanity.clone());
        if items.len() > EVENTS_KEPT {
            (state.recent, state.complete_after) = (VecDeque::new(), current.river);
        } else {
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
        (river, state.versions.lists)
    }

    pub fn vanity_hosts(&self) -> Arc<[VanityHost]> {
        self.state.read().vanity.clone()
    }

    /// The versions now, and the events after `seq` if all of them are still in memory.
    fn since(&self, seq: i64) -> (Versions, Option<Vec<Arc<Event>>>) {
        let state = self.state.read();
        let first = state.recent.partition_point(|event| event.seq() <= seq);
        (
            state.versions,
            (seq >= state.complete_after).then(|| state.recent.range(first..).cloned().collect()),
        )
    }
}

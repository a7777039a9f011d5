//! What a crawler's scheduler, visits and jobs share.

use std::{
    collections::{BTreeMap, HashMap, HashSet, VecDeque},
    net::IpAddr,
    ops::Deref,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use fetch::Client;
use parking_lot::Mutex;
use policy::{
    outage::guard::Guard,
    schedule::{Crawling, PeerActivity},
};
use protocol::{Clock, Host, Scheme, Timestamp, TroubleKind, nodeinfo::NodeInfo};
use rand::{Rng, SeedableRng, rngs::SmallRng};
use store::{Census, Incident, Store};
use tokio::sync::Semaphore;
use url::Url;

#[derive(Clone)]
pub struct Crawler(Arc<Parts>);

pub struct Parts {
    pub(crate) store: Store,
    pub(crate) client: Client,
    pub(crate) settings: Crawling,
    pub(crate) clock: Clock,
    pub(crate) guard: Mutex<Guard>,
    pub(crate) census: Mutex<Census>,
    pub(crate) counted_at: Mutex<Option<Timestamp>>,
    /// The share of each domain's sites that are overdue, where any are.
    pub(crate) backlogs: Mutex<HashMap<String, f64>>,
    /// The activity of each peer group, and when it was counted.
    pub(crate) peer_activity: Mutex<(HashMap<String, PeerActivity>, Timestamp)>,
    /// The shortest interval for each domain that the operator has slowed.
    pub(crate) slowed: Mutex<BTreeMap<String, Duration>>,
    /// Domains where a wiki that was up has just failed.
    pub(crate) doubted_farms: Mutex<HashSet<String>>,
    /// When a self-check last failed to show that a farm's silence was its own.
    pub(crate) farms_verified_at: Mutex<Option<Timestamp>>,
    /// Unfinished checks of instances, by site id. After a restart such a check begins again.
    pub(crate) half_checked: Mutex<HashMap<i64, HalfChecked>>,
    pub(crate) last_look: Mutex<Option<ClockReading>>,
    /// When the database's next integrity check is due.
    pub(crate) verify_at: Mutex<Option<Timestamp>>,
    /// Allows one large page to be parsed and compared at a time, since that takes several times
    /// its size in memory.
    pub(crate) heavy_pages: Semaphore,
    pub(crate) is_paused: AtomicBool,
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

impl Crawler {
    pub fn new(store: Store, client: Client, settings: Crawling, clock: Clock) -> Self {
        Self(Arc::new(Parts {
            guard: Mutex::new(Guard::new(settings.outage.clone())),
            store,
            client,
            settings,
            clock,
            census: Mutex::default(),
            counted_at: Mutex::default(),
            backlogs: Mutex::default(),
            peer_activity: Mutex::default(),
            slowed: Mutex::default(),
            doubted_farms: Mutex::default(),
            farms_verified_at: Mutex::default(),
            half_checked: Mutex::default(),
            last_look: Mutex::default(),
            verify_at: Mutex::default(),
            heavy_pages: Semaphore::new(1),
            is_paused: AtomicBool::new(false),
            owner: format!("{}-{:08x}", std::process::id(), rand::random::<u32>()),
            own_host: OnceLock::new(),
        }))
    }

    /// Names the host at which we are a wiki site ourselves, so that it is not crawled.
    pub fn known_as(self, host: Host) -> Self {
        self.own_host.get_or_init(|| host);
        self
    }

    /// Whether sites are overdue although the crawl is not paused.
    pub fn is_behind(&self) -> bool {
        !self.is_paused.load(Ordering::Relaxed) && self.census.lock().overdue() > 0
    }

    pub(crate) fn note_pause(&self, open: &[Incident]) -> bool {
        let is_paused = open.iter().any(Incident::pauses_the_crawl)
            || self.client.troubles().has(TroubleKind::Database);
        self.is_paused.store(is_paused, Ordering::Relaxed);
        is_paused
    }
}

/// Returns a random generator seeded by a site and a time, so that a crawl on a given clock can be
/// repeated.
pub(crate) fn rng(site_id: i64, at: Timestamp) -> impl Rng {
    SmallRng::seed_from_u64((site_id.rotate_left(42) ^ at.0).cast_unsigned())
}

/// What the timekeeping job saw when it last ran.
#[derive(Clone, Copy)]
pub(crate) struct ClockReading {
    pub at: Timestamp,
    pub last_seen: Option<Timestamp>,
    /// Since when `last_seen` has had its current value.
    pub last_seen_unchanged_since: Timestamp,
}

/// An instance's check that waits for its next turn.
pub(crate) struct HalfChecked {
    pub scheme: Scheme,
    pub address: Option<IpAddr>,
    pub took: Duration,
    pub crawl_delay: Option<Duration>,
    /// The links to the instance's NodeInfo, the best first.
    pub links: VecDeque<Url>,
    pub document: Option<(NodeInfo, String)>,
}

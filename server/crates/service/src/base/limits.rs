//! How often one client may ask, and how many streams it may hold.

use std::{collections::HashMap, num::NonZeroU32, sync::Arc};

use governor::{DefaultDirectRateLimiter, DefaultKeyedRateLimiter, Quota, RateLimiter};
use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::{
    error::{Error, Result},
    viewer::{Viewer, Visitor},
};

const STREAMS_A_CLIENT: usize = 100;

pub struct Limits {
    requests: DefaultKeyedRateLimiter<Visitor>,
    lookups: DefaultKeyedRateLimiter<Visitor>,
    all_lookups: DefaultDirectRateLimiter,
    pings: DefaultKeyedRateLimiter<Visitor>,
    streams: Arc<Mutex<HashMap<Visitor, usize>>>,
    stream_places: Arc<Semaphore>,
}

fn quota(a_minute: u32, burst: u32) -> Quota {
    let nonzero = |count| NonZeroU32::new(count).unwrap_or(NonZeroU32::MIN);
    Quota::per_minute(nonzero(a_minute)).allow_burst(nonzero(burst))
}

impl Limits {
    pub fn new(most_streams: usize) -> Self {
        Self {
            // A feed reader may fetch every wiki's feed in one go.
            requests: RateLimiter::keyed(quota(3000, 5000)),
            lookups: RateLimiter::keyed(quota(20, 20)),
            all_lookups: RateLimiter::direct(quota(120, 120)),
            pings: RateLimiter::keyed(quota(60, 30)),
            streams: Arc::default(),
            stream_places: Arc::new(Semaphore::new(most_streams)),
        }
    }
}

/// Counts as one of a client's streams until it is dropped.
pub(crate) struct StreamSlot {
    streams: Arc<Mutex<HashMap<Visitor, usize>>>,
    visitor: Visitor,
    _place: OwnedSemaphorePermit,
}

impl Limits {
    /// Loopback is spared: behind a proxy that was not named as trusted, it is everybody.
    pub fn allow_request(&self, visitor: Visitor) -> Result<()> {
        let allowed = visitor.0.is_loopback() || self.requests.check_key(&visitor).is_ok();
        allowed
            .then_some(())
            .ok_or_else(|| Error::too_many("too many requests: the limit is 50 a second"))
    }

    /// A lookup is a request that makes us dial a host of the visitor's choosing.
    pub(crate) fn allow_lookup(&self, Viewer { visitor, .. }: Viewer) -> Result<()> {
        let allowed = self.lookups.check_key(&visitor).is_ok() && self.all_lookups.check().is_ok();
        allowed.then_some(()).ok_or_else(|| Error::too_many("too many requests for wikis or rosters that are not known here: the limit is 20 a minute, and 120 for everybody together"))
    }

    pub(crate) fn allow_ping(&self, Viewer { visitor, .. }: Viewer) -> Result<()> {
        self.pings
            .check_key(&visitor)
            .map_err(|_| Error::too_many("too many pings: the limit is one a second"))
    }

    pub(crate) fn open_stream(&self, Viewer { visitor, .. }: Viewer) -> Result<StreamSlot> {
        let mut streams = self.streams.lock();
        let open = streams.entry(visitor).or_default();
        if *open >= STREAMS_A_CLIENT && !visitor.0.is_loopback() {
            return Err(Error::too_many(format!(
                "too many live streams: the limit is {STREAMS_A_CLIENT} for one address"
            )));
        }
        let place = self.stream_places.clone().try_acquire_owned().map_err(|_| {
            Error::too_many("too many live streams: this server's open files allow no more")
        })?;
        *open += 1;
        Ok(StreamSlot { streams: self.streams.clone(), visitor, _place: place })
    }

    pub fn open_streams(&self) -> usize {
        self.streams.lock().values().sum()
    }

    pub fn forget_idle_clients(&self) {
        for limiter in [&self.requests, &self.lookups, &self.pings] {
            limiter.retain_recent();
        }
        self.streams.lock().retain(|_, open| *open > 0);
    }
}

impl Drop for StreamSlot {
    fn drop(&mut self) {
        self.streams.lock().entry(self.visitor).and_modify(|open| *open -= 1);
    }
}

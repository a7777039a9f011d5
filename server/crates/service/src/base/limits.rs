//! How often one client may ask, and how many streams and exports it may hold.

use std::num::NonZeroU32;

use governor::{DefaultDirectRateLimiter, DefaultKeyedRateLimiter, Quota, RateLimiter};
use policy::rules::cost::{EXPORTS_A_CLIENT, MOST_EXPORTS, STREAMS_A_CLIENT};

use super::{
    error::{Error, Result},
    seats::{Seat, Seats},
    viewer::{Viewer, Visitor},
};

pub struct Limits {
    requests: DefaultKeyedRateLimiter<Visitor>,
    lookups: DefaultKeyedRateLimiter<Visitor>,
    all_lookups: DefaultDirectRateLimiter,
    pings: DefaultKeyedRateLimiter<Visitor>,
    new_digests: DefaultKeyedRateLimiter<Visitor>,
    streams: Seats,
    exports: Seats,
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
            new_digests: RateLimiter::keyed(quota(1, 30)),
            streams: Seats::new("live streams", STREAMS_A_CLIENT, most_streams),
            exports: Seats::new("exports", EXPORTS_A_CLIENT, MOST_EXPORTS),
        }
    }

    pub fn allow_request(&self, visitor: Visitor) -> Result<()> {
        let allowed = visitor.may_be_everybody() || self.requests.check_key(&visitor).is_ok();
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

    /// A river's first digest is stored at a visitor's word.
    pub(crate) fn allow_new_digest(&self, Viewer { visitor, .. }: Viewer) -> Result<()> {
        let why = "too many digests of rivers that had none: the limit is one a minute";
        self.new_digests.check_key(&visitor).map_err(|_| Error::too_many(why))
    }

    pub(crate) fn open_stream(&self, viewer: Viewer) -> Result<Seat> {
        self.streams.take(viewer.visitor)
    }

    /// The operator needs no seat.
    pub(crate) fn begin_export(&self, viewer: Viewer) -> Result<Option<Seat>> {
        (!viewer.is_operator()).then(|| self.exports.take(viewer.visitor)).transpose()
    }

    pub fn open_streams(&self) -> usize {
        self.streams.taken()
    }

    pub fn forget_idle_clients(&self) {
        for limiter in [&self.requests, &self.lookups, &self.pings, &self.new_digests] {
            limiter.retain_recent();
        }
    }
}

//! Limits each client's request rate, and how many streams, exports and uploads it has open.

use std::num::NonZeroU32;

use governor::{DefaultDirectRateLimiter, DefaultKeyedRateLimiter, Quota, RateLimiter};
use policy::{
    rules::{
        cost::{EXPORTS_A_CLIENT, MOST_EXPORTS, MOST_UPLOADS, STREAMS_A_CLIENT, UPLOADS_A_CLIENT},
        keeping::{ALL_SAVES_A_MINUTE, NEW_HOSTS_A_DAY, NEW_ROSTERS_A_DAY, SAVES_A_MINUTE},
        readers::{CHANGES_A_MINUTE, NEW_READERS_A_DAY},
    },
    settings::DAY,
};
use protocol::Host;

use super::{
    concurrency::{ClientPermit, ConcurrencyLimit},
    error::{Error, Result},
    viewer::{Viewer, Visitor},
};

pub struct Limits {
    requests: DefaultKeyedRateLimiter<Visitor>,
    lookups: DefaultKeyedRateLimiter<Visitor>,
    all_lookups: DefaultDirectRateLimiter,
    pings: DefaultKeyedRateLimiter<Visitor>,
    pings_for_a_wiki: DefaultKeyedRateLimiter<(Visitor, Option<Host>)>,
    new_digests: DefaultKeyedRateLimiter<Visitor>,
    new_rosters: DefaultKeyedRateLimiter<Visitor>,
    saves: DefaultKeyedRateLimiter<Visitor>,
    all_saves: DefaultDirectRateLimiter,
    new_hosts: DefaultKeyedRateLimiter<Visitor>,
    new_readers: DefaultKeyedRateLimiter<Visitor>,
    changes_to_a_reading: DefaultKeyedRateLimiter<String>,
    streams: ConcurrencyLimit,
    exports: ConcurrencyLimit,
    uploads: ConcurrencyLimit,
}

fn nonzero(count: u32) -> NonZeroU32 {
    NonZeroU32::new(count).unwrap_or(NonZeroU32::MIN)
}

fn quota(a_minute: u32, burst: u32) -> Quota {
    Quota::per_minute(nonzero(a_minute)).allow_burst(nonzero(burst))
}

/// Returns a quota of `count` a day, all of which can be used at once.
fn daily(count: u32) -> Quota {
    Quota::with_period(DAY / count).unwrap_or(quota(1, 1)).allow_burst(nonzero(count))
}

impl Limits {
    pub fn new(most_streams: usize) -> Self {
        Self {
            // A feed reader may fetch every wiki's feed in one go.
            requests: RateLimiter::keyed(quota(3000, 5000)),
            lookups: RateLimiter::keyed(quota(20, 20)),
            all_lookups: RateLimiter::direct(quota(120, 120)),
            // A whole farm pings from one address.
            pings: RateLimiter::keyed(quota(1200, 600)),
            pings_for_a_wiki: RateLimiter::keyed(quota(60, 30)),
            new_digests: RateLimiter::keyed(quota(1, 30)),
            new_rosters: RateLimiter::keyed(daily(NEW_ROSTERS_A_DAY)),
            saves: RateLimiter::keyed(quota(SAVES_A_MINUTE, 2 * SAVES_A_MINUTE)),
            all_saves: RateLimiter::direct(quota(ALL_SAVES_A_MINUTE, 2 * ALL_SAVES_A_MINUTE)),
            new_hosts: RateLimiter::keyed(daily(NEW_HOSTS_A_DAY)),
            new_readers: RateLimiter::keyed(daily(NEW_READERS_A_DAY)),
            changes_to_a_reading: RateLimiter::keyed(quota(CHANGES_A_MINUTE, CHANGES_A_MINUTE)),
            streams: ConcurrencyLimit::new("live streams", STREAMS_A_CLIENT, most_streams),
            exports: ConcurrencyLimit::new("exports", EXPORTS_A_CLIENT, MOST_EXPORTS),
            uploads: ConcurrencyLimit::new("large uploads", UPLOADS_A_CLIENT, MOST_UPLOADS),
        }
    }

    /// Checks the general rate limit. Only expensive requests count towards it, since one address
    /// may be a whole school. Loopback is exempt, since it may be a proxy for every client.
    pub fn allow_request(&self, visitor: Visitor) -> Result<()> {
        let allowed = visitor.may_be_shared() || self.requests.check_key(&visitor).is_ok();
        allowed.then_some(()).ok_or_else(|| {
            Error::too_many(
                "too many requests for answers that are not cached: the limit is 50 a second",
            )
        })
    }

    /// Checks the limit on lookups, which are requests that make us connect to a host of the
    /// visitor's choosing.
    pub(crate) fn allow_lookup(&self, Viewer { visitor, .. }: Viewer) -> Result<()> {
        let allowed = self.lookups.check_key(&visitor).is_ok() && self.all_lookups.check().is_ok();
        allowed.then_some(()).ok_or_else(|| Error::too_many("too many requests for wikis or rosters that are not known here: the limit is 20 a minute, and 120 for everybody together"))
    }

    /// Checks the limits on pings. Pings that name no wiki are counted as if they named the same
    /// one.
    pub(crate) fn allow_ping(
        &self,
        Viewer { visitor, .. }: Viewer,
        wiki: Option<&Host>,
    ) -> Result<()> {
        let allowed = self.pings_for_a_wiki.check_key(&(visitor, wiki.cloned())).is_ok()
            && self.pings.check_key(&visitor).is_ok();
        let why = "too many pings: the limit is one a second for a wiki, and 20 for all together";
        allowed.then_some(()).ok_or_else(|| Error::too_many(why))
    }

    /// Checks the limit on first digests of a river, since any visitor can cause one to be stored.
    pub(crate) fn allow_new_digest(&self, Viewer { visitor, .. }: Viewer) -> Result<()> {
        let why = "too many digests of rivers that had none: the limit is one a minute";
        self.new_digests.check_key(&visitor).map_err(|_| Error::too_many(why))
    }

    pub(crate) fn allow_new_roster(&self, viewer: Viewer) -> Result<()> {
        self.allow_save(viewer)?;
        let allowed = viewer.is_operator() || self.new_rosters.check_key(&viewer.visitor).is_ok();
        allowed.then_some(()).ok_or_else(|| {
            Error::too_many(format!("too many new rosters from your network: the limit is {NEW_ROSTERS_A_DAY} a day, so try again in an hour"))
        })
    }

    /// Checks the limit that applies to every change to a roster.
    pub(crate) fn allow_save(&self, viewer: Viewer) -> Result<()> {
        let allowed = viewer.is_operator()
            || self.saves.check_key(&viewer.visitor).is_ok() && self.all_saves.check().is_ok();
        allowed.then_some(()).ok_or_else(|| {
            Error::too_many(format!("too many changes to rosters: the limit is {SAVES_A_MINUTE} a minute, and {ALL_SAVES_A_MINUTE} for everybody together"))
        })
    }

    /// Returns how many of the `wanted` unknown hosts this viewer may have the crawler try.
    pub(crate) fn allow_new_hosts(&self, viewer: Viewer, wanted: usize) -> usize {
        (0..wanted)
            .take_while(|_| {
                viewer.is_operator() || self.new_hosts.check_key(&viewer.visitor).is_ok()
            })
            .count()
    }

    pub(crate) fn allow_new_reader(&self, Viewer { visitor, .. }: Viewer) -> Result<()> {
        let allowed = visitor.may_be_shared() || self.new_readers.check_key(&visitor).is_ok();
        allowed.then_some(()).ok_or_else(|| {
            Error::too_many(format!(
                "too many new readers from your network: the limit is {NEW_READERS_A_DAY} a day"
            ))
        })
    }

    pub(crate) fn allow_change_to_reading(&self, id: &String) -> Result<()> {
        let why = |_| {
            format!("too many changes to one reading: the limit is {CHANGES_A_MINUTE} a minute")
        };
        self.changes_to_a_reading.check_key(id).map_err(why).map_err(Error::too_many)
    }

    pub(crate) fn open_stream(&self, viewer: Viewer) -> Result<ClientPermit> {
        self.streams.take(viewer.visitor)
    }

    /// Takes a permit for an export. The operator needs none.
    pub(crate) fn begin_export(&self, viewer: Viewer) -> Result<Option<ClientPermit>> {
        (!viewer.is_operator()).then(|| self.exports.take(viewer.visitor)).transpose()
    }

    pub fn begin_upload(&self, viewer: Viewer) -> Result<impl Send + use<>> {
        self.uploads.take(viewer.visitor)
    }

    pub fn open_streams(&self) -> usize {
        self.streams.taken()
    }

    pub fn forget_idle_clients(&self) {
        for limiter in [
            &self.requests,
            &self.lookups,
            &self.pings,
            &self.new_digests,
            &self.new_rosters,
            &self.saves,
            &self.new_hosts,
            &self.new_readers,
        ] {
            limiter.retain_recent();
        }
        self.pings_for_a_wiki.retain_recent();
        self.changes_to_a_reading.retain_recent();
    }
}

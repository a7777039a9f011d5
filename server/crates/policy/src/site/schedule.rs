//! When a site is next asked for something, and why.

use std::time::Duration;

use protocol::Timestamp;

use crate::schedule::{FARM_WAITS, Interval, Reason};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SiteSchedule {
    pub active: bool,
    pub next_check_at: Timestamp,
    pub interval_ms: i64,
    /// The reasons for the interval, one on each line.
    pub reasons: String,
    pub pinned_ms: Option<i64>,
    /// The end of a delay that the site requested. Not even "check now" overrides it.
    pub wait_until: Option<Timestamp>,
    /// Whether the last check stalled and was cancelled. The next gets the full timeout, in the
    /// failing lane.
    pub gave_way: bool,
    /// When the site answered 429, unless it has answered well since.
    pub throttled_at: Option<Timestamp>,
    /// Until this time at the latest, a visitor is waiting for the site's first check and newest
    /// pages.
    pub awaited_until: Option<Timestamp>,
    /// Until this time, the wiki is [watched](crate::schedule::watching).
    pub watched_until: Option<Timestamp>,
    /// The rank of the site's most urgent unfetched page.
    pub fetch_rank: Option<Timestamp>,
    /// The earliest time at which a page may be fetched.
    pub fetch_after: Option<Timestamp>,
    pub flag_fetched_at: Option<Timestamp>,
    pub peers_fetched_at: Option<Timestamp>,
    pub pings: Pings,
}

/// The pings received for a wiki, and whether checks confirmed them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pings {
    pub pinged_at: Option<Timestamp>,
    /// The slugs that pings named, separated by spaces, the latest last. It is set while a ping
    /// awaits its check.
    pub pinged_slugs: Option<String>,
    /// How many checks in a row were prompted by a ping and found nothing. A change sets it to -1,
    /// so that the next ping is not counted as false.
    pub false_pings: i32,
    /// When a ping's check last found a change.
    pub ping_proved_at: Option<Timestamp>,
}

impl SiteSchedule {
    pub fn is_awaited(&self, now: Timestamp) -> bool {
        self.awaited_until.is_some_and(|until| until > now)
    }

    pub fn set_interval(&mut self, interval: &Interval) {
        self.interval_ms = interval.length.as_millis() as i64;
        self.reasons =
            interval.reasons.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n");
    }

    /// Adds to the reasons for its interval, until its next check replaces them.
    pub fn add_reason(&mut self, reason: Reason) {
        self.reasons = format!("{}\n{reason}", self.reasons).trim_start().into();
    }

    pub fn wait_with_farm(&mut self, until: Timestamp, now: Timestamp) {
        if !self.reasons.contains(FARM_WAITS) {
            self.add_reason(Reason::FarmWaits(until.since(now)));
        }
        self.wait_until = Some(until);
    }

    pub fn interval(&self) -> Duration {
        Duration::from_millis(self.interval_ms.unsigned_abs())
    }

    pub fn pinned(&self) -> Option<Duration> {
        self.pinned_ms.map(|ms| Duration::from_millis(ms.unsigned_abs()))
    }
}

//! When a site is next asked for something, and why.

use std::time::Duration;

use protocol::Timestamp;

use crate::schedule::{FARM_WAITS, Interval, Reason};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SiteSchedule {
    pub active: bool,
    pub next_check_at: Timestamp,
    pub interval_ms: i64,
    /// One a line.
    pub reasons: String,
    pub pinned_ms: Option<i64>,
    /// The site's own wish, which not even "check now" overrules.
    pub wait_until: Option<Timestamp>,
    /// Its last check stalled and was broken off. The next gets all its time, among the failing.
    pub gave_way: bool,
    /// When it answered 429, unless it has answered well since.
    pub throttled_at: Option<Timestamp>,
    /// A visitor waits for its first check and its newest pages, until this time at most.
    pub awaited_until: Option<Timestamp>,
    /// The rank of its most urgent unread page, and the earliest time to read one.
    pub fetch_rank: Option<Timestamp>,
    pub fetch_after: Option<Timestamp>,
    pub flag_fetched_at: Option<Timestamp>,
    pub peers_fetched_at: Option<Timestamp>,
    pub pings: Pings,
}

/// What was said of a wiki, and how true it was.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pings {
    pub pinged_at: Option<Timestamp>,
    /// Set while a ping waits for its check: the slugs that were named, between spaces, the latest last.
    pub pinged_slugs: Option<String>,
    /// How many pings' checks in a row found nothing. A change makes it -1.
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

//! How soon a site may be sent another request. The gate in `fetch` enforces this on every request.

use std::time::Duration;

use protocol::Timestamp;

use crate::{
    health::{Fault, Outcome},
    schedule::{LONGEST_REQUESTED_DELAY, Reason},
    settings::Wikis,
    site::Site,
};

/// A farm's roll is no longer requested once this many requests in a row have crashed its server.
/// One version of the plugin throws on Node 24, and nothing in the server catches that.
pub const MOST_ROLL_CRASHES: i64 = 2;

/// Whether the server of a wiki that was answering died during a request. A proxy says 502 or 503 for that.
pub fn looks_like_a_crash(site: &Site, outcome: Outcome) -> bool {
    site.health.failures == 0
        && matches!(outcome.fault(), Some(Fault::NoConnection | Fault::Status(502 | 503)))
}

/// Moves a wiki's next check forward, to no sooner than `rest` after its last check. A wiki whose
/// interval the operator has pinned is left alone.
pub fn check_sooner(site: &mut Site, rest: Duration, now: Timestamp) {
    let rested_at = site.health.checked_at.map_or(now, |checked_at| now.max(checked_at + rest));
    if site.schedule.pinned_ms.is_none() && rested_at < site.schedule.next_check_at {
        site.check_at(rested_at);
    }
}

/// Postpones a site's checks and page fetches until the time that it has asked for.
pub fn wait_until(site: &mut Site, until: Timestamp) {
    let schedule = &mut site.schedule;
    schedule.wait_until = schedule.wait_until.max(Some(until));
    schedule.fetch_after = schedule.fetch_after.map(|after| after.max(until));
    site.check_at(site.schedule.next_check_at);
}

/// Keeps the `Crawl-delay` between any two visits, whether they are checks or page fetches.
pub fn observe_crawl_delay(site: &mut Site, delay: Duration, was_a_check: bool, now: Timestamp) {
    let delay = delay.min(LONGEST_REQUESTED_DELAY);
    let free_at = now + delay;
    wait_until(site, free_at);
    // Checks go first, so under a long delay they would take every turn and no page would be
    // fetched.
    if was_a_check && site.schedule.fetch_after == Some(free_at) {
        site.check_at(site.schedule.next_check_at.max(free_at + delay));
    }
}

/// Reschedules a check that we cancelled or could not make. Such a check says nothing about the
/// site.
pub fn put_off(
    site: &mut Site,
    outcome: Outcome,
    retry_after: Option<Duration>,
    wikis: &Wikis,
    now: Timestamp,
) {
    if let Some(wait) = retry_after {
        wait_until(site, now + wait);
    } else if outcome == Outcome::GaveWay && !site.schedule.gave_way {
        site.schedule.gave_way = true;
        site.schedule.add_reason(Reason::GaveWay);
    } else {
        site.check_at(now + wikis.fastest);
    }
}

/// Whether a request waits for the site's requested delay, or is given up for now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RequestWait {
    After(Duration),
    /// The wait is too long to hold a slot or to keep a visitor waiting.
    Deferred(Duration),
}

/// Decides what happens to a request to a site that accepts none before `free_at`.
pub fn passage(free_at: Option<Timestamp>, timeout: Duration, now: Timestamp) -> RequestWait {
    match free_at.map_or(Duration::ZERO, |free_at| free_at.since(now)) {
        wait if wait > timeout => RequestWait::Deferred(wait),
        wait => RequestWait::After(wait),
    }
}

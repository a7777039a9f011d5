//! Remembers until when each host has asked this process to wait.

use std::{collections::HashMap, ops::Range, time::Duration};

use parking_lot::Mutex;
use policy::rules::politeness::{RequestWait, passage};
use protocol::Timestamp;

/// Expired delays are dropped only once the map holds this many.
const PRUNE_FROM: usize = 1024;

#[derive(Default)]
pub(crate) struct RequestedDelays(Mutex<HashMap<String, Range<Timestamp>>>);

/// The allowance for two tasks that read the clock in one order and take the lock in the other.
const SKEW: Duration = Duration::from_secs(1);

/// Returns the end of the requested delay, if it applies now. A delay that starts in the future was
/// noted while the clock was ahead, and is ignored.
fn in_force(requested: Option<&Range<Timestamp>>, now: Timestamp) -> Option<Timestamp> {
    requested
        .filter(|requested| (requested.start - SKEW..requested.end).contains(&now))
        .map(|requested| requested.end)
}

fn insert(
    requested_delays: &mut HashMap<String, Range<Timestamp>>,
    name: String,
    requested: Range<Timestamp>,
) {
    if requested_delays.len() >= PRUNE_FROM && requested_delays.len() == requested_delays.capacity()
    {
        requested_delays.retain(|_, kept| kept.contains(&requested.start));
    }
    requested_delays.insert(name, requested);
}

impl RequestedDelays {
    pub fn free_at(&self, name: &str, now: Timestamp) -> Option<Timestamp> {
        in_force(self.0.lock().get(name), now)
    }

    pub fn note(&self, name: String, until: Timestamp, now: Timestamp) {
        let mut requested_delays = self.0.lock();
        let until =
            in_force(requested_delays.get(&name), now).map_or(until, |kept| kept.max(until));
        insert(&mut requested_delays, name, now..until);
    }

    /// Returns how long this request must wait. Unless it is deferred, the next request must wait
    /// `delay` longer.
    pub fn take_turn(
        &self,
        name: String,
        delay: Duration,
        timeout: Duration,
        now: Timestamp,
    ) -> RequestWait {
        let mut requested_delays = self.0.lock();
        let turn = passage(in_force(requested_delays.get(&name), now), timeout, now);
        if let RequestWait::After(wait) = turn {
            insert(&mut requested_delays, name, now..now + wait + delay);
        }
        turn
    }
}

//! Until when each host has asked this process to wait.

use std::{collections::HashMap, ops::Range, time::Duration};

use parking_lot::Mutex;
use policy::rules::politeness::{Passage, passage};
use protocol::Timestamp;

/// Past this many, those that have lapsed are dropped.
const TIDY_FROM: usize = 1024;

#[derive(Default)]
pub(crate) struct Wishes(Mutex<HashMap<String, Range<Timestamp>>>);

/// Two tasks can read the clock in one order and come here in the other.
const SKEW: Duration = Duration::from_secs(1);

/// A wish that was noted by a clock that was ahead counts for nothing.
fn in_force(wish: Option<&Range<Timestamp>>, now: Timestamp) -> Option<Timestamp> {
    wish.filter(|wish| (wish.start - SKEW..wish.end).contains(&now)).map(|wish| wish.end)
}

fn insert(wishes: &mut HashMap<String, Range<Timestamp>>, name: String, wish: Range<Timestamp>) {
    if wishes.len() >= TIDY_FROM && wishes.len() == wishes.capacity() {
        wishes.retain(|_, kept| kept.contains(&wish.start));
    }
    wishes.insert(name, wish);
}

impl Wishes {
    pub fn free_at(&self, name: &str, now: Timestamp) -> Option<Timestamp> {
        in_force(self.0.lock().get(name), now)
    }

    pub fn note(&self, name: String, until: Timestamp, now: Timestamp) {
        let mut wishes = self.0.lock();
        let until = in_force(wishes.get(&name), now).map_or(until, |kept| kept.max(until));
        insert(&mut wishes, name, now..until);
    }

    /// Unless the request is deferred, the next one waits `delay` longer.
    pub fn take_turn(
        &self,
        name: String,
        delay: Duration,
        timeout: Duration,
        now: Timestamp,
    ) -> Passage {
        let mut wishes = self.0.lock();
        let turn = passage(in_force(wishes.get(&name), now), timeout, now);
        if let Passage::After(wait) = turn {
            insert(&mut wishes, name, now..now + wait + delay);
        }
        turn
    }
}

//! Replays a peer group's edits against a schedule, to measure requests against delay. The schedule
//! learns of an edit only once a check has found it.

use std::{cmp::Reverse, collections::BinaryHeap, iter::Sum, time::Duration};

use protocol::{SiteKind, Timestamp};
use rand::{Rng, RngExt};

use super::{
    activity::{Habit, PeerActivity, Weights},
    interval::{Inputs, JITTER, Schedule},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Strategy {
    /// Only the promised intervals: the active one for active wikis, and the slowest for the rest.
    Fixed,
    /// The real schedule.
    Adaptive(Weights),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub requests: u64,
    pub edits: u64,
    pub total_delay: Duration,
}

impl Tally {
    pub fn mean_delay(&self) -> f64 {
        self.total_delay.as_secs_f64() / self.edits as f64
    }
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |sum, more| Self {
            requests: sum.requests + more.requests,
            edits: sum.edits + more.edits,
            total_delay: sum.total_delay + more.total_delay,
        })
    }
}

/// What the checks so far have found of a wiki.
#[derive(Clone, Copy, Default)]
struct Known {
    changed_at: Option<Timestamp>,
    habit: Habit,
    tally: Tally,
}

/// Simulates checking each wiki from its first edit to its last, at the default settings. Each
/// wiki's edits must be in order.
pub fn replay(peers: &[&[Timestamp]], strategy: Strategy, rng: &mut impl Rng) -> Vec<Tally> {
    let mut schedule = Schedule::default();
    if let Strategy::Adaptive(weights) = strategy {
        schedule.weights = weights;
    }
    let firsts = peers.iter().zip(0..).filter_map(|(edits, wiki)| Some((*edits.first()?, wiki)));
    let mut due: BinaryHeap<Reverse<(Timestamp, usize)>> = firsts.map(Reverse).collect();
    let mut known = vec![Known::default(); peers.len()];
    let mut activity = PeerActivity::default();
    let mut recount_at = Timestamp::NEVER;
    while let Some(Reverse((now, wiki))) = due.pop() {
        if recount_at <= now {
            (activity, recount_at) = (count(&known, &schedule, now), Timestamp::NEVER);
        }
        let Known { changed_at, habit, tally } = &mut known[wiki];
        tally.requests += 1;
        for &edit in peers[wiki][tally.edits as usize..].iter().take_while(|edit| **edit <= now) {
            tally.edits += 1;
            tally.total_delay += now.since(edit);
            *habit = habit.with_edit(changed_at.replace(edit).map(|last| edit.since(last)));
            // Assume the worst case: the crawler's next count of peers' activity is a full period
            // away.
            recount_at = recount_at.min(now + PeerActivity::counted_every(&schedule.wikis));
        }
        let wait = match strategy {
            Strategy::Fixed => {
                let is_active = schedule.is_active(*changed_at, now);
                let length = if is_active { schedule.wikis.active } else { schedule.wikis.slowest };
                length.mul_f64(rng.random_range(JITTER))
            }
            Strategy::Adaptive(_) => {
                let healthy = Inputs::healthy(SiteKind::Wiki, *changed_at);
                let inputs = Inputs { habit: *habit, peers: activity, ..healthy };
                schedule.interval(&inputs, now).jittered(rng)
            }
        };
        if (tally.edits as usize) < peers[wiki].len() {
            due.push(Reverse((now + wait, wiki)));
        }
    }
    known.into_iter().map(|known| known.tally).collect()
}

fn count(known: &[Known], schedule: &Schedule, now: Timestamp) -> PeerActivity {
    let mut edits: Vec<Timestamp> = known.iter().filter_map(|known| known.changed_at).collect();
    let members = edits.len();
    edits.retain(|edit| schedule.is_active(Some(*edit), now));
    PeerActivity::new(&edits, members, &schedule.wikis, now)
}

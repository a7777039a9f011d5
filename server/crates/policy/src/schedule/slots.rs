//! Who gets a domain's few connections, its slots.

use std::time::Duration;

use crate::settings::Wikis;

/// A check that has used this share of its promise cannot wait for a stalled request.
const PRESSING: f64 = 0.75;

/// The queues of due sites. Each has room of its own in a crawler. The numbers are a storage format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lane {
    ActiveWikis = 0,
    Wikis = 1,
    Instances = 2,
    Candidates = 3,
    /// Wikis whose last check failed or gave way.
    Failing = 4,
    /// Wikis that were never checked.
    New = 5,
    /// Those that a visitor is waiting for.
    Awaited = 6,
}

impl Lane {
    pub const ALL: [Self; 7] = [
        Self::ActiveWikis,
        Self::Wikis,
        Self::Instances,
        Self::Candidates,
        Self::Failing,
        Self::New,
        Self::Awaited,
    ];
    /// Those whose sites were promised an interval.
    pub const PROMISED: [Self; 3] = [Self::ActiveWikis, Self::Wikis, Self::Instances];

    pub fn from_number(number: i32) -> Self {
        Self::ALL.into_iter().find(|lane| *lane as i32 == number).unwrap_or(Self::Wikis)
    }

    /// How many of a domain's slots this lane may hold.
    pub fn share(self, per_domain: usize) -> usize {
        match self {
            Self::Failing => (per_domain / 4).max(1),
            Self::Awaited => per_domain.div_ceil(2),
            _ => per_domain,
        }
    }
}

/// A check that is due.
#[derive(Clone, Copy, Debug)]
pub struct Claim {
    pub lane: Lane,
    pub since_last_check: Duration,
    pub since_due: Duration,
    pub failures: i32,
}

/// One domain's slots.
#[derive(Clone, Debug, Default)]
pub struct Slots {
    checks: Vec<Lane>,
    /// Readings of old pages, and reservations.
    pub others: usize,
}

impl Slots {
    pub fn take(&mut self, lane: Lane) {
        self.checks.push(lane);
    }

    pub fn are_full(&self, per_domain: usize) -> bool {
        self.checks.len() + self.others >= per_domain
    }

    pub fn have_room_for(&self, lane: Lane, per_domain: usize) -> bool {
        !self.are_full(per_domain) && self.held_by(lane) < lane.share(per_domain)
    }

    fn held_by(&self, lane: Lane) -> usize {
        self.checks.iter().filter(|held| **held == lane).count()
    }

    /// The higher, the sooner the claim gets a slot. At 1, its promise is used up.
    pub fn rank(&self, claim: &Claim, per_domain: usize, wikis: &Wikis) -> f64 {
        // Time in which it was not due, as while its farm was down, makes no check late.
        let used = |promise| {
            let at_most = 0.9 + claim.since_due.div_duration_f64(promise);
            claim.since_last_check.div_duration_f64(promise).min(at_most)
        };
        // With no promise to be late against, these are sure of one slot, if that leaves most to the rest.
        let has_turn = |fewest_slots| per_domain >= fewest_slots && self.held_by(claim.lane) == 0;
        let waited = claim.since_due.div_duration_f64(wikis.slowest).min(1.0);
        match claim.lane {
            Lane::Awaited => 4e9 - waited,
            Lane::New if has_turn(2) => 3e9 + waited,
            // One that has only just begun to fail may well be fine.
            Lane::Failing if has_turn(3) => 2e9 + waited / 2.0 - f64::from(claim.failures.min(3)),
            Lane::ActiveWikis => used(wikis.active),
            Lane::Wikis => used(wikis.slowest),
            Lane::New | Lane::Failing | Lane::Instances | Lane::Candidates => waited * PRESSING,
        }
    }
}

/// An active wiki that was last checked this long ago makes its domain's stalled requests give way.
pub fn pressing_after(wikis: &Wikis) -> Duration {
    wikis.active.mul_f64(PRESSING)
}

/// How long a request may take before it counts as stalled. `usual` is its site's response time.
pub fn stalled_after(timeout: Duration, usual: Duration) -> Duration {
    (timeout / 8).max(usual.saturating_mul(4))
}

//! Decides which checks get a domain's slots, the few connections that we may open to it at once.

use std::time::Duration;

use crate::settings::Wikis;

/// A check that has used this share of its promised interval cannot wait for a stalled request.
const PRESSING: f64 = 0.75;

/// The queues of due sites. Each has its own capacity in a crawler. The numbers are a storage
/// format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lane {
    ActiveWikis = 0,
    Wikis = 1,
    Instances = 2,
    Candidates = 3,
    /// Wikis whose last check failed, or was cancelled to free its slot.
    Failing = 4,
    /// Wikis that were never checked.
    New = 5,
    /// Sites that a visitor is waiting for.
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
    /// The lanes whose sites are promised a longest interval.
    pub const PROMISED: [Self; 3] = [Self::ActiveWikis, Self::Wikis, Self::Instances];

    pub fn from_number(number: i32) -> Self {
        Self::ALL.into_iter().find(|lane| *lane as i32 == number).unwrap_or(Self::Wikis)
    }

    /// Returns how many of a domain's slots this lane may hold. Failing wikis may hold a quarter,
    /// and checks that a visitor waits for may hold half.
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
    /// The number of slots held by fetches of old pages and by reservations.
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

    /// Ranks a claim to a free slot, where the highest wins. Checks that a visitor waits for come
    /// first, then one first check, then one failing wiki. Healthy wikis rank by the share of their
    /// promised interval that has passed, so 1 means that it is used up. All other checks rank by
    /// how long they have waited, and above `PRESSING` only on a domain with too few slots.
    pub fn rank(&self, claim: &Claim, per_domain: usize, wikis: &Wikis) -> f64 {
        // Time in which the site was not due, as while its farm was down, does not make its check
        // late.
        let used = |promise| {
            let at_most = 0.9 + claim.since_due.div_duration_f64(promise);
            claim.since_last_check.div_duration_f64(promise).min(at_most)
        };
        // New and failing wikis have no promised interval, so each of those lanes is guaranteed one
        // slot, provided that the domain has enough slots for the rest.
        let has_turn = |fewest_slots| per_domain >= fewest_slots && self.held_by(claim.lane) == 0;
        let waited = claim.since_due.div_duration_f64(wikis.slowest).min(1.0);
        match claim.lane {
            Lane::Awaited => 4e9 - waited,
            Lane::New if has_turn(2) => 3e9 + waited,
            // Fewer failures rank higher, because a wiki that has only just begun to fail may well
            // be fine.
            Lane::Failing if has_turn(3) => 2e9 + waited / 2.0 - f64::from(claim.failures.min(3)),
            // Without a slot of their own, they get their turn by waiting.
            Lane::New if per_domain < 2 => claim.since_due.div_duration_f64(wikis.active),
            Lane::Failing if per_domain < 3 => claim.since_due.div_duration_f64(10 * wikis.active),
            Lane::ActiveWikis => used(wikis.active),
            Lane::Wikis => used(wikis.slowest),
            Lane::New | Lane::Failing | Lane::Instances | Lane::Candidates => waited * PRESSING,
        }
    }
}

/// Once an active wiki has gone unchecked this long, its domain's stalled requests are cancelled.
pub fn pressing_after(wikis: &Wikis) -> Duration {
    wikis.active.mul_f64(PRESSING)
}

/// Returns how long a request may take before it counts as stalled: an eighth of the timeout, or
/// four times its site's `usual` response time if that is longer.
pub fn stalled_after(timeout: Duration, usual: Duration) -> Duration {
    (timeout / 8).max(usual.saturating_mul(4))
}

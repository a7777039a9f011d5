//! What anonymous requests may make us compute.
//!
//! Such work runs one piece at a time. A client then owes a multiple of the time that its piece
//! took, and waits that out before its next. So a crowd shares an eighth of a core, and a newcomer,
//! who owes nothing, goes ahead of it.

use std::time::Duration;

/// What a client may owe without waiting. A feed reader that fetches every wiki's feed stays within it.
const CREDIT: Duration = Duration::from_secs(60);
/// Longer than this, it was the database that was slow.
const DEAREST: Duration = Duration::from_secs(2);
/// Work that was abandoned may run on unseen, so it counts as at least this.
pub const ABANDONED: Duration = Duration::from_millis(250);
/// A request that has had no turn by then is refused.
pub const LONGEST_WAIT: Duration = Duration::from_secs(30);
/// A reader who takes nothing for this long is dropped.
pub const LONGEST_STALL: Duration = Duration::from_secs(30);
pub const MOST_EXPORTS: usize = 64;
pub const EXPORTS_A_CLIENT: usize = 4;
pub const STREAMS_A_CLIENT: usize = 100;
/// What it counts as to have a page and its picture fetched, which is mostly waiting.
pub const FETCHING_A_PICTURE: Duration = Duration::from_millis(20);

/// What it counts as to have so many names looked up, of which some may have to be tried.
pub fn looking_up(names: usize) -> Duration {
    Duration::from_micros(200 * names as u64)
}

/// What it counts as to save a roster of so many lines, with the trying of its hosts.
pub fn saving(lines: usize) -> Duration {
    Duration::from_micros(2000 + 150 * lines as u64)
}

/// What sending a large answer counts as.
pub fn sending(bytes: u64) -> Duration {
    Duration::from_nanos(2 * bytes)
}

/// Who else wants work done.
#[derive(Clone, Copy, Debug)]
pub struct Crowd {
    /// Those that are waiting or at work.
    pub requests: u32,
    /// How many clients those come from.
    pub clients: u32,
}

/// One client's account.
#[derive(Clone, Copy, Debug, Default)]
pub struct Debt {
    /// On a clock that never goes back.
    paid_at: Duration,
}

impl Debt {
    pub fn wait(self, now: Duration) -> Duration {
        self.paid_at.saturating_sub(now + CREDIT)
    }

    pub fn is_paid(self, now: Duration) -> bool {
        self.paid_at <= now
    }

    /// A request that keeps nobody waiting may have half a core. Sixteen at once count as a client.
    pub fn charge(&mut self, took: Duration, crowd: Crowd, now: Duration) {
        let factor =
            if crowd.requests > 1 { 8 * crowd.clients.max(crowd.requests / 16) } else { 2 };
        let price = (took.min(DEAREST) * factor).min(2 * CREDIT);
        self.paid_at = self.paid_at.max(now.saturating_sub(took)) + price;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The share of an hour that clients who never stop asking get, when each piece takes 100 ms.
    fn share_of_a_core(clients: u32, requests: u32) -> f64 {
        let (piece, hour) = (Duration::from_millis(100), Duration::from_secs(3600));
        let (mut debts, mut now, mut worked) =
            (vec![Debt::default(); clients as usize], Duration::ZERO, Duration::ZERO);
        while now < hour {
            let debt = debts.iter_mut().min_by_key(|debt| debt.wait(now)).unwrap();
            now += debt.wait(now) + piece;
            debt.charge(piece, Crowd { requests, clients }, now);
            worked += piece;
        }
        worked.div_duration_f64(now)
    }

    #[test]
    fn a_crowd_of_any_size_gets_an_eighth_of_a_core_at_most_and_one_client_alone_half() {
        for (clients, requests, share) in
            [(1, 1, 0.5), (1, 8, 0.125), (1, 40, 0.0625), (2, 2, 0.125), (40, 40, 0.125)]
        {
            let got = share_of_a_core(clients, requests);
            assert!((share..share * 1.05).contains(&got), "{clients} clients got {got}");
        }
    }
}

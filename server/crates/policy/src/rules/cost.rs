//! What anonymous requests may make us compute, and who goes first when they compete.

use std::{collections::HashMap, hash::Hash, time::Duration};

/// The most requests that may wait for a turn. A feed reader may ask for hundreds of feeds at once,
/// and must get them all.
pub const MOST_WAITING: usize = 2_000;
/// A request that has waited this long without a turn is refused.
pub const LONGEST_WAIT: Duration = Duration::from_secs(30);
/// A client that accepts no data for this long is disconnected.
pub const LONGEST_STALL: Duration = Duration::from_secs(30);
pub const MOST_EXPORTS: usize = 64;
pub const EXPORTS_A_CLIENT: usize = 4;
/// A request's body waits in memory for its turn, so only so many larger than this are taken at once.
pub const SMALL_BODY: u64 = 128 << 10;
pub const MOST_UPLOADS: usize = 24;
pub const UPLOADS_A_CLIENT: usize = 6;
pub const STREAMS_A_CLIENT: usize = 100;
/// This much time spent waiting or working counts as one more request. A scraper asks again as soon
/// as it is answered. Among hundreds of scrapers each gets fewer answers than a reader does, so
/// only its constant waiting tells it apart.
const ONE_REQUEST: Duration = Duration::from_millis(100);
const HALF_A_MINUTE: Duration = Duration::from_secs(30);

/// Returns how many expensive requests may run at once: one for each core, and one fewer while the
/// crawler is behind.
pub fn permits(cores: usize, is_crawler_behind: bool) -> usize {
    cores.saturating_sub(is_crawler_behind.into()).max(1)
}

/// How much each client has asked for in the current half minute and the one before.
#[derive(Debug)]
pub struct Demand<Client> {
    half_minute: u64,
    current: HashMap<Client, Duration>,
    previous: HashMap<Client, Duration>,
}

impl<Client> Default for Demand<Client> {
    fn default() -> Self {
        Self { half_minute: 0, current: HashMap::new(), previous: HashMap::new() }
    }
}

impl<Client: Eq + Hash> Demand<Client> {
    /// Counts one request. `now` must come from a monotonic clock.
    pub fn note_request(&mut self, client: Client, now: Duration) {
        self.note_time(client, ONE_REQUEST, now);
    }

    /// Notes how long a request waited and worked.
    pub fn note_time(&mut self, client: Client, took: Duration, now: Duration) {
        let half_minute = now.as_secs() / HALF_A_MINUTE.as_secs();
        for _ in (self.half_minute..half_minute).take(2) {
            self.previous = std::mem::take(&mut self.current);
        }
        self.half_minute = self.half_minute.max(half_minute);
        *self.current.entry(client).or_default() += took;
    }

    pub fn of(&self, client: &Client) -> Duration {
        self.current.get(client).into_iter().chain(self.previous.get(client)).sum()
    }

    /// Returns a waiting request's position in the line, where the lowest goes first. It falls as
    /// the request waits, or a school behind one address would never get past a crowd of scrapers.
    pub fn position(&self, client: &Client, waited: Duration) -> Duration {
        self.of(client).div_f64(1.0 + waited.as_secs_f64())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waiting_counts_as_asking_and_both_are_forgotten_within_a_minute() {
        let (mut demand, second) = (Demand::default(), Duration::from_secs(1));
        (0..20).for_each(|_| demand.note_request("reader", second));
        demand.note_request("scraper", second);
        demand.note_time("scraper", 3 * second, 31 * second);
        assert!(demand.of(&"reader") < demand.of(&"scraper"));
        demand.note_request("other", 61 * second);
        assert_eq!((demand.of(&"reader"), demand.of(&"scraper")), (Duration::ZERO, 3 * second));
    }

    #[test]
    fn a_client_that_asked_five_times_as_much_goes_first_after_waiting_five_seconds() {
        let (mut demand, second) = (Demand::default(), Duration::from_secs(1));
        demand.note_time("school", 50 * second, second);
        demand.note_time("scraper", 10 * second, second);
        let scraper = demand.position(&"scraper", Duration::ZERO);
        assert!(demand.position(&"school", 3 * second) > scraper);
        assert!(demand.position(&"school", 5 * second) < scraper);
    }

    #[test]
    fn a_crawler_that_is_behind_takes_one_core_but_never_the_last() {
        assert_eq!([permits(4, false), permits(4, true), permits(1, true)], [4, 3, 1]);
    }
}

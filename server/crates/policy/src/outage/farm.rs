//! A farm is one server: what some of its wikis' answers say about the rest.

use std::time::Duration;

use crate::{
    schedule::Schedule,
    settings::{HOUR, Outage},
};

/// How many of a farm's wikis stand for it.
pub const SAMPLE: usize = 10;
/// How many of a farm's wikis must ask us to wait before all of them do.
const SEVERAL: usize = 3;

/// What has become of a domain's wikis since any of them last answered.
#[derive(Clone, Copy, Debug)]
pub struct Silence {
    /// How many were up then.
    pub wikis: usize,
    /// How many of those have failed.
    pub failed: usize,
    /// Since the first of them did.
    pub lasted: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finding {
    Nothing,
    /// Left to their hourly checks, a dead farm's wikis would fall too far apart to tell.
    AskSample,
    /// The farm is down, unless the fault is ours.
    Down,
}

impl Silence {
    /// A farm of under `fewest` wikis makes no incident, and each of them falls by itself.
    pub fn finding(&self, fewest: usize, schedule: &Schedule) -> Finding {
        // About as long as one wiki takes to fail three times.
        let is_lasting = self.lasted >= schedule.wikis.fastest.mul_f64(1.75);
        match self.failed {
            0 => Finding::Nothing,
            failed if failed < self.wikis.min(SAMPLE) && (failed > 1 || is_lasting) => {
                Finding::AskSample
            }
            failed if failed >= self.wikis.min(SAMPLE) && is_lasting && self.wikis >= fewest => {
                Finding::Down
            }
            _ => Finding::Nothing,
        }
    }
}

/// How often one wiki of a farm that is down is asked.
pub fn sample_every(down_for: Duration, outage: &Outage, schedule: &Schedule) -> Duration {
    let later = schedule.wikis.active.max(outage.recheck_every);
    if down_for < HOUR { outage.recheck_every } else { later }
}

/// How long the siblings of one wiki that answered 429 ease off: too briefly to break their promise.
pub fn easing(schedule: &Schedule) -> Duration {
    schedule.wikis.fastest.mul_f64(0.4)
}

/// A wiki that has lately answered 429.
#[derive(Clone, Copy, Debug)]
pub struct Wish {
    pub wait: Duration,
    /// Whether no wiki of its farm has answered well since.
    pub is_unchallenged: bool,
}

/// How long a whole farm of `wikis` waits. A few among hundreds that answer do not speak for it.
pub fn common_wait(wishes: &[Wish], wikis: usize, schedule: &Schedule) -> Option<Duration> {
    let several = SEVERAL.min(wikis).max(2);
    let is_common = wishes.len() >= several.max(wikis / 10)
        || wishes.iter().filter(|wish| wish.is_unchallenged).count() >= several;
    let shortest = wishes.iter().map(|wish| wish.wait).min().filter(|_| is_common)?;
    Some(shortest.clamp(schedule.wikis.fastest, schedule.wikis.slowest))
}

//! The signals that an inactive wiki will be edited again: its last edit, its habit, and its peers'
//! activity.
//!
//! A habit and busy peers add checks in proportion to the activity behind them. Their cost
//! therefore stays a fixed share of what that activity already costs in promised checks, however
//! large or quiet the peer group is.

use std::time::Duration;

use protocol::Timestamp;

use crate::settings::{DAY, Wikis};

const WEEK: Duration = DAY.saturating_mul(7);
const HABIT_FADES_OVER: Duration = DAY.saturating_mul(730);

fn faded(count: f64, after: Duration, over: Duration) -> f64 {
    count * (-after.div_duration_f64(over)).exp()
}

/// Returns how fast peers' activity fades, which is two days at the default settings.
fn peers_fade_over(wikis: &Wikis) -> Duration {
    wikis.active_for / 7 * 2
}

/// How much time a wiki has spent active, as of its last edit. Older activity counts for less.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Habit {
    pub active_ms: i64,
}

impl Habit {
    /// Returns the habit after an edit that came `pause` after the one before. An edit adds up to a
    /// week.
    pub fn with_edit(self, pause: Option<Duration>) -> Self {
        let pause = pause.unwrap_or(WEEK);
        let kept = faded(self.active_ms as f64, pause, HABIT_FADES_OVER).round() as i64;
        Self { active_ms: kept + pause.min(WEEK).as_millis() as i64 }
    }

    /// Returns the habit in weeks, faded by `age`, the time since the last edit.
    pub fn weeks(self, age: Duration) -> f64 {
        faded(self.active_ms as f64 / WEEK.as_millis() as f64, age, HABIT_FADES_OVER)
    }
}

/// How much of a peer group was edited lately.
#[derive(Clone, Copy, Debug, Default)]
pub struct PeerActivity {
    share: f64,
    at: Timestamp,
}

impl PeerActivity {
    /// Measures a peer group of `members` wikis. `edits` holds the last edit of each active one.
    pub fn new(edits: &[Timestamp], members: usize, wikis: &Wikis, now: Timestamp) -> Self {
        let weight = |edit: &Timestamp| faded(1.0, now.since(*edit), peers_fade_over(wikis));
        let peers = members.saturating_sub(1).max(1) as f64;
        Self { share: (edits.iter().map(weight).sum::<f64>() / peers).min(1.0), at: now }
    }

    /// Returns how often peers' activity is counted, which is every five minutes at the default
    /// settings.
    pub fn counted_every(wikis: &Wikis) -> Duration {
        wikis.active.saturating_mul(5)
    }

    /// Returns the share of a wiki's peers that were edited lately. A peer that was edited two days
    /// ago counts as about a third.
    pub fn share(self, wikis: &Wikis, now: Timestamp) -> f64 {
        faded(self.share, now.since(self.at), peers_fade_over(wikis))
    }
}

/// The weight of each signal. `examples/freshness` fits them to real edits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weights {
    /// With no other signal, the interval is this many times the square root of the last edit's
    /// age, in seconds.
    pub age: f64,
    /// The checks a day for each week of the habit.
    pub habit: f64,
    /// The checks a day when every peer has just been edited.
    pub peers: f64,
}

impl Default for Weights {
    fn default() -> Self {
        Self { age: 1.1, habit: 4.5, peers: 450.0 }
    }
}

impl Weights {
    /// Returns the edit rates that the age, the habit and the peers each suggest. The best interval
    /// is one over the square root of their sum.
    pub(super) fn rates(self, age: Duration, weeks: f64, peer_share: f64) -> [f64; 3] {
        let rate = |checks_a_day: f64| (checks_a_day / DAY.as_secs_f64()).powi(2);
        let by_age = 1.0 / (self.age.powi(2) * age.as_secs_f64());
        [by_age, rate(self.habit * weeks), rate(self.peers * peer_share)]
    }
}

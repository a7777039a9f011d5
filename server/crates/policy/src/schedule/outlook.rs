//! The signs that a sleeping wiki will wake: its last edit, its habit, and its farm's activity.
//!
//! A habit and a busy farm ask for checks in proportion to the activity behind them. So what they
//! cost stays a share of what that activity costs under the promise, however large or sleepy the farm.

use std::time::Duration;

use protocol::Timestamp;

use crate::settings::{DAY, Wikis};

const WEEK: Duration = DAY.saturating_mul(7);
const HABIT_FADES_OVER: Duration = DAY.saturating_mul(730);

fn faded(count: f64, after: Duration, over: Duration) -> f64 {
    count * (-after.div_duration_f64(over)).exp()
}

/// Two days, at the default settings.
fn farm_fades_over(wikis: &Wikis) -> Duration {
    wikis.active_for / 7 * 2
}

/// How long a wiki has been active, with the past fading. It is as of its last edit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Habit {
    pub active_ms: i64,
}

impl Habit {
    /// With an edit that came this long after the one before. An edit makes a week active.
    pub fn with_edit(self, pause: Option<Duration>) -> Self {
        let pause = pause.unwrap_or(WEEK);
        let kept = faded(self.active_ms as f64, pause, HABIT_FADES_OVER).round() as i64;
        Self { active_ms: kept + pause.min(WEEK).as_millis() as i64 }
    }

    /// `age` is that of the last edit.
    pub fn weeks(self, age: Duration) -> f64 {
        faded(self.active_ms as f64 / WEEK.as_millis() as f64, age, HABIT_FADES_OVER)
    }
}

/// How much of a farm was edited lately.
#[derive(Clone, Copy, Debug, Default)]
pub struct PeerActivity {
    share: f64,
    at: Timestamp,
}

impl PeerActivity {
    /// `edits` has the last edit of each active wiki, of a farm with so many `members`.
    pub fn new(edits: &[Timestamp], members: usize, wikis: &Wikis, now: Timestamp) -> Self {
        let weight = |edit: &Timestamp| faded(1.0, now.since(*edit), farm_fades_over(wikis));
        let siblings = members.saturating_sub(1).max(1) as f64;
        Self { share: (edits.iter().map(weight).sum::<f64>() / siblings).min(1.0), at: now }
    }

    /// How often the farms are looked at anew.
    pub fn counted_every(wikis: &Wikis) -> Duration {
        wikis.active.saturating_mul(5)
    }

    /// Of a sleeping wiki's siblings. One that was edited two days ago counts as a third.
    pub fn share(self, wikis: &Wikis, now: Timestamp) -> f64 {
        faded(self.share, now.since(self.at), farm_fades_over(wikis))
    }
}

/// What each sign is worth. `examples/freshness` fits them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weights {
    /// With no other sign, the interval is this many times the root of the last edit's age, in seconds.
    pub age: f64,
    /// Checks a day for each week of the habit.
    pub habit: f64,
    /// Checks a day when every sibling has just been edited.
    pub farm: f64,
}

impl Default for Weights {
    fn default() -> Self {
        Self { age: 1.1, habit: 4.5, farm: 450.0 }
    }
}

impl Weights {
    /// What the age, the habit and the farm each say of the rate of edits. The best interval is
    /// one over the root of their sum.
    pub(super) fn rates(self, age: Duration, weeks: f64, farm_share: f64) -> [f64; 3] {
        let rate = |checks_a_day: f64| (checks_a_day / DAY.as_secs_f64()).powi(2);
        let by_age = 1.0 / (self.age.powi(2) * age.as_secs_f64());
        [by_age, rate(self.habit * weeks), rate(self.farm * farm_share)]
    }
}

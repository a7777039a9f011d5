//! Replays a wiki's edits against a schedule, to measure requests against delay.

use std::time::Duration;

use protocol::{SiteKind, Timestamp};
use rand::{Rng, RngExt};

use super::interval::{Inputs, Schedule};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// The promise and no more: the active interval for active wikis, the slowest for the rest.
    Fixed,
    /// The real schedule, kept ignorant of the wiki's rhythm.
    SquareRoot,
    /// The real schedule.
    Adaptive,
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

    /// Watches one wiki from the first of its `edits`, which are in order, to the last.
    pub fn replay(
        &mut self,
        schedule: &Schedule,
        strategy: Strategy,
        edits: &[Timestamp],
        rng: &mut impl Rng,
    ) {
        let Some(&(mut now)) = edits.first() else { return };
        let mut inputs = Inputs::healthy(SiteKind::Wiki, None);
        let mut unseen = edits.iter().copied().peekable();
        while unseen.peek().is_some() {
            self.requests += 1;
            let previous = inputs.changed_at;
            while let Some(edit) = unseen.next_if(|edit| *edit <= now) {
                self.edits += 1;
                self.total_delay += now.since(edit);
                inputs.changed_at = Some(edit);
            }
            if let (Strategy::Adaptive, Some(edit)) = (strategy, inputs.changed_at) {
                inputs.rhythm.record(edit, previous);
            }
            let wait = match strategy {
                Strategy::Fixed => {
                    let is_active = schedule.is_active(inputs.changed_at, now);
                    let length =
                        if is_active { schedule.wikis.active } else { schedule.wikis.slowest };
                    length.mul_f64(rng.random_range(super::interval::JITTER))
                }
                Strategy::SquareRoot | Strategy::Adaptive => {
                    schedule.interval(&inputs, now).jittered(rng)
                }
            };
            now = now + wait;
        }
    }
}

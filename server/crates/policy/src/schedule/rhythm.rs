//! The hours of the day at which a wiki's author tends to sit down and write.

use protocol::Timestamp;

use crate::settings::HOUR;

const HOURS: usize = 24;
/// What one sitting adds. With `MEMORY`, an hour's weight stays under 256.
const SITTING: f64 = 10.0;
/// How much of the past each new sitting leaves: about the last 25 count.
const MEMORY: f64 = 0.96;
/// Every hour starts with this weight, so that a few sittings prove little.
const PRIOR: f64 = 1.5;

/// A fading count of sittings by hour (UTC).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rhythm([f64; HOURS]);

impl Rhythm {
    /// Learns from an edit, if it came after a break.
    pub fn record(&mut self, edited_at: Timestamp, previous_edit: Option<Timestamp>) {
        if previous_edit.is_none_or(|previous| edited_at.since(previous) >= HOUR) {
            self.0 = self.0.map(|weight| weight * MEMORY);
            self.0[hour_of(edited_at)] += SITTING;
        }
    }

    /// What to multiply the interval by. Over a day it moves requests and adds none.
    pub fn stretch(&self, now: Timestamp) -> f64 {
        let at = |hour: usize| self.0[hour % HOURS];
        let root_of_rate = |hour: usize| {
            let (near, far) =
                (at(hour + 1) + at(hour + HOURS - 1), at(hour + 2) + at(hour + HOURS - 2));
            (PRIOR + (3.0 * at(hour) + 2.0 * near + far) / 9.0).sqrt()
        };
        (0..HOURS).map(root_of_rate).sum::<f64>() / HOURS as f64 / root_of_rate(hour_of(now))
    }

    /// Four hex digits an hour, in 256ths: a weight rounded to a whole number would never fade.
    /// This is a storage format.
    pub fn encode(&self) -> String {
        self.0.iter().map(|weight| format!("{:04x}", (weight * 256.0) as u16)).collect()
    }

    pub fn decode(stored: &str) -> Self {
        let weight =
            |hour: usize| u16::from_str_radix(stored.get(4 * hour..4 * hour + 4)?, 16).ok();
        Self(std::array::from_fn(|hour| weight(hour).map_or(0.0, f64::from) / 256.0))
    }
}

fn hour_of(time: Timestamp) -> usize {
    (time.0.div_euclid(3_600_000).rem_euclid(HOURS as i64)) as usize
}

//! The periods that digests cover, and how much of them is kept.

use std::{ops::Range, time::Duration};

use protocol::{Cadence, Timestamp};

use crate::settings::DAY;

pub const MOST_LINES: usize = 100;
/// While this many entries are stored, no further river gets a digest.
pub const MOST_STORED: i64 = 20_000;
/// How long an entry is kept, from the start of its period. By then no feed includes it.
pub const KEPT_FOR: Duration = Duration::from_hours(24 * 7 * 6);

/// The periods that a feed holds, the latest first: days in UTC, or weeks from Monday. All have ended.
pub fn periods(cadence: Cadence, now: Timestamp) -> Vec<Range<Timestamp>> {
    // 1970 began on a Thursday.
    let (length, shift, count) = match cadence {
        Cadence::Daily => (DAY, Duration::ZERO, 7),
        Cadence::Weekly => (7 * DAY, 3 * DAY, 4),
    };
    let end = (now + shift).floor(length) - shift;
    (0..count).map(|back| end - (back + 1) * length..end - back * length).collect()
}

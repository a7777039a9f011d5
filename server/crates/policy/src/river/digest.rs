//! The periods that digests cover, and how much of them is kept.

use std::{ops::Range, time::Duration};

use protocol::{Cadence, Timestamp, Zone};

use crate::settings::DAY;

pub const MOST_LINES: usize = 100;
/// While this many entries are stored, no further river gets a digest.
pub const MOST_STORED: i64 = 20_000;
/// How long an entry is kept, from the start of its period. By then no feed includes it.
pub const KEPT_FOR: Duration = Duration::from_hours(24 * 7 * 6);

/// The periods that a feed holds, the latest first: days, or weeks from Monday. All have ended.
pub fn periods(cadence: Cadence, now: Timestamp, zone: Zone) -> Vec<Range<Timestamp>> {
    // 1970 began on a Thursday.
    let since_monday = (zone.shift(now).0 / DAY.as_millis() as i64 + 3) % 7;
    let (days, gone, count) = match cadence {
        Cadence::Daily => (1, 0, 7),
        Cadence::Weekly => (7, since_monday, 4),
    };
    let edge = |back: i64| zone.midnight(now, -gone - back * days);
    (0..count).map(|back| edge(back + 1)..edge(back)).collect()
}

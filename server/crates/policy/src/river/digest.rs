//! The periods that digests cover, and how much of them is kept.

use std::{ops::Range, time::Duration};

use protocol::{Cadence, Timestamp, Zone};

pub const MOST_LINES: usize = 100;
/// While this many entries are stored, no further river gets a digest.
pub const MOST_STORED: i64 = 20_000;
/// How long an entry is kept, from the start of its period. By then no feed includes it.
pub const KEPT_FOR: Duration = Duration::from_hours(24 * 7 * 6);

/// The periods that a feed holds, the latest first: days, or weeks from Monday. All have ended.
pub fn periods(cadence: Cadence, now: Timestamp, zone: Zone) -> Vec<Range<Timestamp>> {
    let (count, edge): (i64, &dyn Fn(i64) -> Timestamp) = match cadence {
        Cadence::Daily => (7, &|back| zone.midnight(now, -back)),
        Cadence::Weekly => (4, &|back| zone.monday(now, -back)),
    };
    (0..count).map(|back| edge(back + 1)..edge(back)).collect()
}

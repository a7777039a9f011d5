//! How much the server keeps for readers, who need no account.

use std::time::Duration;

use crate::settings::DAY;

/// At this many, new readers are refused and none is evicted.
pub const MOST_READERS: i64 = 50_000;
/// A class behind one address must be able to start in one lesson.
pub const NEW_READERS_A_DAY: u32 = 200;
pub const CHANGES_A_MINUTE: u32 = 240;
pub const KEPT_UNUSED: Duration = DAY.saturating_mul(365);
/// Two devices may each fill their lists before they meet.
pub const MOST_CHOICES: usize = 4_200;
/// The most bytes of one reading.
pub const LARGEST: i64 = 1_800_000;
/// Readings of more bytes than `SMALL` share `ROOM_FOR_LARGE`, so that filling it harms no other.
pub const SMALL: i64 = 32_000;
pub const ROOM_FOR_LARGE: i64 = 500_000_000;

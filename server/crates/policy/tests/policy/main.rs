//! The schedule, the guard and the river's rules, on a simulated clock.
#![allow(clippy::unwrap_used)]

mod archive;
mod families;
mod guard;
mod schedule;

use protocol::Timestamp;

/// A midnight.
const START: Timestamp = Timestamp(1_699_920_000_000);

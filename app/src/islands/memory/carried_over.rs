//! Migrates the first release's read state to read marks. That release stored, under `seen`, the
//! newest position seen in each of twenty rivers.

use leptos::{prelude::ServerFnError, task::spawn_local};
use model::marks::Marks;

use super::{
    counts::unread_ranges,
    marks,
    storage::{recall, remember},
};

/// A position is a time in milliseconds, shifted left by this many bits.
const TIE_BITS: u32 = 20;

/// Takes the floor from the unfiltered river's position, or failing that from the river read last.
/// Items that other rivers had shown above the floor are marked as read.
pub fn carry_over() {
    let stored = recall("seen");
    let mark = |line: &str| {
        let (position, query) = line.split_once(' ')?;
        Some((position.parse::<i64>().ok()?.max(0), query.to_owned()))
    };
    let seen = Vec::from_iter(stored.lines().filter_map(mark));
    let Some((floor, _)) = seen.iter().find(|(_, query)| query.is_empty()).or(seen.first()) else {
        return;
    };
    let marks = marks::load().unwrap_or_else(|| {
        marks::begin(&Marks::from_floor(*floor), (floor >> TIE_BITS) + 1);
        Marks::from_floor(*floor)
    });
    spawn_local(async move {
        for (newest, query) in seen.into_iter().filter(|(position, _)| *position > marks.floor) {
            match unread_ranges(query, marks.for_counting(), newest).await {
                Ok((_, ranges)) => marks::set(&ranges, true),
                // That river no longer exists.
                Err(ServerFnError::ServerError(_)) => {}
                // The server was not reached, so the next page load tries again.
                Err(_) => return,
            }
        }
        remember("seen", "");
    });
}

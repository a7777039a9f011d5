//! The first release kept, under `seen`, the newest place that had been seen in each of twenty rivers.

use leptos::{prelude::ServerFnError, task::spawn_local};

use super::{
    counts::unread_positions,
    marks,
    storage::{recall, remember},
};
use crate::data::marks::Marks;

/// A place is a time in milliseconds, shifted by this.
const TIE_BITS: u32 = 20;

/// The whole river's place becomes the floor, or failing that the last read river's. What other rivers had shown above it is marked.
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
            match unread_positions(query, marks.to_string()).await {
                Ok(mut positions) => {
                    positions.retain(|position| *position <= newest);
                    marks::change(|marks| marks.mark(&positions));
                }
                // That river is gone.
                Err(ServerFnError::ServerError(_)) => {}
                // The next page tries again.
                Err(_) => return,
            }
        }
        remember("seen", "");
    });
}

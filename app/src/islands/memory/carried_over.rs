//! The first release kept, under `seen`, the newest place that had been seen in each of twenty rivers.

use leptos::{prelude::ServerFnError, task::spawn_local};

use super::{
    counts::unread_places,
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
        let (place, query) = line.split_once(' ')?;
        Some((place.parse::<i64>().ok()?.max(0), query.to_owned()))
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
        for (newest, query) in seen.into_iter().filter(|(place, _)| *place > marks.floor) {
            match unread_places(query, marks.to_string()).await {
                Ok(mut places) => {
                    places.retain(|place| *place <= newest);
                    marks::change(|marks| marks.mark(&places));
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

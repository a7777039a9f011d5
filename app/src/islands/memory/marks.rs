//! Storing a reader's read marks, and the time of their last visit.

use leptos::prelude::*;
use model::marks::{Marks, Range};

use super::storage::{self, Trouble, recall, remember};
use crate::{islands::browser, ui::time::MINUTE};

pub(super) const KEY: &str = "read-marks";
/// Where earlier releases kept the marks. A tab that still runs one would overwrite what it cannot read.
pub(super) const FORMER_KEY: &str = "marks";
/// An absence longer than this ends a visit.
const ABSENCE: i64 = 30 * MINUTE;

/// Returns a signal of the read marks. It holds `None` until the server has said where a new reader
/// starts.
pub fn watch() -> RwSignal<Option<Marks>> {
    storage::watch(load)
}

pub fn load() -> Option<Marks> {
    let text =
        Some(recall(KEY)).filter(|text| !text.is_empty()).unwrap_or_else(|| recall(FORMER_KEY));
    let marks = text.parse().ok();
    if marks.is_none() && !text.is_empty() {
        storage::report(Trouble::DamagedMarks);
    }
    marks
}

pub fn change(edit: impl FnOnce(&mut Marks)) {
    if let Some(mut marks) = load() {
        edit(&mut marks);
        store(&marks);
    }
}

pub fn store(marks: &Marks) {
    remember(KEY, &marks.to_string());
}

pub fn set(ranges: &[Range], is_read: bool) {
    change(|marks| marks.set(ranges.iter().copied(), is_read, browser::now()));
}

/// Stores these marks as if the reader had left with them at `last_here`.
pub fn begin(marks: &Marks, last_here: i64) {
    store(marks);
    was_last_here(last_here);
}

pub fn was_last_here(at: i64) {
    remember("here", &format!("{at} {at}"));
}

/// Returns when the previous visit ended or, on a first visit, when this one began. Times are by
/// the server's clock.
pub fn last_here(now: i64) -> Option<i64> {
    let stored = recall("here");
    let (earlier, latest) = stored.split_once(' ')?;
    let (earlier, latest): (i64, i64) = earlier.parse().ok().zip(latest.parse().ok())?;
    Some(if now.saturating_sub(latest) > ABSENCE { latest } else { earlier })
        .filter(|time| (0..now + ABSENCE).contains(time))
}

pub fn note_presence(now: i64) {
    remember("here", &format!("{} {now}", last_here(now).unwrap_or(now)));
}

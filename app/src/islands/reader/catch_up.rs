//! Catching up from where this reader left off, and without what they have muted.

use leptos::prelude::*;

use super::reading;
use crate::ui::base_path::at;
use crate::{
    data::preferences::{Preferences, address, joined},
    islands::{
        boxed::effect,
        browser,
        memory::{marks, preferences, storage},
    },
};

fn last_visit(now: i64) -> String {
    let time = |ms: i64| String::from(js_sys::Date::new(&(ms as f64).into()).to_iso_string());
    marks::last_here(now).map(|ms| format!("arrived={}", time(ms))).unwrap_or_default()
}

/// Returns the address at which to catch up on a river. Until the island is hydrated, the server
/// chooses the span.
pub fn link(
    query: String,
    mine: RwSignal<Preferences>,
    now: i64,
) -> impl Fn() -> String + Send + 'static {
    let span = RwSignal::new(String::new());
    let visits = storage::watch(|| storage::recall("here"));
    let has_span = query
        .split('&')
        .any(|pair| ["since=", "until=", "arrived="].iter().any(|name| pair.starts_with(name)));
    effect(move || {
        visits.track();
        if !has_span {
            span.set(last_visit(now));
        }
    });
    move || at(address("/catch-up", &joined(&mine.read().narrow(&query), &span.read())))
}

/// The island of `/catch-up`. It adds the reader's filters and last visit to the address, and shows
/// which rows are unread.
#[island]
pub fn CatchingUp(has_span: bool, now: i64) -> impl IntoView {
    let held = marks::watch();
    let mine = preferences::watch();
    effect(move || {
        mine.track();
        let asked = browser::query();
        let wanted = joined(
            &preferences::load().narrow(&asked),
            &if has_span { String::new() } else { last_visit(now) },
        );
        if wanted != asked {
            _ = location().replace(&at(address("/catch-up", &wanted)));
        }
    });
    effect(move || {
        held.track();
        reading::paint(".changed [data-positions]");
    });
}

//! Catching up from where this reader left off, and without what they have muted.

use leptos::prelude::*;
use model::query::RiverQuery;

use super::reading;
use crate::ui::base_path::at;
use crate::{
    data::preferences::{Preferences, address, joined, without},
    islands::{
        boxed::effect,
        browser,
        memory::{marks, preferences, storage},
    },
};

/// Gives a span and a zone to a query that has no span. Dates that name no zone are UTC's, and must
/// stay so.
fn since_last_visit(query: &str, now: i64) -> String {
    let time = |ms: i64| String::from(js_sys::Date::new(&(ms as f64).into()).to_iso_string());
    let span = marks::last_here(now).map(|ms| format!("arrived={}", time(ms)));
    browser::zoned(&joined(query, &span.unwrap_or_default()))
}

/// Returns the address at which to catch up on a river. Until the island is hydrated, the server
/// chooses the span.
pub fn link(
    query: String,
    mine: RwSignal<Preferences>,
    now: i64,
) -> impl Fn() -> String + Send + 'static {
    let visits = storage::watch(|| storage::recall("here"));
    let has_span = without(&query, &["since", "until", "arrived"]) != query;
    let own = RwSignal::new(query.clone());
    effect(move || {
        visits.track();
        if !has_span {
            own.set(since_last_visit(&query, now));
        }
    });
    move || at(address("/catch-up", &mine.read().narrow(&own.read())))
}

/// The island of `/catch-up`. It adds the reader's filters, zone and last visit to the address, and shows
/// which rows are unread.
#[island]
pub fn CatchingUp(has_span: bool, now: i64) -> impl IntoView {
    let held = marks::watch();
    let mine = preferences::watch();
    let hidden = Memo::new(move |_| mine.read().hidden.clone());
    effect(move || {
        hidden.track();
        let asked = browser::query();
        let wanted = preferences::load().narrow(&if has_span {
            asked.clone()
        } else {
            since_last_visit(&asked, now)
        });
        if wanted != asked {
            _ = location().replace(&at(address("/catch-up", &wanted)));
        }
    });
    // A wiki that is muted here leaves in place. On its own catch-up it stays, as on its own river.
    effect(move || {
        let is_alone =
            RiverQuery::parse(&browser::query()).is_ok_and(|query| query.sites.len() == 1);
        for part in browser::all("[data-site]") {
            let is_muted =
                part.get_attribute("data-site").is_some_and(|it| mine.read().muted.contains(&it));
            part.set_hidden(is_muted && !is_alone);
        }
    });
    effect(move || {
        held.track();
        reading::paint(".changed [data-positions]");
    });
}

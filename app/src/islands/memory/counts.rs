//! Asking the server how much is unread, whenever that may have changed.

use std::time::Duration;

use leptos::{prelude::*, task::spawn_local};
use model::{
    marks::{Marks, Range},
    text::grouped,
};

use super::{
    marks, preferences,
    storage::{self, Trouble},
};
#[cfg(feature = "ssr")]
use crate::data::source::source;
use crate::{
    data::unread::{Counts, Tally},
    islands::browser,
};

/// The event that a live river dispatches when it hears of a change.
pub const RIVER_CHANGED: &str = "river-changed";
const EVERY: Duration = Duration::from_secs(60);

#[server(prefix = "/fn", endpoint = "unread-counts")]
async fn fetch_counts(
    #[server(default)] rivers: String,
    #[server(default)] marks: String,
    ceiling: Option<i64>,
    #[server(default)] names_wikis: bool,
) -> Result<Counts, ServerFnError> {
    source()?.counts(&rivers, &marks, ceiling, names_wikis).await.map_err(ServerFnError::new)
}

#[server(prefix = "/fn", endpoint = "unread-ranges")]
pub async fn unread_ranges(
    #[server(default)] query: String,
    marks: String,
    ceiling: i64,
) -> Result<(usize, Vec<Range>), ServerFnError> {
    source()?.unread_ranges(&query, &marks, ceiling).await.map_err(ServerFnError::new)
}

/// The latest counts from the server, and the query strings of the rivers that they count.
#[derive(Clone, Default, PartialEq)]
pub struct Counted {
    pub counts: Counts,
    rivers: Vec<String>,
}

impl Counted {
    pub fn of(&self, query: &str) -> Option<&Tally> {
        self.counts.rivers.get(self.rivers.iter().position(|river| river == query)?)?.as_ref()
    }
}

/// Formats an unread count, as "1,144", or as "1,144+" if it is partial.
pub fn number(tally: &Tally) -> String {
    format!("{}{}", grouped(tally.count as i64), if tally.is_partial { "+" } else { "" })
}

/// Keeps counting some rivers, up to the position that `ceiling` gives.
pub fn watch(
    rivers: Memo<Vec<String>>,
    ceiling: fn() -> Option<i64>,
    names_wikis: bool,
) -> RwSignal<Counted> {
    let counted = RwSignal::new(Counted::default());
    let held = marks::watch();
    let turn = StoredValue::new(0_u32);
    let count = move || {
        if !browser::is_visible() && turn.get_value() > 0 {
            return;
        }
        turn.update_value(|turn| *turn += 1);
        let asked_in = turn.get_value();
        let rivers = rivers.get_untracked();
        let marks = marks::load();
        spawn_local(async move {
            let text = marks.as_ref().map(Marks::for_counting).unwrap_or_default();
            // If the request fails, the previous counts stay.
            let Ok(counts) = fetch_counts(rivers.join("\n"), text, ceiling(), names_wikis).await
            else {
                return;
            };
            let is_current = marks::load() == marks;
            if let Some((floor, at)) = counts.start.filter(|_| is_current) {
                if marks.is_some() {
                    storage::report(Trouble::DamagedMarks);
                }
                marks::begin(&Marks::from_floor(floor), at);
            }
            if browser::is_visible() {
                marks::note_presence(counts.now);
            }
            if turn.get_value() == asked_in {
                // The whole river, less what the reader leaves out, says how far they have read.
                let whole = preferences::load().narrow("");
                let now_counted = Counted { counts, rivers };
                if let Some(tally) = now_counted
                    .of(&whole)
                    .filter(|_| is_current && !preferences::has_lately_narrowed())
                {
                    marks::change(|marks| marks.settle(tally.settled));
                }
                counted.set(now_counted);
            }
        });
    };
    let soon = browser::throttled(Duration::from_millis(60), count);
    Effect::new(move |was_started: Option<()>| {
        held.track();
        _ = rivers.read();
        soon();
        if was_started.is_none() {
            browser::on(RIVER_CHANGED, browser::throttled(Duration::from_secs(1), count));
            for event in ["visibilitychange", "online", "pageshow"] {
                browser::on(event, soon.clone());
            }
            set_interval(count, EVERY);
        }
    });
    counted
}

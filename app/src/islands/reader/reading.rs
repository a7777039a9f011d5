//! Deciding when an item has been read. An element's `data-positions` attribute names the items
//! that it stands for.

use std::time::Duration;

use leptos::prelude::*;
use model::marks::{Marks, Range};
use web_sys::Element;

use crate::islands::{
    browser,
    memory::{marks, preferences},
};

/// How often we check which items are in view. An item counts as seen once two checks have found it
/// there.
const GLANCE: Duration = Duration::from_millis(400);

fn positions(element: &Element) -> Vec<Range> {
    let positions = element.get_attribute("data-positions").unwrap_or_default();
    positions.split(' ').filter_map(|position| position.parse().ok()).map(|it| (it, it)).collect()
}

fn is_read(marks: &Marks, element: &Element) -> bool {
    positions(element).into_iter().all(|(position, _)| marks.is_read(position))
}

pub fn mark(element: &Element) {
    if marks::load().is_some_and(|marks| !is_read(&marks, element)) {
        marks::set(&positions(element), true);
    }
}

/// Toggles an element's items between read and unread. Scrolling past them then no longer marks
/// them.
pub fn toggle(element: &Element) {
    _ = element.set_attribute("data-kept", "");
    marks::set(&positions(element), marks::load().is_some_and(|marks| !is_read(&marks, element)));
}

/// Sets or clears the `unread` class on rows that the server rendered.
pub fn paint(selector: &str) {
    let Some(marks) = marks::load() else { return };
    for row in browser::all(selector) {
        _ = row.class_list().toggle_with_force("unread", !is_read(&marks, &row));
    }
}

/// Starts marking an item as read when the reader follows one of its links, or sees it and then
/// scrolls past it.
pub fn start() {
    for event in ["click", "auxclick"] {
        window_event_listener_untyped(event, |click| {
            if let Some(item) = browser::around(&click, "a")
                .and_then(|link| link.closest("[data-positions]").ok()?)
            {
                mark(&item);
            }
        });
    }
    set_interval(glance, GLANCE);
}

fn glance() {
    if !browser::is_visible() || browser::first("main[inert]").is_some() {
        return;
    }
    let top = browser::top_edge();
    let bottom = browser::bottom_edge();
    // The last screenful of unread items cannot be scrolled past, so reaching the end stands for that.
    let is_at_end = window().scroll_y().is_ok_and(|scrolled| scrolled > 0.0)
        && browser::first(".ends-unread")
            .is_some_and(|end| end.get_bounding_client_rect().bottom() < bottom);
    let mut passed = Vec::new();
    for item in browser::all(":is(.river, .fold[open]) > .entry.unread:not([data-kept])") {
        let area = item.get_bounding_client_rect();
        let seen = item.get_attribute("data-seen");
        if (area.bottom() <= top || is_at_end) && seen.as_deref() == Some("twice") {
            _ = item.remove_attribute("data-seen");
            passed.extend(positions(&item));
        } else if area.bottom() > top && area.top() < bottom {
            _ = item.set_attribute("data-seen", if seen.is_some() { "twice" } else { "once" });
        }
    }
    if !passed.is_empty() && !preferences::load().marks_by_hand {
        marks::set(&passed, true);
    }
}

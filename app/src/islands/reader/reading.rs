//! Deciding when an item has been read. An element's `data-positions` attribute names the items
//! that it stands for.

use std::time::Duration;

use leptos::prelude::*;
use web_sys::Element;

use crate::islands::{
    browser,
    memory::{marks, preferences},
};

/// How often we check which items are in view. An item counts as seen once two checks have found it
/// there.
const GLANCE: Duration = Duration::from_millis(400);

fn positions(element: &Element) -> Vec<i64> {
    let positions = element.get_attribute("data-positions").unwrap_or_default();
    positions.split(' ').filter_map(|position| position.parse().ok()).collect()
}

pub fn mark(element: &Element) {
    marks::change(|marks| marks.mark(&positions(element)));
}

/// Toggles an element's items between read and unread. Scrolling past them then no longer marks
/// them.
pub fn toggle(element: &Element) {
    let positions = positions(element);
    _ = element.set_attribute("data-kept", "");
    marks::change(|marks| match positions.iter().all(|position| marks.is_read(*position)) {
        true => marks.unmark(&positions),
        false => marks.mark(&positions),
    });
}

/// Sets or clears the `unread` class on rows that the server rendered.
pub fn paint(selector: &str) {
    let Some(marks) = marks::load() else { return };
    for row in browser::all(selector) {
        _ = row.class_list().toggle_with_force(
            "unread",
            !positions(&row).into_iter().all(|position| marks.is_read(position)),
        );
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
    let mut passed = Vec::new();
    for item in browser::all(":is(.river, .fold[open]) > .entry.unread:not([data-kept])") {
        let area = item.get_bounding_client_rect();
        let was_seen = item.has_attribute("data-seen");
        if area.bottom() > top && area.top() < bottom {
            _ = item.set_attribute("data-seen", if was_seen { "twice" } else { "once" });
        } else if area.bottom() <= top
            && item.get_attribute("data-seen").is_some_and(|seen| seen == "twice")
        {
            _ = item.remove_attribute("data-seen");
            passed.extend(positions(&item));
        }
    }
    if !passed.is_empty() && !preferences::load().marks_by_hand {
        marks::change(|marks| marks.mark(&passed));
    }
}

//! What counts as reading. It goes by the page's elements: `data-positions` names the items that one stands for.

use std::time::Duration;

use leptos::prelude::*;
use web_sys::Element;

use crate::islands::{
    browser,
    memory::{marks, preferences},
};

/// An item has been looked at once it has been in view at two of these.
const GLANCE: Duration = Duration::from_millis(400);

fn positions(element: &Element) -> Vec<i64> {
    let positions = element.get_attribute("data-positions").unwrap_or_default();
    positions.split(' ').filter_map(|position| position.parse().ok()).collect()
}

pub fn mark(element: &Element) {
    marks::change(|marks| marks.mark(&positions(element)));
}

/// What is made unread by hand stays so, though it be scrolled past.
pub fn toggle(element: &Element) {
    let positions = positions(element);
    _ = element.set_attribute("data-kept", "");
    marks::change(|marks| match positions.iter().all(|position| marks.is_read(*position)) {
        true => marks.unmark(&positions),
        false => marks.mark(&positions),
    });
}

/// For rows that the server drew.
pub fn paint(selector: &str) {
    let Some(marks) = marks::load() else { return };
    for row in browser::all(selector) {
        _ = row.class_list().toggle_with_force(
            "unread",
            !positions(&row).into_iter().all(|position| marks.is_read(position)),
        );
    }
}

/// Following any of an item's links is reading it, and so is scrolling past it after a look.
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
    let (top, bottom, mut passed) = (browser::top_edge(), browser::bottom_edge(), Vec::new());
    for item in browser::all(":is(.river, .fold[open]) > .entry.unread:not([data-kept])") {
        let (area, was_seen) = (item.get_bounding_client_rect(), item.has_attribute("data-seen"));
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

//! Noting where in a river the reader is, and going back there.

use std::time::Duration;

use leptos::prelude::*;
use web_sys::HtmlElement;

use super::live::Signals;
use crate::islands::{
    browser,
    memory::visit::{ScrollPosition, Visit, restore_by_hand},
};

/// Returns the elements of the entries and folds, each with its position.
fn rows() -> impl Iterator<Item = (i64, HtmlElement)> {
    let rows = browser::all(".river > [data-position]").into_iter();
    rows.filter_map(|row| Some((row.get_attribute("data-position")?.parse().ok()?, row)))
}

pub fn first_at_or_below(position: i64) -> Option<HtmlElement> {
    rows().find(|(own, _)| *own <= position).map(|(_, row)| row)
}

fn current(Signals { list, unfolded, panels, .. }: Signals) -> Option<ScrollPosition> {
    let (list, unfolded, top) =
        (list.read_untracked(), unfolded.get_untracked(), browser::top_edge());
    if window().scroll_y().ok()? < 1.0 && unfolded.is_empty() && panels.read_untracked().is_empty()
    {
        return None;
    }
    let (anchor, row) = rows().find(|(_, row)| row.get_bounding_client_rect().bottom() > top)?;
    let offset = row.get_bounding_client_rect().top().round() as i32;
    Some(ScrollPosition {
        anchor,
        offset,
        bottom: list.shown.last()?.position,
        cuts: list.cuts.clone(),
        unfolded,
        panels: panels.get_untracked(),
    })
}

/// Keeps saving the reader's spot in the history entry. A press may leave the page, so it saves at
/// once.
pub fn keep(signals: Signals) {
    restore_by_hand(true);
    let note = move || {
        let visit = Visit::load();
        let spot = current(signals);
        if visit.spot != spot {
            Visit { spot, ..visit }.save(None);
        }
    };
    let soon = browser::throttled(Duration::from_millis(350), note);
    for event in ["scroll", "click", "popstate"] {
        browser::on(event, soon.clone());
    }
    for event in ["pointerdown", "keydown", "beforeunload"] {
        browser::on(event, note);
    }
}

/// Scrolls to the spot, and holds it while the open panels load and push the rows about.
pub async fn go_back_to(spot: &ScrollPosition) {
    const MOST_FRAMES: usize = 300;
    for _ in 0..MOST_FRAMES {
        browser::next_frame().await;
        if let Some(row) = first_at_or_below(spot.anchor) {
            let away = row.get_bounding_client_rect().top() - f64::from(spot.offset);
            window().scroll_by_with_x_and_y(0.0, away);
        }
        if browser::first(".panel [aria-busy]").is_none() {
            break;
        }
    }
}

//! The spread of the intervals, and how soon edits reach the river.

use std::time::Duration;

use app::pages::dashboard::intervals::{Band, Part};
use policy::spoken::span;
use protocol::text::counted;
use service::dashboard::Spread;

use crate::views::site::band_names;

pub(super) fn bands(mut spread: Spread) -> Vec<Band> {
    spread.sort();
    let band = |(label, number): (String, i32)| {
        let href = format!("/sites?every={}", label.replace(' ', "+"));
        let parts = spread.iter().filter(|(band, ..)| *band == number).map(|&(_, pace, count)| {
            Part { pace: pace.as_str(), count, href: format!("{href}&why={pace}") }
        });
        Band { parts: parts.collect(), label, href }
    };
    band_names().into_iter().zip(0..).map(band).collect()
}

/// Describes how soon edits reached the river. `delays` must be sorted, shortest first.
pub(super) fn freshness(delays: &[Duration], period: &str) -> String {
    if delays.is_empty() {
        return format!("No edit has reached the river in the last {period}.");
    }
    let [half, most] = [5, 9].map(|tenths| span(delays[(delays.len() * tenths).div_ceil(10) - 1]));
    let edits = counted(delays.len(), "edit");
    format!(
        "Of the last {period}’s {edits}, half reached the river within {half}, and nine in ten within {most}."
    )
}

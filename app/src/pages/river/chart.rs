//! A wiki's activity as bars, from its first item to now.

use chrono::DateTime;
use leptos::prelude::*;

use crate::ui::time::{DAY, counted};

const UNITS: [(&str, i64); 5] = [
    ("day", DAY),
    ("week", 7 * DAY),
    ("month", 365 * DAY / 12),
    ("quarter", 365 * DAY / 4),
    ("year", 365 * DAY),
];
const FEWEST_BARS: i64 = 30;
const MOST_BARS: i64 = 64;
/// In pixels. Widths are in percent, so that the words keep their size on a narrow screen.
const TOP: f64 = 20.0;
const FLOOR: f64 = 76.0;
const LEFT: f64 = 7.0;

pub(super) fn activity_chart(times: &[i64], now: i64) -> Option<AnyView> {
    let ages: Vec<i64> = times.iter().filter(|ms| **ms > 0).map(|ms| (now - ms).max(0)).collect();
    let oldest = *ages.iter().max()?;
    let (unit, step) =
        UNITS.into_iter().find(|(_, step)| oldest / step < MOST_BARS).unwrap_or(UNITS[4]);
    let bars = (oldest / step + 1).max(FEWEST_BARS);
    let mut counts = vec![0_usize; bars as usize];
    for age in &ages {
        counts[(bars - 1 - age / step) as usize] += 1;
    }
    let peak = *counts.iter().max()?;
    let start = |bar: i64| {
        let pattern = if step > 7 * DAY { "%b %Y" } else { "%-d %b %Y" };
        let time = DateTime::from_timestamp_millis(now - (bars - bar) * step).unwrap_or_default();
        time.format(pattern).to_string()
    };
    let width = (100.0 - LEFT) / bars as f64;
    let rects = counts.iter().zip(0..).filter(|(count, _)| **count > 0).map(|(count, bar)| {
        let height = (*count as f64 / peak as f64 * (FLOOR - TOP)).max(1.5);
        view! {
            <rect
                x=format!("{:.2}%", LEFT + width * bar as f64)
                y=format!("{:.1}", FLOOR - height)
                width=format!("{:.2}%", width * 0.78)
                height=format!("{height:.1}")
            />
        }
    });
    let label = format!(
        "Activity: {} since {}, at most {peak} a {unit}",
        counted(ages.len(), "item"),
        start(0)
    );
    let (left, scale) = (format!("{LEFT}%"), format!("{}%", LEFT - 1.0));
    let chart = view! {
        <svg class="activity" role="img" aria-label=label width="100%" height="96">
            <text x=left.clone() y="12">{format!("Items a {unit}")}</text>
            <line x1=left.clone() x2="100%" y1=TOP y2=TOP />
            <line x1=left.clone() x2="100%" y1=FLOOR y2=FLOOR />
            <text x=scale.clone() y=TOP + 4.0 text-anchor="end">{peak}</text>
            <text x=scale y=FLOOR + 4.0 text-anchor="end">"0"</text>
            {rects.collect_view()}
            <text x=left y="92">{start(0)}</text>
            <text x=format!("{}%", 50.0 + LEFT / 2.0) y="92" text-anchor="middle">{start(bars / 2)}</text>
            <text x="100%" y="92" text-anchor="end">"now"</text>
        </svg>
    };
    Some(chart.into_any())
}

//! Activity over time, as bars.

use chrono::DateTime;
use leptos::prelude::*;
use model::text::counted;

use crate::ui::time::DAY;

const UNITS: [(&str, i64); 5] = [
    ("day", DAY),
    ("week", 7 * DAY),
    ("month", 365 * DAY / 12),
    ("quarter", 365 * DAY / 4),
    ("year", 365 * DAY),
];
const MOST_BARS: i64 = 64;
/// The chart's edges. `TOP` and `FLOOR` are in pixels. `LEFT` and all widths are in percent, so
/// that the text keeps its size on a narrow screen.
const TOP: f64 = 20.0;
const FLOOR: f64 = 76.0;
const LEFT: f64 = 7.0;

/// Charts the number of items at each time, from `first` or the oldest up to `end`, which is
/// labelled `last_label`. If the times are `in_utc`, a browser puts the labels into its own zone.
pub(super) fn activity_chart(
    items: &[(i64, usize)],
    first: i64,
    end: i64,
    last_label: String,
    in_utc: bool,
) -> Option<AnyView> {
    let ages = Vec::from_iter(
        items.iter().filter(|(ms, _)| *ms > 0).map(|(ms, count)| ((end - ms).max(0), *count)),
    );
    let oldest = ages.iter().max()?.0.max(end - first);
    let (unit, step) =
        UNITS.into_iter().find(|(_, step)| oldest / step < MOST_BARS).unwrap_or(UNITS[4]);
    let bars = oldest / step + 1;
    let mut counts = vec![0_usize; bars as usize];
    for (age, count) in ages {
        counts[(bars - 1 - age / step) as usize] += count;
    }
    let peak = *counts.iter().max()?;
    let start_ms = |bar: i64| (end + 1 - (bars - bar) * step).max(end - oldest);
    let start = |bar: i64| {
        let pattern = if step > 7 * DAY { "%b %Y" } else { "%-d %b %Y" };
        let time = DateTime::from_timestamp_millis(start_ms(bar)).unwrap_or_default();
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
        counted(counts.iter().sum(), "item"),
        start(0)
    );
    let left = format!("{LEFT}%");
    let scale = format!("{}%", LEFT - 1.0);
    let chart = view! {
        <svg class="activity" role="img" aria-label=label width="100%" height="96">
            <text x=left.clone() y="12">{format!("Changes a {unit}")}</text>
            <line x1=left.clone() x2="100%" y1=TOP y2=TOP />
            <line x1=left.clone() x2="100%" y1=FLOOR y2=FLOOR />
            <text x=scale.clone() y=TOP + 4.0 text-anchor="end">{peak}</text>
            <text x=scale y=FLOOR + 4.0 text-anchor="end">"0"</text>
            {rects.collect_view()}
            <text x=left y="92" data-day=in_utc.then(|| start_ms(0))>{start(0)}</text>
            {(bars > 2).then(|| view! { <text x=format!("{:.2}%", LEFT + width * ((bars / 2) as f64 + 0.39)) y="92" text-anchor="middle" data-day=in_utc.then(|| start_ms(bars / 2))>{start(bars / 2)}</text> })}
            <text x="100%" y="92" text-anchor="end">{last_label}</text>
        </svg>
    };
    Some(chart.into_any())
}

/// Draws a bar for each week. The chart is too small for an axis, so its label gives the total.
pub(super) fn sparkline(weeks: &[usize]) -> AnyView {
    let peak = weeks.iter().copied().max().unwrap_or_default().max(1);
    let bar = |(week, count): (usize, &usize)| {
        format!(
            "M{} 24v-{:.1}",
            4 * week + 2,
            (24.0 * (*count as f64 / peak as f64).sqrt()).max(0.6)
        )
    };
    let label =
        format!("{} in the last {} weeks", counted(weeks.iter().sum(), "change"), weeks.len());
    let bars: String = weeks.iter().enumerate().map(bar).collect();
    view! { <span class="sparkline" role="img" aria-label=label.clone() title=label><svg width=4 * weeks.len() height="24"><path d=bars /></svg></span> }.into_any()
}

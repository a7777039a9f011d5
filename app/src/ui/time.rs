//! Formatting times for people. It is written by hand, since `strftime` would enlarge the WASM.

use chrono::{DateTime, Datelike, NaiveDateTime, Timelike};
use leptos::prelude::*;
use model::text::counted;

const SECOND: i64 = 1000;
pub(crate) const MINUTE: i64 = 60 * SECOND;
const HOUR: i64 = 60 * MINUTE;
pub(crate) const DAY: i64 = 24 * HOUR;

const WEEKDAYS: [&str; 7] =
    ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

/// A time relative to `now`, past or future, with the exact time on hover. 0 is "undated".
/// In a browser the words keep up with the clock, and the exact time becomes local.
#[component]
pub fn When(ms: i64, now: i64) -> impl IntoView {
    if ms <= 0 {
        return view! { <span class="undated">"undated"</span> }.into_any();
    }
    let time = calendar(ms);
    let (hour, minute, second) = (time.hour(), time.minute(), time.second());
    let day = format!("{:04}-{:02}-{:02}", time.year(), time.month(), time.day());
    view! {
        <time
            datetime=format!("{day}T{hour:02}:{minute:02}:{second:02}Z")
            title=format!("{}, {hour:02}:{minute:02} UTC", date(ms))
            data-tense=if ms <= now { "past" } else { "future" }
        >
            {relative(ms, now)}
        </time>
    }
    .into_any()
}

pub(crate) fn relative(ms: i64, now: i64) -> String {
    let span = (now - ms).abs();
    let (unit, name) = match span {
        _ if span < MINUTE && ms <= now => return "just now".into(),
        _ if span < MINUTE => (SECOND, "second"),
        _ if span < HOUR => (MINUTE, "minute"),
        _ if span < DAY => (HOUR, "hour"),
        _ if span < 61 * DAY => (DAY, "day"),
        _ if span < 730 * DAY => (730 * HOUR, "month"),
        _ => (365 * DAY, "year"),
    };
    // Future times are rounded, so that a time 14 days from now does not read "in 13 days" a moment
    // later.
    let rounding = if ms <= now { 0 } else { unit / 2 };
    let amount = counted(((span + rounding) / unit).max(1) as usize, name);
    if ms <= now { format!("{amount} ago") } else { format!("in {amount}") }
}

/// Formats a date, as in "Friday 25 December 2026".
pub(crate) fn date(ms: i64) -> String {
    let time = calendar(ms);
    let weekday = WEEKDAYS[time.weekday().num_days_from_monday() as usize];
    format!("{weekday} {} {} {}", time.day(), MONTHS[time.month0() as usize], time.year())
}

/// Formats a date, as in "25 Dec 2026".
pub(crate) fn short_date(ms: i64) -> String {
    let time = calendar(ms);
    format!("{} {} {}", time.day(), &MONTHS[time.month0() as usize][..3], time.year())
}

/// Words that may end in a date. The server writes UTC's date, and a browser puts in its own.
#[derive(Clone)]
pub struct Dated {
    pub words: String,
    pub ms: Option<i64>,
}

impl Dated {
    pub fn new(lead: &str, ms: i64) -> Self {
        let date = if ms > 0 { short_date(ms) } else { "undated".into() };
        Self { words: format!("{lead}{date}"), ms: Some(ms) }
    }

    pub fn plain(words: &str) -> Self {
        Self { words: words.into(), ms: None }
    }

    pub fn view(self) -> AnyView {
        view! { <span data-day=self.ms>{self.words}</span> }.into_any()
    }
}

fn calendar(ms: i64) -> NaiveDateTime {
    DateTime::from_timestamp_millis(ms).unwrap_or_default().naive_utc()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_read_as_people_say_them() {
        let now = 1_798_191_771_000;
        assert_eq!(relative(now - 59 * SECOND, now), "just now");
        assert_eq!(relative(now - HOUR, now), "1 hour ago");
        assert_eq!(relative(now - 400 * DAY, now), "13 months ago");
        assert_eq!(relative(now + 20 * SECOND, now), "in 20 seconds");
        assert_eq!(relative(now + 14 * DAY - SECOND, now), "in 14 days");
        assert_eq!(date(now), "Friday 25 December 2026");
    }
}

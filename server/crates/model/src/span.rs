//! A span of time, as given in a URL. A date stands for that whole day in UTC.

use std::{fmt, str::FromStr};

use chrono::{DateTime, NaiveDate, NaiveDateTime};

use crate::{Timestamp, text::shorten};

const DAY_MS: i64 = 86_400_000;

/// A span's first moment.
pub type Start = Edge<0>;
/// A span's last moment.
pub type End = Edge<{ DAY_MS - 1 }>;

/// One end of a span. A bare date means the moment `INTO_THE_DAY` milliseconds into that day.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge<const INTO_THE_DAY: i64>(pub Timestamp);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    /// `since` and `until` limit an item's own time.
    pub since: Option<Start>,
    pub until: Option<End>,
    /// The earliest time at which an item entered the river. This includes old edits that were
    /// found late.
    pub arrived: Option<Start>,
}

impl Span {
    /// Returns a time before which no item of this span entered the river.
    pub fn start(&self) -> Option<Timestamp> {
        self.since.into_iter().chain(self.arrived).map(|edge| edge.0).max()
    }

    /// Returns the first and last time that an item itself may have, if the span limits that. An
    /// undated item is never in such a span.
    pub fn own_times(&self) -> Option<(Timestamp, Timestamp)> {
        let first = self.since.map_or(Timestamp::UNDATED, |edge| edge.0).max(Timestamp(1));
        let last = self.until.map_or(Timestamp::NEVER, |edge| edge.0);
        (self.since.is_some() || self.until.is_some()).then_some((first, last))
    }
}

impl<const INTO_THE_DAY: i64> Edge<INTO_THE_DAY> {
    fn is_a_date(self) -> bool {
        self.0.0.rem_euclid(DAY_MS) == INTO_THE_DAY
    }

    /// Formats the moment as "25 Dec 2026", with the time of day unless it is a bare date.
    pub fn words(self) -> String {
        self.0.format(if self.is_a_date() { "%-d %b %Y" } else { "%-d %b %Y, %H:%M UTC" })
    }
}

impl<const INTO_THE_DAY: i64> FromStr for Edge<INTO_THE_DAY> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let day = NaiveDate::parse_from_str(text, "%Y-%m-%d")
            .map(|day| NaiveDateTime::from(day).and_utc().timestamp_millis() + INTO_THE_DAY);
        // An unescaped `+` in a time zone offset arrives from the URL as a space.
        let time =
            |text: &str| DateTime::parse_from_rfc3339(text).map(|time| time.timestamp_millis());
        let ms = day.or_else(|_| time(text)).or_else(|_| time(&text.replace(' ', "+")));
        let why = || {
            format!(
                "{:?} is neither a date (2026-12-25) nor a time (2026-12-25T18:30:00Z)",
                shorten(text, 40)
            )
        };
        ms.map(|ms| Self(Timestamp(ms).clamp(Timestamp::UNDATED, Timestamp::NEVER)))
            .map_err(|_| why())
    }
}

impl<const INTO_THE_DAY: i64> fmt::Display for Edge<INTO_THE_DAY> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&if self.is_a_date() { self.0.format("%Y-%m-%d") } else { self.0.rfc3339() })
    }
}

//! Moments in time, as wikis count them.

use std::{
    ops::{Add, Sub},
    time::Duration,
};

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, SecondsFormat, Utc};
use serde::{Deserialize, Serialize};

/// Milliseconds since 1970.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[cfg_attr(feature = "sea-orm", derive(sea_orm::DeriveValueType))]
pub struct Timestamp(pub i64);

impl Timestamp {
    /// The time of a page that has none. It sorts before every real one.
    pub const UNDATED: Self = Self(0);
    /// The last moment of the year 9999.
    pub const NEVER: Self = Self(253_402_300_799_999);

    pub fn now() -> Self {
        Self(Utc::now().timestamp_millis())
    }

    /// Reads a date as editors and spreadsheets supply it: milliseconds, seconds or text.
    pub fn parse(text: &str) -> Option<Self> {
        // Smaller numbers are read as seconds. In milliseconds this limit is in 1973, and in
        // seconds it is in the year 5138.
        const SECONDS_BELOW: f64 = 1e11;
        let text = text.trim();
        let millis = match text.parse::<f64>() {
            Ok(number) if !number.is_finite() => return None,
            Ok(number) if number < SECONDS_BELOW => (number * 1000.0) as i64,
            Ok(number) => number as i64,
            Err(_) => parse_calendar(text)?.timestamp_millis(),
        };
        (millis > 0).then_some(Self(millis).min(Self::NEVER))
    }

    /// Returns the time since `earlier`, or zero if `earlier` is in fact later.
    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_millis(self.0.saturating_sub(earlier.0).max(0) as u64)
    }

    /// Rounds this moment down to a multiple of `step`.
    pub fn floor(self, step: Duration) -> Self {
        Self(self.0 - self.0.rem_euclid(millis(step).max(1)))
    }

    pub fn rfc3339(self) -> String {
        self.calendar().to_rfc3339_opts(SecondsFormat::Millis, true)
    }

    pub fn rfc822(self) -> String {
        self.format("%a, %d %b %Y %H:%M:%S GMT")
    }

    pub fn format(self, pattern: &str) -> String {
        self.calendar().format(pattern).to_string()
    }

    fn calendar(self) -> DateTime<Utc> {
        DateTime::from_timestamp_millis(self.0).unwrap_or_default()
    }
}

fn parse_calendar(text: &str) -> Option<DateTime<Utc>> {
    let zoned = DateTime::parse_from_rfc3339(text).or_else(|_| DateTime::parse_from_rfc2822(text));
    if let Ok(time) = zoned {
        return Some(time.to_utc());
    }
    // A month's name, or dots, make the order of day and month clear. A two-digit year would be
    // ambiguous, so it is refused.
    let spelled = ["%d %B %Y", "%d-%B-%Y", "%B %d, %Y", "%B %d %Y", "%d.%m.%Y"].into_iter();
    let mut days = spelled.filter_map(|pattern| NaiveDate::parse_from_str(text, pattern).ok());
    if let Some(day) = days.find(|day| day.year() >= 1000) {
        return Some(NaiveDateTime::from(day).and_utc());
    }
    let text = text.trim_end_matches(" UTC").replacen('T', " ", 1).replace('/', "-");
    // Other dates must begin with the year, because 01/02/2024 can mean two different days.
    text.get(..4)?.parse::<u16>().ok()?;
    NaiveDateTime::parse_from_str(&text, "%Y-%m-%d %H:%M:%S%.f")
        .or_else(|_| NaiveDateTime::parse_from_str(&text, "%Y-%m-%d %H:%M"))
        .or_else(|_| NaiveDate::parse_from_str(&text, "%Y-%m-%d").map(NaiveDateTime::from))
        .ok()
        .map(|time| time.and_utc())
}

fn millis(span: Duration) -> i64 {
    i64::try_from(span.as_millis()).unwrap_or(i64::MAX)
}

impl Add<Duration> for Timestamp {
    type Output = Self;

    fn add(self, span: Duration) -> Self {
        Self(self.0.saturating_add(millis(span))).min(Self::NEVER)
    }
}

impl Sub<Duration> for Timestamp {
    type Output = Self;

    fn sub(self, span: Duration) -> Self {
        Self(self.0.saturating_sub(millis(span)))
    }
}

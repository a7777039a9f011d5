//! A reader's time zone. The WASM has no zone database: there every name is taken as UTC, and
//! islands ask the browser for local times.

use std::{fmt, str::FromStr};

use chrono::{DateTime, Datelike, NaiveDate};

use crate::Timestamp;

#[cfg(not(target_family = "wasm"))]
use chrono_tz::Tz as Rules;

#[cfg(target_family = "wasm")]
use chrono::Utc as Rules;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Zone(Rules);

impl Zone {
    #[cfg(not(target_family = "wasm"))]
    pub const UTC: Self = Self(Rules::UTC);
    #[cfg(target_family = "wasm")]
    pub const UTC: Self = Self(Rules);

    /// Returns the name that `tz=` takes, unless it is the default.
    pub fn name(self) -> Option<String> {
        (self != Self::UTC).then(|| self.to_string())
    }

    fn calendar(self, time: Timestamp) -> DateTime<Rules> {
        DateTime::from_timestamp_millis(time.0).unwrap_or_default().with_timezone(&self.0)
    }

    pub fn date(self, time: Timestamp) -> NaiveDate {
        self.calendar(time).date_naive()
    }

    /// Shifts a moment so that its date and hour in UTC are those of this zone.
    pub fn shift(self, time: Timestamp) -> Timestamp {
        Timestamp(self.calendar(time).naive_local().and_utc().timestamp_millis())
    }

    pub fn format(self, time: Timestamp, pattern: &str) -> String {
        self.calendar(time).format(pattern).to_string()
    }

    /// Returns a day's first moment. Where the clocks skip midnight, that is when they resume.
    pub fn start_of(self, day: NaiveDate) -> Timestamp {
        let midnight = chrono::NaiveDateTime::from(day);
        let mut times = (0..200).filter_map(|quarters| {
            let time = midnight.checked_add_signed(chrono::TimeDelta::minutes(15 * quarters))?;
            time.and_local_timezone(self.0).earliest()
        });
        times.next().map_or(Timestamp::NEVER, |time| Timestamp(time.timestamp_millis()))
    }

    /// Returns the first moment of the Monday that is `weeks` after the one that began the week of `time`.
    pub fn monday(self, time: Timestamp, weeks: i64) -> Timestamp {
        self.midnight(time, 7 * weeks - i64::from(self.date(time).weekday().num_days_from_monday()))
    }

    /// Returns the first moment of the day that is `days` after the day of `time`.
    pub fn midnight(self, time: Timestamp, days: i64) -> Timestamp {
        self.start_of(self.date(time) + chrono::TimeDelta::days(days))
    }
}

#[cfg(not(target_family = "wasm"))]
impl Zone {
    /// Returns the name as words that a page's title and slug can hold.
    pub fn words(self) -> String {
        self.to_string().replace('+', " plus ").replace(['/', '_'], " ")
    }

    pub fn all() -> impl Iterator<Item = Self> {
        chrono_tz::TZ_VARIANTS.into_iter().map(Self)
    }
}

impl Default for Zone {
    fn default() -> Self {
        Self::UTC
    }
}

impl FromStr for Zone {
    type Err = String;

    #[cfg(not(target_family = "wasm"))]
    fn from_str(name: &str) -> Result<Self, String> {
        // An unescaped `+`, as in Etc/GMT+8, arrives from the URL as a space.
        name.replace(' ', "+").parse().map(Self).map_err(|_| {
            let name = crate::text::shorten(name, 40);
            format!("{name:?} is not a time zone's name, such as America/Los_Angeles")
        })
    }

    #[cfg(target_family = "wasm")]
    fn from_str(_: &str) -> Result<Self, String> {
        Ok(Self::UTC)
    }
}

impl fmt::Display for Zone {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_with_a_change_of_clocks_has_its_true_start_and_length() {
        for (zone, day, start, hours) in [
            ("America/Los_Angeles", "2026-03-08", "2026-03-08T08:00:00.000Z", 23),
            ("America/Los_Angeles", "2026-11-01", "2026-11-01T07:00:00.000Z", 25),
            ("America/Santiago", "2026-09-06", "2026-09-06T04:00:00.000Z", 23),
            ("America/Havana", "2026-11-01", "2026-11-01T04:00:00.000Z", 25),
            ("Asia/Tokyo", "2026-03-08", "2026-03-07T15:00:00.000Z", 24),
        ] {
            let zone: Zone = zone.parse().unwrap();
            let first = zone.start_of(day.parse().unwrap());
            let length = zone.midnight(first, 1).since(first).as_secs() / 3600;
            assert_eq!((first.rfc3339().as_str(), length), (start, hours), "{zone}");
        }
    }
}

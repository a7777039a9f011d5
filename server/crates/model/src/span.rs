//! A span of time, as given in a URL. A date stands for that whole day in the span's time zone.

use chrono::{DateTime, NaiveDate};

use crate::{Timestamp, Zone, text::shorten};

/// A span's first moment.
pub type Start = Edge<false>;
/// A span's last moment.
pub type End = Edge<true>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge<const IS_END: bool>(pub Timestamp);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    /// `since` and `until` limit an item's own time.
    pub since: Option<Start>,
    pub until: Option<End>,
    /// The earliest time at which an item entered the river. This includes old edits that were
    /// found late.
    pub arrived: Option<Start>,
    pub zone: Zone,
}

impl Span {
    pub fn is_all_time(&self) -> bool {
        self.start().is_none() && self.until.is_none()
    }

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

impl<const IS_END: bool> Edge<IS_END> {
    fn of(day: NaiveDate, zone: Zone) -> Timestamp {
        match day.succ_opt().filter(|_| IS_END) {
            Some(next) => Timestamp(zone.start_of(next).0 - 1),
            None => zone.start_of(day),
        }
    }

    fn is_a_date(self, zone: Zone) -> bool {
        Self::of(zone.date(self.0), zone) == self.0
    }

    /// Formats the moment as "25 Dec 2026", with the time of day unless it is a bare date.
    pub fn words(self, zone: Zone) -> String {
        zone.format(self.0, if self.is_a_date(zone) { "%-d %b %Y" } else { "%-d %b %Y, %H:%M %Z" })
    }

    /// Writes the moment as an address has it.
    pub fn written(self, zone: Zone) -> String {
        if self.is_a_date(zone) { zone.date(self.0).to_string() } else { self.0.rfc3339() }
    }

    pub fn parse(text: &str, zone: Zone) -> Result<Self, String> {
        let day = NaiveDate::parse_from_str(text, "%Y-%m-%d").map(|day| Self::of(day, zone));
        // An unescaped `+` in a time zone offset arrives from the URL as a space.
        let time = |text: &str| {
            DateTime::parse_from_rfc3339(text).map(|time| Timestamp(time.timestamp_millis()))
        };
        let moment = day.or_else(|_| time(text)).or_else(|_| time(&text.replace(' ', "+")));
        let why = |_| {
            format!(
                "{:?} is neither a date (2026-12-25) nor a time (2026-12-25T18:30:00Z)",
                shorten(text, 40)
            )
        };
        moment.map(|moment| Self(moment.clamp(Timestamp::UNDATED, Timestamp::NEVER))).map_err(why)
    }
}

//! The stretch of time that a chart covers, cut into steps.

use std::time::Duration;

use app::ui::{
    chart::{Chart, Series},
    widgets::Tab,
};
use policy::settings::{DAY, HOUR, MINUTE};
use protocol::Timestamp;
use serde::Deserialize;
use service::dashboard::Dashboard;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Period {
    Hour,
    Day,
    Week,
    Month,
}

impl Period {
    pub fn name(self) -> &'static str {
        match self {
            Self::Hour => "hour",
            Self::Day => "day",
            Self::Week => "week",
            Self::Month => "month",
        }
    }

    pub fn tabs(self, href: impl Fn(Self) -> String) -> Vec<Tab> {
        let tab = |(period, label): (Self, &str)| Tab {
            label: label.into(),
            href: href(period),
            is_current: period == self,
        };
        [(Self::Hour, "Hour"), (Self::Day, "Day"), (Self::Week, "Week"), (Self::Month, "Month")]
            .map(tab)
            .into()
    }

    /// Returns the step of the stored samples that this period is drawn from.
    pub fn sample_step(self) -> Duration {
        if matches!(self, Self::Hour | Self::Day) { MINUTE } else { HOUR }
    }

    fn length_and_step(self) -> (Duration, Duration) {
        match self {
            Self::Hour => (HOUR, MINUTE),
            Self::Day => (DAY, 15 * MINUTE),
            Self::Week => (7 * DAY, 2 * HOUR),
            Self::Month => (30 * DAY, 6 * HOUR),
        }
    }

    fn ticks(self) -> &'static [&'static str] {
        match self {
            Self::Hour => &["−60 min", "−45", "−30", "−15", "now"],
            Self::Day => &["−24 h", "−18", "−12", "−6", "now"],
            Self::Week => &["−7 days", "−6", "−5", "−4", "−3", "−2", "−1", "now"],
            Self::Month => &["−30 days", "−20", "−10", "now"],
        }
    }
}

/// A period that ends now, with the crawler's pauses in it.
pub struct Axis {
    pub period: Period,
    pub start: Timestamp,
    pub now: Timestamp,
    pub pauses: Vec<(Timestamp, Timestamp)>,
}

impl Axis {
    pub async fn load(
        dashboard: &Dashboard,
        period: Period,
        now: Timestamp,
    ) -> service::Result<Self> {
        let (length, step) = period.length_and_step();
        let start = now.floor(step) - length;
        let pauses = dashboard.gaps(start).await?;
        Ok(Self { period, start, now, pauses })
    }

    /// Returns the start and end of each step. The last step is still under way.
    pub fn steps(&self) -> impl Iterator<Item = (Timestamp, Timestamp)> {
        let (length, step) = self.period.length_and_step();
        let start = self.start;
        (0..=(length.as_secs() / step.as_secs()) as u32)
            .map(move |index| (start + index * step, start + (index + 1) * step))
    }

    pub fn was_paused_throughout(&self, from: Timestamp, to: Timestamp) -> bool {
        self.pauses.iter().any(|(start, end)| *start <= from && *end >= to.min(self.now))
    }

    pub fn chart(
        &self,
        title: impl Into<String>,
        unit: &'static str,
        series: Vec<Series>,
    ) -> Chart {
        let length = self.period.length_and_step().0;
        let share = |time: Timestamp| 1.0 - self.now.since(time).div_duration_f64(length).min(1.0);
        Chart {
            title: title.into(),
            unit,
            ticks: self.period.ticks().iter().map(ToString::to_string).collect(),
            series,
            pauses: self.pauses.iter().map(|(start, end)| (share(*start), share(*end))).collect(),
        }
    }
}

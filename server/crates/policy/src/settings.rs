//! The settings that policy depends on, with their defaults.

use std::{collections::BTreeMap, time::Duration};

use serde::{Deserialize, Serialize};

pub const MINUTE: Duration = Duration::from_secs(60);
pub const HOUR: Duration = Duration::from_secs(3600);
pub const DAY: Duration = Duration::from_secs(86_400);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Wikis {
    #[serde(with = "humantime_serde")]
    pub fastest: Duration,
    #[serde(with = "humantime_serde")]
    pub active: Duration,
    #[serde(with = "humantime_serde")]
    pub active_for: Duration,
    #[serde(with = "humantime_serde")]
    pub slowest: Duration,
}

impl Default for Wikis {
    fn default() -> Self {
        Self {
            fastest: Duration::from_secs(10),
            active: MINUTE,
            active_for: 7 * DAY,
            slowest: HOUR,
        }
    }
}

impl Wikis {
    /// How often loops look for work. Jitter leaves room for it within the promise.
    pub fn tick(&self) -> Duration {
        (self.fastest / 40).clamp(Duration::from_millis(10), Duration::from_millis(250))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Instances {
    #[serde(with = "humantime_serde")]
    pub fastest: Duration,
    #[serde(with = "humantime_serde")]
    pub slowest: Duration,
    pub discover: bool,
    pub floors: BTreeMap<String, humantime_serde::Serde<Duration>>,
}

impl Default for Instances {
    fn default() -> Self {
        Self {
            fastest: 15 * MINUTE,
            slowest: DAY,
            discover: true,
            floors: [("wordpress".into(), HOUR.into())].into(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct River {
    #[serde(with = "humantime_serde")]
    pub merge_edits_within: Duration,
    #[serde(with = "humantime_serde")]
    pub settle: Duration,
}

impl Default for River {
    fn default() -> Self {
        Self { merge_edits_within: 30 * MINUTE, settle: 3 * MINUTE }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Outage {
    #[serde(with = "humantime_serde")]
    pub window: Duration,
    pub min_changes: usize,
    pub down_share: f64,
    #[serde(with = "humantime_serde")]
    pub recheck_every: Duration,
    pub canaries: Vec<String>,
}

impl Default for Outage {
    fn default() -> Self {
        Self {
            window: 2 * MINUTE,
            min_changes: 10,
            down_share: 0.8,
            recheck_every: Duration::from_secs(15),
            canaries: Vec::new(),
        }
    }
}

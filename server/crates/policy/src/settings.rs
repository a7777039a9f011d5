//! The settings that policy depends on, with their defaults.

use std::{collections::BTreeMap, time::Duration};

use bytesize::ByteSize;
use serde::{Deserialize, Serialize};
use url::Url;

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
    /// The wait after `attempts` failures to fetch or send something.
    pub fn back_off(&self, attempts: i32) -> Duration {
        self.fastest.saturating_mul(1 << attempts.clamp(0, 20)).min(self.slowest)
    }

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

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Archive {
    pub per_wiki: ByteSize,
    pub total: ByteSize,
}

impl Default for Archive {
    fn default() -> Self {
        Self { per_wiki: ByteSize::gb(1), total: ByteSize::gb(10) }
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Crawl {
    #[serde(with = "humantime_serde")]
    pub timeout: Duration,
    pub per_domain: usize,
    pub background_rate: f64,
    pub proxy: String,
}

impl Default for Crawl {
    fn default() -> Self {
        Self {
            timeout: Duration::from_secs(10),
            per_domain: 4,
            background_rate: 2.0,
            proxy: String::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Discovery {
    #[serde(with = "humantime_serde")]
    pub directory_every: Duration,
    #[serde(with = "humantime_serde")]
    pub peers_every: Duration,
}

impl Default for Discovery {
    fn default() -> Self {
        Self { directory_every: DAY, peers_every: MINUTE }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rosters {
    #[serde(with = "humantime_serde")]
    pub refresh_every: Duration,
    #[serde(with = "humantime_serde")]
    pub forget_after: Duration,
    pub visitors: bool,
}

impl Default for Rosters {
    fn default() -> Self {
        Self { refresh_every: MINUTE, forget_after: 14 * DAY, visitors: true }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Alerts {
    pub webhook: String,
    pub format: crate::alerts::Format,
    pub heartbeat: String,
}

/// Never with a password or a query. The path may be a secret too, so only the operator gets it.
pub fn directory_name(url: &Url, with_path: bool) -> String {
    let end = if with_path { url::Position::AfterPath } else { url::Position::AfterPort };
    url[url::Position::BeforeHost..end].to_owned()
}

//! The crawler's settings, with their defaults.

use std::time::Duration;

use policy::{
    schedule::Schedule,
    settings::{DAY, MINUTE, Outage, River},
};
use protocol::{Host, VanityHost};
use serde::{Deserialize, Serialize};
use url::Url;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub schedule: Schedule,
    pub crawl: Crawl,
    pub discovery: Discovery,
    pub rosters: Rosters,
    pub river: River,
    pub outage: Outage,
    pub alerts: Alerts,
    pub directories: Vec<Url>,
    /// Wikis to start from, when no directory answers and no site is known.
    pub starters: Vec<Host>,
    pub vanity: Vec<VanityHost>,
}

impl Settings {
    /// The wait after `attempts` failures to fetch or send something.
    pub fn retry_delay(&self, attempts: i32) -> Duration {
        policy::pages::back_off(attempts, &self.schedule.wikis)
    }

    /// How late a check may be before it counts as overdue.
    pub fn grace(&self) -> Duration {
        self.schedule.wikis.fastest.max(Duration::from_secs(1)) + self.crawl.timeout
    }

    /// How often a crawler shows that it lives.
    pub fn pulse(&self) -> Duration {
        self.schedule.wikis.fastest.clamp(Duration::from_secs(1), MINUTE)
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
}

impl Default for Rosters {
    fn default() -> Self {
        Self { refresh_every: MINUTE, forget_after: 14 * DAY }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Alerts {
    pub webhook: String,
    pub heartbeat: String,
}

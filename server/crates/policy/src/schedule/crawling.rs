//! All the settings of a crawl, with their defaults.

use std::time::Duration;

use protocol::{Host, VanityHost};
use url::Url;

use super::interval::Schedule;
use crate::settings::{Alerts, Archive, Crawl, Discovery, MINUTE, Outage, River, Rosters};

#[derive(Clone, Debug, Default)]
pub struct Crawling {
    pub schedule: Schedule,
    pub crawl: Crawl,
    pub discovery: Discovery,
    pub rosters: Rosters,
    pub river: River,
    pub archive: Archive,
    pub outage: Outage,
    pub alerts: Alerts,
    pub directories: Vec<Url>,
    /// Wikis to start from, when no directory answers and no site is known.
    pub starters: Vec<Host>,
    pub vanity: Vec<VanityHost>,
}

impl Crawling {
    /// The wait after `attempts` failures to fetch or send something.
    pub fn retry_delay(&self, attempts: i32) -> Duration {
        self.schedule.wikis.back_off(attempts)
    }

    /// How late a check may be before it counts as overdue.
    pub fn grace(&self) -> Duration {
        self.schedule.wikis.fastest.max(Duration::from_secs(1)) + self.crawl.timeout
    }

    /// How often a crawler updates its last-seen time.
    pub fn sign_of_life_every(&self) -> Duration {
        self.schedule.wikis.fastest.clamp(Duration::from_secs(1), MINUTE)
    }
}

//! The settings in force. A flag beats a variable, which beats the file, which beats the default.

mod check;
mod file;
pub mod flags;
mod origins;
mod print;
mod values;

use std::net::{Ipv4Addr, SocketAddr};

use clap::ValueEnum;
use fetch::Network;
use ipnet::IpNet;
use policy::{
    schedule::{Crawling, Schedule},
    settings::{Alerts, Archive, Crawl, Discovery, Instances, Outage, River, Rosters, Wikis},
};
use protocol::{Host, HostPattern, VanityHost};
use serde::Deserialize;
use store::Location;
use url::Url;

pub use values::Endpoint;

/// The federation's search service: behind its proxy, directly, and at its former address.
const DIRECTORIES: [&str; 3] = [
    "https://query.search.federatedwiki.org/logs/online",
    "http://search.federatedwiki.org:3030/logs/online",
    "http://search.fed.wiki.org:3030/logs/online",
];
/// The wikis that the wiki server's default pages name.
const STARTERS: [&str; 3] = ["fed.wiki.org", "sites.fed.wiki.org", "sandbox.fed.wiki.org"];
const HUB: &str = "https://rpc.rsscloud.io/ping";

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    #[serde(deserialize_with = "values::read_listen")]
    pub listen: SocketAddr,
    #[serde(deserialize_with = "values::read_public_url")]
    pub public_url: Option<Url>,
    #[serde(deserialize_with = "values::read_database")]
    pub database: Location,
    pub role: Role,
    pub log_format: LogFormat,
    #[serde(rename = "directory_url", deserialize_with = "values::read_directories")]
    pub directories: Vec<Endpoint>,
    #[serde(deserialize_with = "values::read_endpoint")]
    pub rsscloud_url: Option<Url>,
    /// The operator chose the hub, so it is pinged even if the public URL looks private.
    #[serde(skip)]
    pub rsscloud_named: bool,
    /// Whether a settings file was read.
    #[serde(skip)]
    pub has_file: bool,
    #[serde(skip)]
    pub origins: origins::Origins,
    pub loopback_only: bool,
    #[serde(deserialize_with = "values::read_networks")]
    pub allow_net: Vec<IpNet>,
    #[serde(deserialize_with = "values::read_nameserver")]
    pub nameserver: Option<SocketAddr>,
    pub token: Option<String>,

    pub service: Service,
    pub feeds: Feeds,
    pub schedule: Wikis,
    pub instances: Instances,
    pub crawl: Crawl,
    pub discovery: Discovery,
    pub rosters: Rosters,
    pub river: River,
    pub archive: Archive,
    pub outage: Outage,
    pub alerts: Alerts,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            listen: (Ipv4Addr::LOCALHOST, 3000).into(),
            public_url: None,
            database: Location::Sqlite("tributary.db".into()),
            role: Role::All,
            log_format: LogFormat::Text,
            directories: DIRECTORIES.map(|url| Endpoint(url.parse().ok())).into(),
            rsscloud_url: HUB.parse().ok(),
            rsscloud_named: false,
            has_file: false,
            origins: origins::Origins::default(),
            loopback_only: false,
            allow_net: Vec::new(),
            nameserver: None,
            token: None,
            service: Service::default(),
            feeds: Feeds::default(),
            schedule: Wikis::default(),
            instances: Instances::default(),
            crawl: Crawl::default(),
            discovery: Discovery::default(),
            rosters: Rosters::default(),
            river: River::default(),
            archive: Archive::default(),
            outage: Outage::default(),
            alerts: Alerts::default(),
        }
    }
}

impl Settings {
    pub fn directory_urls(&self) -> impl Iterator<Item = &Url> {
        self.directories.iter().filter_map(|directory| directory.0.as_ref())
    }

    /// An operator who chose the directories, or loopback, did not ask for the federation.
    fn starters(&self) -> Vec<Host> {
        let is_default = self.directory_urls().map(Url::as_str).eq(DIRECTORIES);
        let starters = STARTERS.iter().filter(|_| is_default && !self.loopback_only);
        starters.filter_map(|host| host.parse().ok()).collect()
    }

    /// Without a final slash.
    pub fn public_address(&self) -> String {
        let trimmed = |url: &Url| url.as_str().trim_end_matches('/').to_owned();
        self.public_url.as_ref().map_or_else(|| self.local_address(), trimmed)
    }

    /// An address that a browser on this machine can open.
    pub fn local_address(&self) -> String {
        match self.listen.ip().is_unspecified() {
            true => format!("http://localhost:{}", self.listen.port()),
            false => format!("http://{}", self.listen),
        }
    }

    /// Whether the hub was named, or could reach us.
    pub fn notifies_the_hub(&self) -> bool {
        let is_public = |host: Host| match host.ip() {
            Some(address) => Network::is_public(address),
            None => {
                let suffix = host.name().rsplit_once('.').map(|(_, suffix)| suffix);
                suffix.is_some_and(|suffix| {
                    !["localhost", "local", "internal", "lan", "home", "arpa", "test"]
                        .contains(&suffix)
                })
            }
        };
        let is_reachable =
            !self.loopback_only && Host::parse(&self.public_address()).is_ok_and(is_public);
        self.rsscloud_url.is_some() && (self.rsscloud_named || is_reachable)
    }

    pub fn crawling(&self) -> Crawling {
        Crawling {
            schedule: Schedule {
                wikis: self.schedule.clone(),
                instances: self.instances.clone(),
                ..Schedule::default()
            },
            crawl: self.crawl.clone(),
            discovery: self.discovery.clone(),
            rosters: self.rosters.clone(),
            river: self.river.clone(),
            archive: self.archive,
            outage: self.outage.clone(),
            alerts: self.alerts.clone(),
            directories: self.directory_urls().cloned().collect(),
            starters: self.starters(),
            vanity: self.feeds.vanity.clone(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    All,
    Web,
    Crawler,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum LogFormat {
    Text,
    Json,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Service {
    pub title: String,
    pub contact: String,
    pub public_dashboard: bool,
    pub public_api: bool,
    #[serde(deserialize_with = "values::read_networks")]
    pub trusted_proxies: Vec<IpNet>,
}

impl Default for Service {
    fn default() -> Self {
        Self {
            title: "Tributary".into(),
            contact: String::new(),
            public_dashboard: true,
            public_api: true,
            trusted_proxies: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Feeds {
    pub river_limit: u64,
    pub blocked: Vec<HostPattern>,
    pub vanity: Vec<VanityHost>,
}

impl Default for Feeds {
    fn default() -> Self {
        Self { river_limit: 300, blocked: Vec::new(), vanity: Vec::new() }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn printed_settings_are_read_back_the_same(title in any::<String>(), millis in 0..10_000_000_000_u64, rate in 0.0..1e6) {
            let mut settings = Settings::default();
            (settings.service.title, settings.crawl.timeout, settings.crawl.background_rate) = (title, Duration::from_millis(millis), rate);
            let read: Settings = toml::from_str(&settings.to_toml())?;
            prop_assert_eq!((read.service.title, read.crawl), (settings.service.title, settings.crawl));
        }
    }

    #[test]
    fn starters_come_only_with_the_default_directories_and_never_on_loopback() {
        let starters = |file: &str| toml::from_str::<Settings>(file).unwrap().crawling().starters;
        assert_eq!(starters("")[0].as_str(), "fed.wiki.org");
        assert_eq!(starters(&Settings::default().to_toml()).len(), 3);
        for file in [
            "loopback_only = true",
            "directory_url = 'none'",
            "directory_url = []",
            "directory_url = 'http://search.fed.wiki.org:3030/logs/online'",
        ] {
            assert_eq!(starters(file), [], "{file}");
        }
    }
}

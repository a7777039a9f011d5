//! The settings in force. A flag beats a variable, which beats the file, which beats the default.

mod check;
mod file;
pub mod flags;
mod origins;
mod print;
mod values;

use std::net::{Ipv4Addr, SocketAddr};

use clap::ValueEnum;
use ipnet::IpNet;
use policy::{
    schedule::{Crawling, Schedule},
    settings::{
        Alerts, Archive, Crawl, Discovery, Feeds, Instances, Outage, River, Rosters, Service,
        Wikis,
        kinds::{NETWORKS, plain, table},
    },
};
use protocol::Host;
use serde::{Deserialize, Serialize};
use store::Location;
use url::Url;

use origins::Origins;
pub use values::{Endpoint, Hub};

/// The federation's search service: behind its proxy, directly, and at its former address.
const DIRECTORIES: [&str; 3] = [
    "https://query.search.federatedwiki.org/logs/online",
    "http://search.federatedwiki.org:3030/logs/online",
    "http://search.fed.wiki.org:3030/logs/online",
];
/// The wikis that the wiki server's default pages name.
const STARTERS: [&str; 3] = ["fed.wiki.org", "sites.fed.wiki.org", "sandbox.fed.wiki.org"];

policy::table! {
    pub struct Settings {
        /// Where to listen. A bare port means loopback.
        listen: SocketAddr = (Ipv4Addr::LOCALHOST, 3000).into() => values::LISTEN,
        /// The address at which readers reach you, if that is not the one listened on.
        public_url: Option<Url> = None => values::PUBLIC_URL,
        /// A file's path, sqlite://… or postgres://…
        database: Location = Location::Sqlite("tributary.db".into()) => values::DATABASE,
        /// What this process does: web, crawler or all.
        role: Role = Role::All => plain(),
        /// How the log is written: text or json.
        log_format: LogFormat = LogFormat::Text => plain(),
        /// The lists of wikis to start from: one URL, several, or none.
        directory_url: Vec<Endpoint> = DIRECTORIES.map(|url| Endpoint(url.parse().ok())).into()
            => values::DIRECTORIES,
        /// The hub to notify, or none. The default is notified only if it could reach the public URL.
        rsscloud_url: Hub = Hub::Default => values::HUB,
        /// Whether to dial loopback and nothing else, name servers included.
        loopback_only: bool = false => plain(),
        /// Private address ranges that may be crawled.
        allow_net: Vec<IpNet> = Vec::new() => NETWORKS,
        /// The name server to ask instead of the system's.
        nameserver: Option<SocketAddr> = None => values::NAMESERVER,
        /// The API's bearer token.
        token: Option<String> = None => values::TOKEN,
        /// How the site presents itself.
        service: Service = Service::default() => table(),
        /// What the feeds hold.
        feeds: Feeds = Feeds::default() => table(),
        /// How often wikis are checked.
        schedule: Wikis = Wikis::default() => table(),
        /// How fediverse instances are watched.
        instances: Instances = Instances::default() => table(),
        /// How requests are made.
        crawl: Crawl = Crawl::default() => table(),
        /// How new wikis are found.
        discovery: Discovery = Discovery::default() => table(),
        /// How rosters are kept.
        rosters: Rosters = Rosters::default() => table(),
        /// How edits become items.
        river: River = River::default() => table(),
        /// How much space pages may take.
        archive: Archive = Archive::default() => table(),
        /// When the crawler suspects its own network.
        outage: Outage = Outage::default() => table(),
        /// Whom to tell.
        alerts: Alerts = Alerts::default() => table(),
    }
    beside {
        has_file: bool,
        origins: Origins,
    }
}

impl Settings {
    pub fn directory_urls(&self) -> impl Iterator<Item = &Url> {
        self.directory_url.iter().filter_map(|directory| directory.0.as_ref())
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
        let is_reachable = Host::parse(&self.public_address()).is_ok_and(|host| host.is_public());
        match self.rsscloud_url {
            Hub::Default => is_reachable && !self.loopback_only,
            Hub::Named(_) => true,
            Hub::None => false,
        }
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    All,
    Web,
    Crawler,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum LogFormat {
    Text,
    Json,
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
            let read = Settings::parse(&settings.to_toml()).unwrap();
            prop_assert_eq!((read.service.title, read.crawl.timeout, read.crawl.background_rate), (settings.service.title, settings.crawl.timeout, rate));
        }
    }

    #[test]
    fn the_manual_has_every_setting_with_its_default_and_description() {
        let row =
            |row: &print::Row| format!("| `{}` | `{}` | {} |\n", row.key, row.value, row.note);
        let table: String = Settings::default().rows().iter().map(row).collect();
        let manual = include_str!("../../../docs/settings.md");
        assert!(
            manual.contains(&format!("|---|\n{table}\n")),
            "docs/settings.md must have:\n{table}"
        );
    }

    #[test]
    fn starters_come_only_with_the_default_directories_and_never_on_loopback() {
        let starters = |file: &str| Settings::parse(file).unwrap().crawling().starters;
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

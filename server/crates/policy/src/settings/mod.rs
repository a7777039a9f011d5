//! The tables of the settings file. The keys above the first table are in `server/src/settings`.

pub mod kinds;
mod table;

use std::{collections::BTreeMap, time::Duration};

use bytesize::ByteSize;
use ipnet::IpNet;
use protocol::{HostPattern, VanityHost};
use url::Url;

use crate::{alerts::Format, table};
use kinds::*;
pub use table::{Entry, Kind, Problem, Shown, Table};

const SECOND: Duration = Duration::from_secs(1);
pub const MINUTE: Duration = Duration::from_secs(60);
pub const HOUR: Duration = Duration::from_secs(3600);
pub const DAY: Duration = Duration::from_secs(86_400);

table! {
    pub struct Service {
        /// The name on pages.
        title: String = "Tributary".into()
            => checked(|title: &String| must(!title.trim().is_empty(), "not be empty")),
        /// Your own words, in Markdown, for `/about` and a newcomer's welcome.
        about: String = String::new() => plain(),
        /// A URL or an email address for `/about` and the User-Agent. If it is empty, the public URL is used.
        contact: String = String::new()
            => checked(|text: &String| must(!text.contains(char::is_control), "be one line")),
        /// Whether visitors see the dashboard, the metrics and the API's lists.
        public_dashboard: bool = true => plain(),
        /// Whether visitors may read the API's lists of sites, farms and incidents.
        public_api: bool = true => plain(),
        /// The address ranges whose X-Forwarded-For header is believed.
        trusted_proxies: Vec<IpNet> = Vec::new() => NETWORKS,
    }
}

table! {
    pub struct Feeds {
        /// How many items a river's feeds hold.
        river_limit: u64 = 300
            => checked(|items: &u64| must((1..=10_000).contains(items), "be from 1 to 10000")),
        /// Hosts that are neither crawled nor shown. `*.domain` covers a domain and all under it.
        blocked: Vec<HostPattern> = Vec::new() => plain(),
        /// Hosts whose front page is one of ours, each as `{ host, path, scheme }`.
        vanity: Vec<VanityHost> = Vec::new() => VANITY_HOSTS,
    }
}

table! {
    #[derive(PartialEq)]
    pub struct Wikis {
        /// The shortest interval between checks of a wiki. Retries scale with it.
        fastest: Duration = 10 * SECOND => INTERVAL,
        /// The longest interval for an active wiki.
        active: Duration = MINUTE => INTERVAL,
        /// How long a wiki is active after an edit.
        active_for: Duration = 7 * DAY => INTERVAL,
        /// The longest interval for any wiki that is up.
        slowest: Duration = HOUR => INTERVAL,
    }
}

impl Wikis {
    /// Returns the wait after `attempts` failures to fetch or send something.
    pub fn back_off(&self, attempts: i32) -> Duration {
        self.fastest.saturating_mul(1 << attempts.clamp(0, 20)).min(self.slowest)
    }

    /// Returns how often loops look for work. Jitter leaves room for this within each interval.
    pub fn tick(&self) -> Duration {
        (self.fastest / 40).clamp(Duration::from_millis(10), Duration::from_millis(250))
    }
}

table! {
    #[derive(PartialEq)]
    pub struct Instances {
        /// The shortest interval between checks of a fediverse instance.
        fastest: Duration = 15 * MINUTE => INTERVAL,
        /// The longest interval for an instance that is up.
        slowest: Duration = DAY => INTERVAL,
        /// Whether to add the instances that known ones list as their peers.
        discover: bool = true => plain(),
        /// The shortest interval for each kind of software.
        floors: BTreeMap<String, Duration> = [("wordpress".into(), HOUR)].into() => WAITS_BY_SOFTWARE,
    }
}

table! {
    #[derive(PartialEq)]
    pub struct Crawl {
        /// How long one request may take.
        timeout: Duration = 10 * SECOND => INTERVAL,
        /// How many connections one farm gets at a time.
        per_domain: usize = 4
            => checked(|count: &usize| must((1..=1000).contains(count), "be from 1 to 1000")),
        /// How many old pages a second are fetched from one farm, or 0 for no limit.
        background_rate: f64 = 2.0 => checked(|rate: &f64| {
            must(*rate == 0.0 || (0.001..=1e6).contains(rate), "be from 0.001 to 1000000, or 0 for no limit")
        }),
        /// The URL of an outbound HTTP proxy. The system's proxy is ignored.
        proxy: String = String::new() => URL,
    }
}

table! {
    #[derive(PartialEq)]
    pub struct Discovery {
        /// How often each directory is fetched.
        directory_every: Duration = DAY => INTERVAL,
        /// How often the next group of peers is asked for its roll.
        peers_every: Duration = MINUTE => INTERVAL,
        /// Hosts or `*.domain`. If there are any, every other site counts as blocked.
        only: Vec<HostPattern> = Vec::new() => plain(),
    }
}

table! {
    pub struct Rosters {
        /// How often the next wiki roster is fetched again.
        refresh_every: Duration = MINUTE => INTERVAL,
        /// How long a wiki roster that nobody reads is kept, and a deleted roster can be restored.
        forget_after: Duration = 14 * DAY => INTERVAL,
        /// Whether visitors may make and change rosters.
        visitors: bool = true => plain(),
    }
}

table! {
    pub struct River {
        /// Edits to one page that are closer together than this make one item.
        merge_edits_within: Duration = 30 * MINUTE => WAIT,
        /// How long a page without text waits before it enters the feeds.
        settle: Duration = 3 * MINUTE => WAIT,
    }
}

table! {
    #[derive(Copy)]
    pub struct Archive {
        /// Past this size, a wiki's pictures are left out, and then its pages.
        per_wiki: ByteSize = ByteSize::gb(1) => SIZE,
        /// Past this size, new pictures are left out, and so are wikis that strangers name.
        total: ByteSize = ByteSize::gb(10) => SIZE,
    }
}

table! {
    #[derive(PartialEq)]
    pub struct Outage {
        /// How far back changes of state are counted.
        window: Duration = 2 * MINUTE => INTERVAL,
        /// How many changes start a self-check. Fewer do when few sites are known.
        min_changes: usize = 10 => checked(|count: &usize| must(*count > 0, "be at least 1")),
        /// The share of those changes that must be from up to down.
        down_share: f64 = 0.8 => checked(|share: &f64| {
            must(*share > 0.0 && *share <= 1.0, "be above 0 and at most 1: write 80% as 0.8")
        }),
        /// How often to look again during our own outage, or at a farm that is down.
        recheck_every: Duration = 15 * SECOND => INTERVAL,
        /// URLs that answer whenever your own network works.
        canaries: Vec<String> = Vec::new() => URLS,
    }
}

table! {
    pub struct Alerts {
        /// A URL that is told when an incident starts or ends, and when a farm loses pages.
        webhook: String = String::new() => SECRET_URL,
        /// One of json, slack, discord, google-chat and ntfy, or auto to go by the webhook's host.
        format: Format = Format::default() => plain(),
        /// A URL that is fetched every minute while all is well.
        heartbeat: String = String::new() => SECRET_URL,
    }
}

/// Names a directory without its password or query. The path may be a secret too, so only the
/// operator is given it.
pub fn directory_name(url: &Url, with_path: bool) -> String {
    let end = if with_path { url::Position::AfterPath } else { url::Position::AfterPort };
    url[url::Position::BeforeHost..end].to_owned()
}

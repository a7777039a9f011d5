//! Writing the settings as commented TOML that reads back, without the secrets.

use std::time::Duration;

use bytesize::{ByteSize, GB, KB, MB, TB};
use clap::ValueEnum;
use protocol::VanityHost;
use store::Location;
use toml::{Table, Value};
use url::Url;

use super::Settings;

/// In the largest unit that holds it a whole number of times.
pub(super) fn duration(span: Duration) -> String {
    let units = [("d", 86_400_000), ("h", 3_600_000), ("m", 60_000), ("s", 1_000)];
    let millis = span.as_millis();
    let fits = units.into_iter().find(|(_, size)| millis > 0 && millis.is_multiple_of(*size));
    let (unit, size) = fits.unwrap_or(("ms", 1));
    format!("{}{unit}", millis / size)
}

/// In the largest unit that holds it a whole number of times.
fn size(size: ByteSize) -> String {
    let units = [("TB", TB), ("GB", GB), ("MB", MB), ("KB", KB)];
    let fits = units.into_iter().find(|(_, unit)| size.0 > 0 && size.0.is_multiple_of(*unit));
    let (name, unit) = fits.unwrap_or(("B", 1));
    format!("{}{name}", size.0 / unit)
}

#[derive(Default)]
struct Sheet {
    toml: String,
    table: String,
    rows: Vec<Row>,
}

/// One setting as it is in force.
#[derive(PartialEq)]
pub struct Row {
    /// With its table: `crawl.timeout`.
    pub key: String,
    pub value: String,
    pub note: String,
}

impl Sheet {
    fn line(&mut self, line: String, note: &str) -> &mut Self {
        self.toml += &format!("{line:<30}  # {note}\n");
        self
    }

    fn table(&mut self, name: &str) -> &mut Self {
        self.toml += &format!("\n[{name}]\n");
        self.table = format!("{name}.");
        self
    }

    fn key(&mut self, key: &str, value: impl Into<Value>, note: &str) -> &mut Self {
        let value = value.into();
        self.row(key, value.to_string(), note).line(format!("{key} = {value}"), note)
    }

    fn row(&mut self, key: &str, value: String, note: &str) -> &mut Self {
        self.rows.push(Row { key: format!("{}{key}", self.table), value, note: note.into() });
        self
    }

    /// For a key that has a value even while it is not written out.
    fn in_force(&mut self, value: Value) -> &mut Self {
        if let Some(row) = self.rows.last_mut() {
            row.value = value.to_string();
        }
        self
    }

    fn span(&mut self, key: &str, span: Duration, note: &str) -> &mut Self {
        self.key(key, duration(span), note)
    }

    fn list(&mut self, key: &str, values: &[impl ToString], note: &str) -> &mut Self {
        self.key(key, values.iter().map(ToString::to_string).collect::<Vec<_>>(), note)
    }

    /// An unset key stands as a comment, with an example.
    fn maybe(&mut self, key: &str, value: Option<String>, example: &str, note: &str) -> &mut Self {
        match value {
            Some(value) => self.key(key, value, note),
            None => self
                .row(key, "not set".into(), note)
                .line(format!("# {key} = {}", Value::from(example)), note),
        }
    }

    fn secret(&mut self, key: &str, value: &str, note: &str) -> &mut Self {
        match value {
            "" => self.key(key, "", note),
            _ => self
                .row(key, "set, and not shown".into(), note)
                .line(format!("# {key} is set, and not shown"), note),
        }
    }
}

fn word(choice: impl ValueEnum) -> String {
    choice.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

fn without_password(mut url: Url) -> String {
    let _has_no_host = url.set_password(None);
    let pairs = url.query().unwrap_or_default().split('&');
    let query = pairs.filter(|pair| !pair.starts_with("password=")).collect::<Vec<_>>().join("&");
    url.set_query(Some(query.as_str()).filter(|query| !query.is_empty()));
    url.into()
}

fn database(location: &Location) -> String {
    match location {
        Location::Sqlite(path) => path.display().to_string(),
        Location::Postgres(url) => {
            url.parse().map_or_else(|_| location.to_string(), without_password)
        }
    }
}

fn vanity(vanity: &VanityHost) -> Table {
    let VanityHost { host, path, scheme } = vanity;
    let fields = [("host", host.as_str()), ("path", path), ("scheme", scheme.as_str())];
    fields.into_iter().map(|(key, value)| (key.to_owned(), value.into())).collect()
}

impl Settings {
    pub fn to_toml(&self) -> String {
        let heading = "# Tributary's settings. Passwords, the token and alert URLs are left out.\n# Durations are written 250ms, 10s, 15m, 1h, 7d, and sizes 500MB, 10GB.";
        format!("{heading}\n\n{}", self.sheet().toml)
    }

    /// Without the secrets.
    pub fn rows(&self) -> Vec<Row> {
        self.sheet().rows
    }

    fn sheet(&self) -> Sheet {
        let mut sheet = Sheet::default();
        self.print_flags(&mut sheet);
        self.print_tables(&mut sheet);
        sheet
    }

    #[rustfmt::skip]
    fn print_flags(&self, sheet: &mut Sheet) {
        let endpoint = |url: &Option<Url>| url.clone().map_or("none".into(), without_password);
        // Written out, the default hub would count as named.
        let hub = (self.rsscloud_named || self.rsscloud_url.is_none()).then(|| endpoint(&self.rsscloud_url));
        let directories: Value = match self.directories.as_slice() {
            [] => "none".into(),
            [one] => endpoint(&one.0).into(),
            several => several.iter().map(|one| endpoint(&one.0)).collect::<Vec<_>>().into(),
        };
        sheet
            .key("listen", self.listen.to_string(), "where to listen")
            .maybe("public_url", self.public_url.clone().map(String::from), "https://river.example", "the base of links in feeds; from the listen address if unset")
            .key("database", database(&self.database), "a file's path, sqlite://… or postgres://…")
            .key("role", word(self.role), "all, web or crawler")
            .key("log_format", word(self.log_format), "text or json")
            .key("directory_url", directories, "the federation's lists of wikis: a URL, several, or none")
            .maybe("rsscloud_url", hub, super::HUB, "the hub to ping, or none")
            .in_force(Value::from(endpoint(&self.rsscloud_url)))
            .key("loopback_only", self.loopback_only, "dial loopback and nothing else")
            .list("allow_net", &self.allow_net, "private ranges that may be crawled")
            .maybe("nameserver", self.nameserver.map(|address| address.to_string()), "127.0.0.1:53", "the system's if unset")
            .secret("token", self.token.as_deref().unwrap_or_default(), "the API's bearer token");
    }

    #[rustfmt::skip]
    fn print_tables(&self, sheet: &mut Sheet) {
        let Self { service, feeds, schedule, instances, crawl, discovery, rosters, river, archive, outage, alerts, .. } = self;
        let floors: Table = instances.floors.iter().map(|(software, floor)| (software.clone(), duration(**floor).into())).collect();
        sheet
            .table("service")
            .key("title", service.title.as_str(), "the name on pages")
            .key("contact", service.contact.as_str(), "a URL or an address, for the User-Agent; the public URL if empty")
            .key("public_dashboard", service.public_dashboard, "false hides it, with the metrics and the API's lists")
            .key("public_api", service.public_api, "false keeps the API's lists of sites, farms and incidents for the operator")
            .list("trusted_proxies", &service.trusted_proxies, "CIDRs whose X-Forwarded-For is believed")
            .table("feeds")
            .key("river_limit", feeds.river_limit as i64, "how many items a river's feeds hold")
            .list("blocked", &feeds.blocked, "hosts, or *.domain for a domain and all under it")
            .key("vanity", feeds.vanity.iter().map(vanity).collect::<Vec<_>>(), "{ host, path, scheme }: that host's / serves that path")
            .table("schedule")
            .span("fastest", schedule.fastest, "the shortest interval for a wiki")
            .span("active", schedule.active, "the longest interval for an active wiki")
            .span("active_for", schedule.active_for, "how long a wiki is active after an edit")
            .span("slowest", schedule.slowest, "the longest interval for any wiki that is up")
            .table("instances")
            .span("fastest", instances.fastest, "the shortest interval for a fediverse instance")
            .span("slowest", instances.slowest, "the longest for one that is up")
            .key("discover", instances.discover, "follow instances' peers lists")
            .key("floors", floors, "the shortest interval, by software")
            .table("crawl")
            .span("timeout", crawl.timeout, "for one request")
            .key("per_domain", crawl.per_domain as i64, "connections at a time to one registrable domain")
            .key("background_rate", crawl.background_rate, "reads of old pages a second, per domain; 0 for no limit")
            .key("proxy", crawl.proxy.parse().map(without_password).unwrap_or_default(), "an outbound proxy's URL; the system's is ignored")
            .table("discovery")
            .span("directory_every", discovery.directory_every, "how often each directory is merged")
            .span("peers_every", discovery.peers_every, "how often the next farm is asked for its roll")
            .table("rosters")
            .span("refresh_every", rosters.refresh_every, "how often the next wiki roster is read again")
            .span("forget_after", rosters.forget_after, "when one that nobody asks for is dropped")
            .key("visitors", rosters.visitors, "false lets only the operator make and change rosters")
            .table("river")
            .span("merge_edits_within", river.merge_edits_within, "closer edits to one page are one item")
            .span("settle", river.settle, "how long a page without text waits before it enters the feeds")
            .table("archive")
            .key("per_wiki", size(archive.per_wiki), "past this, a wiki's pictures are left out, and then its pages")
            .key("total", size(archive.total), "past this, new pictures are left out, and wikis that strangers name")
            .table("outage")
            .span("window", outage.window, "how far back changes of state are counted")
            .key("min_changes", outage.min_changes as i64, "fewer when few sites are known")
            .key("down_share", outage.down_share, "the share of those changes that must be from up to down")
            .span("recheck_every", outage.recheck_every, "while paused, and for a farm that is down")
            .list("canaries", &Vec::from_iter(outage.canaries.iter().flat_map(|url| url.parse().map(without_password))), "URLs that answer whenever our own network works")
            .table("alerts")
            .secret("webhook", &alerts.webhook, "a URL that is told when an outage or incident starts and ends, and of emptied wikis")
            .key("format", Value::try_from(alerts.format).unwrap_or("auto".into()), "json, slack, discord, google-chat or ntfy; auto goes by the webhook's host")
            .secret("heartbeat", &alerts.heartbeat, "a URL that is fetched while all is well");
    }
}

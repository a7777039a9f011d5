//! Refusing values that parse but make no sense.

use std::{collections::HashSet, time::Duration};

use anyhow::{Result, anyhow, ensure};
use policy::settings::DAY;
use url::Url;

use super::{Settings, print::duration, values::web_url};

const SHORTEST: Duration = Duration::from_millis(1);
const LONGEST: Duration = Duration::from_secs(36_500 * DAY.as_secs());
const LONGEST_RIVER: u64 = 10_000;

impl Settings {
    pub(super) fn check(&self) -> Result<()> {
        self.check_durations()?;
        self.check_numbers()?;
        self.check_addresses()?;
        ensure!(!self.service.title.trim().is_empty(), "service.title is empty");
        ensure!(
            !self.service.contact.contains(char::is_control),
            "service.contact goes into a header, so it must be one line"
        );
        Ok(())
    }

    fn check_durations(&self) -> Result<()> {
        let Self { schedule, instances, .. } = self;
        let wikis = [
            ("schedule.fastest", schedule.fastest),
            ("schedule.active", schedule.active),
            ("schedule.slowest", schedule.slowest),
        ];
        let instances =
            [("instances.fastest", instances.fastest), ("instances.slowest", instances.slowest)];
        let others = [
            ("schedule.active_for", schedule.active_for),
            ("crawl.timeout", self.crawl.timeout),
            ("discovery.directory_every", self.discovery.directory_every),
            ("discovery.peers_every", self.discovery.peers_every),
            ("rosters.refresh_every", self.rosters.refresh_every),
            ("rosters.forget_after", self.rosters.forget_after),
            ("outage.window", self.outage.window),
            ("outage.recheck_every", self.outage.recheck_every),
        ];
        let positive = [wikis.as_slice(), &instances, &others].concat();
        for (key, span) in &positive {
            ensure!(*span >= SHORTEST, "{key} must be at least 1ms");
        }
        let may_be_zero = [
            ("river.merge_edits_within", self.river.merge_edits_within),
            ("river.settle", self.river.settle),
        ];
        let floors = self.instances.floors.values().map(|floor| ("instances.floors", **floor));
        for (key, span) in positive.into_iter().chain(may_be_zero).chain(floors) {
            ensure!(span <= LONGEST, "{key} must be at most {}", duration(LONGEST));
        }
        for pair in wikis.windows(2).chain(instances.windows(2)) {
            let ((shorter_key, shorter), (longer_key, longer)) = (pair[0], pair[1]);
            ensure!(
                shorter <= longer,
                "{shorter_key} ({}) must not be longer than {longer_key} ({})",
                duration(shorter),
                duration(longer)
            );
        }
        Ok(())
    }

    fn check_numbers(&self) -> Result<()> {
        let (rate, share) = (self.crawl.background_rate, self.outage.down_share);
        ensure!(
            (1..=1_000).contains(&self.crawl.per_domain),
            "crawl.per_domain must be from 1 to 1000"
        );
        ensure!(
            rate == 0.0 || (0.001..=1e6).contains(&rate),
            "crawl.background_rate must be from 0.001 to 1000000, or 0 for no limit"
        );
        for (key, size) in
            [("archive.per_wiki", self.archive.per_wiki), ("archive.total", self.archive.total)]
        {
            // A bare 10 would be ten bytes, and 0 could be meant as no limit.
            ensure!(
                size.as_u64() >= 1000,
                "{key} must be at least 1KB: write a size with its unit, as in \"10GB\""
            );
        }
        ensure!(self.outage.min_changes > 0, "outage.min_changes must be at least 1");
        ensure!(
            share > 0.0 && share <= 1.0,
            "outage.down_share must be above 0 and at most 1: write 80% as 0.8"
        );
        ensure!(
            (1..=LONGEST_RIVER).contains(&self.feeds.river_limit),
            "feeds.river_limit (--river-limit) must be from 1 to {LONGEST_RIVER}"
        );
        Ok(())
    }

    fn check_addresses(&self) -> Result<()> {
        ensure!(
            [0, self.directories.len()].contains(&self.directory_urls().count()),
            "directory_url (--directory-url) is both none and a URL"
        );
        let alerts = [
            ("alerts.webhook", &self.alerts.webhook),
            ("alerts.heartbeat", &self.alerts.heartbeat),
        ];
        let canaries = self.outage.canaries.iter().map(|url| ("outage.canaries", url));
        for (key, url) in alerts.into_iter().filter(|(_, url)| !url.is_empty()).chain(canaries) {
            web_url(url).map_err(|why| anyhow!("{key}: {why}"))?;
        }
        if !self.crawl.proxy.is_empty() {
            web_url(&self.crawl.proxy).map_err(|why| anyhow!("crawl.proxy: {why}"))?;
        }
        ensure!(
            self.public_url.as_ref().map(Url::port) != Some(Some(0)),
            "public_url (--public-url) has the port 0"
        );
        let mut seen = HashSet::new();
        for vanity in &self.feeds.vanity {
            vanity.validate().map_err(|why| anyhow!("feeds.vanity: {why}"))?;
            ensure!(seen.insert(&vanity.host), "feeds.vanity names {} twice", vanity.host);
        }
        Ok(())
    }
}

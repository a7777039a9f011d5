//! Telling the rssCloud hub of each feed whose bytes changed.

use std::{collections::HashSet, time::Duration};

use axum::http::StatusCode;
use fetch::Network;
use futures::future::join_all;
use protocol::{Host, feeds::hub};
use store::Ping;
use url::Url;

use crate::{
    context::Context,
    feeds::{Address, Format},
    prepared::digest,
    scope::RiverQuery,
};

const AT_ONCE: i64 = 4;
/// A path is a key in the outbox, and PostgreSQL refuses one of over 2,700 bytes.
pub(crate) const LONGEST_PATH: usize = 2000;

/// The rivers whose feeds were fetched within the hour. There is no end of filters, so a river is
/// pinged only while somebody reads its feed, as a hub does for each subscriber.
pub(crate) struct Watched(moka::future::Cache<String, ()>);

impl Default for Watched {
    fn default() -> Self {
        Self(
            moka::future::Cache::builder()
                .time_to_live(Duration::from_secs(3600))
                .max_capacity(1000)
                .build(),
        )
    }
}

/// Not with a cache-buster, say, whose every value would take a watched feed's room.
fn is_mere_spelling(asked: &str, query: &RiverQuery) -> bool {
    let (known, given) = (query.query_string(), asked.split_once('?').unwrap_or_default().1);
    let known: HashSet<_> =
        form_urlencoded::parse(known.as_bytes()).map(|(name, _)| name).collect();
    form_urlencoded::parse(given.as_bytes()).all(|(name, _)| known.contains(&name))
}

impl Context {
    /// The hub, if it was named or could reach us.
    pub fn hub_to_ping(&self) -> Option<&Url> {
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
            !self.settings.loopback_only && Host::parse(&self.public_url).is_ok_and(is_public);
        self.settings.rsscloud_url.as_ref().filter(|_| self.settings.rsscloud_named || is_reachable)
    }

    /// A hub knows a feed by the address that its subscriber gave: the one `asked` for, or the one
    /// that the feed gives as its own.
    pub(crate) async fn keep_watching(&self, query: &RiverQuery, asked: &str) {
        if self.hub_to_ping().is_none() {
            return;
        }
        let own = query.river_feed_path();
        let respelled = (asked != own && is_mere_spelling(asked, query)).then_some(asked);
        for path in respelled.into_iter().chain([&*own]).filter(|path| path.len() <= LONGEST_PATH) {
            let watch = async {
                let address =
                    Address::River { query: Box::new(query.clone()), format: Format::Rss };
                let bytes = self.write_feed(&address, None).await.ok()?;
                self.store.watch_feed(path, &digest(&bytes), self.now()).await.ok().map(drop)
            };
            self.watched.0.optionally_get_with_by_ref(path, watch).await;
        }
    }

    /// Sends the pings that are due. It stops at a failure, since the rest would meet the same.
    pub async fn send_pings(&self) -> store::Result<()> {
        let Some(hub) = self.hub_to_ping() else { return self.store.drop_pings().await };
        loop {
            let due = self
                .store
                .claim_pings(self.now(), self.now() + 2 * self.settings.crawl.timeout, AT_ONCE)
                .await?;
            let sent = join_all(due.iter().map(|ping| self.send_ping(hub, ping)))
                .await
                .into_iter()
                .collect::<store::Result<Vec<bool>>>()?;
            if due.len() < AT_ONCE as usize || sent.contains(&false) {
                return Ok(());
            }
        }
    }

    async fn send_ping(&self, hub: &Url, ping: &Ping) -> store::Result<bool> {
        let feed = match Address::parse(&ping.path) {
            Ok(Some(address)) => self.write_feed(&address, None).await,
            _ => Err(crate::failure::Failure::not_found("no such feed")),
        };
        let (current, refusal) = match feed.map(|bytes| digest(&bytes)) {
            Ok(current) if ping.digest.as_ref() != Some(&current) => {
                (Some(current), self.post_ping(hub, &ping.path).await.err())
            }
            Err(failure) if failure.status == StatusCode::SERVICE_UNAVAILABLE => {
                (None, Some(failure.message))
            }
            // Unchanged after all, or no longer served.
            _ => (ping.digest.clone(), None),
        };
        match &refusal {
            Some(why) => {
                self.store
                    .ping_failed(
                        ping,
                        why,
                        self.now() + self.settings.crawler().retry_delay(ping.attempts),
                    )
                    .await?
            }
            None => self.store.ping_done(ping, current.as_deref(), self.now()).await?,
        }
        Ok(refusal.is_none())
    }

    async fn post_ping(&self, hub: &Url, path: &str) -> Result<(), String> {
        let form = form_urlencoded::Serializer::new(String::new())
            .append_pair("url", &format!("{}{path}", self.public_url))
            .finish();
        let answer = self
            .client
            .post(hub.as_str(), "application/x-www-form-urlencoded", form)
            .await
            .map_err(|error| error.message)?;
        hub::refusal(&answer).map_or(Ok(()), |why| Err(format!("the hub refused: {why}")))
    }
}

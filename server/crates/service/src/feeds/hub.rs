//! Telling the rssCloud hub of each feed whose bytes changed.

use std::sync::Arc;

use futures::future::join_all;
use policy::settings::HOUR;
use protocol::feeds::hub;
use sha2::{Digest, Sha256};
use store::Ping;
use url::Url;

use super::{
    Feeds,
    address::{Address, Format},
};
use crate::{
    base::{Base, Error, ErrorKind, Result, Viewer},
    river::RiverQuery,
};

const AT_ONCE: i64 = 4;
/// A path is a key in the outbox, and PostgreSQL refuses one of over 2,700 bytes.
const LONGEST_PATH: usize = 2000;

pub struct Hub {
    base: Arc<Base>,
    feeds: Arc<Feeds>,
    /// The rivers whose feeds were fetched within the hour. There is no end of rosters, so a river is
    /// pinged only while somebody reads its feed, as a hub does for each subscriber.
    watched: moka::future::Cache<String, ()>,
}

/// Of the bytes that the hub last heard of. This is a storage format.
fn digest(bytes: &[u8]) -> String {
    hex::encode(&Sha256::digest(bytes)[..12])
}

/// Not with a cache-buster, say, whose every value would take a watched feed's room.
fn is_mere_spelling(asked: &str, query: &RiverQuery) -> bool {
    let (known, given) = (query.query_string(), asked.split_once('?').unwrap_or_default().1);
    let names = |query: &str| {
        let mut names: Vec<String> =
            form_urlencoded::parse(query.as_bytes()).map(|(name, _)| name.into_owned()).collect();
        names.sort();
        names
    };
    given.is_empty() || names(given) == names(&known)
}

impl Hub {
    pub(crate) fn new(base: Arc<Base>, feeds: Arc<Feeds>) -> Self {
        let watched = moka::future::Cache::builder().time_to_live(HOUR).max_capacity(1000).build();
        Self { base, feeds, watched }
    }

    fn hub_to_ping(&self) -> Option<&Url> {
        self.base.settings.hub.as_ref().filter(|_| self.base.settings.pings_the_hub)
    }

    /// A feed that the hub must not hear of counts as missing.
    async fn public_bytes(&self, address: &Address) -> Result<Vec<u8>> {
        if let Address::River { query, .. } = address
            && !self.feeds.rivers.stored_scope(query).await?.is_public
        {
            return Err(Error::not_found("the feed is not public"));
        }
        self.feeds.bytes(address).await
    }

    /// A hub knows a feed by the address that its subscriber gave: the one `asked` for, or the one
    /// that the feed gives as its own.
    pub async fn keep_watching(&self, viewer: Viewer, query: &RiverQuery, asked: &str) {
        if self.hub_to_ping().is_none() {
            return;
        }
        let own = query.river_feed_path();
        let respelled = (asked != own && is_mere_spelling(asked, query)).then_some(asked);
        for path in respelled.into_iter().chain([&*own]).filter(|path| path.len() <= LONGEST_PATH) {
            let watch = async {
                let address =
                    Address::River { query: Box::new(query.clone()), format: Format::Rss };
                let bytes = match self.public_bytes(&address).await {
                    // That is remembered too, or each fetch of a cached feed would ask the database.
                    Err(error) if error.kind == ErrorKind::NotFound => return Some(()),
                    bytes => bytes.ok()?,
                };
                self.base
                    .store
                    .watch_feed(path, &digest(&bytes), self.base.now())
                    .await
                    .ok()
                    .map(drop)
            };
            if !self.watched.contains_key(path) {
                let watch = self.watched.optionally_get_with_by_ref(path, watch);
                let _or_at_its_next_fetch = self.base.cost.run(viewer, watch).await;
            }
        }
    }

    /// Sends the pings that are due. It stops at a failure, since the rest would meet the same.
    pub async fn send_pings(&self) -> store::Result<()> {
        let Some(hub) = self.hub_to_ping() else { return self.base.store.drop_pings().await };
        loop {
            let due = self
                .base
                .store
                .claim_pings(
                    self.base.now(),
                    self.base.now() + 2 * self.base.crawling.crawl.timeout,
                    AT_ONCE,
                )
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
            Ok(Some(address)) => self.public_bytes(&address).await,
            _ => Err(Error::not_found("no such feed")),
        };
        let (current, refusal) = match feed.map(|bytes| digest(&bytes)) {
            Ok(current) if ping.digest.as_ref() != Some(&current) => {
                (Some(current), self.post_ping(hub, &ping.path).await.err())
            }
            Err(error) if error.kind == ErrorKind::Unavailable => (None, Some(error.message)),
            // Unchanged after all, or no longer served or public.
            _ => (ping.digest.clone(), None),
        };
        match &refusal {
            Some(why) => {
                self.base
                    .store
                    .ping_failed(
                        ping,
                        why,
                        self.base.now() + self.base.crawling.retry_delay(ping.attempts),
                    )
                    .await?
            }
            None => self.base.store.ping_done(ping, current.as_deref(), self.base.now()).await?,
        }
        Ok(refusal.is_none())
    }

    async fn post_ping(&self, hub: &Url, path: &str) -> Result<(), String> {
        let form = form_urlencoded::Serializer::new(String::new())
            .append_pair("url", &format!("{}{path}", self.base.settings.public_url))
            .finish();
        let answer = self
            .base
            .client
            .post_for_operator(hub.as_str(), "application/x-www-form-urlencoded", form)
            .await
            .map_err(|error| error.message)?;
        hub::refusal(&answer).map_or(Ok(()), |why| Err(format!("the hub refused: {why}")))
    }
}

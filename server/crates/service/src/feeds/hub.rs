//! Notifies the rssCloud hub of each public feed whose bytes changed.

use std::sync::Arc;

use futures::future::join_all;
use protocol::{
    Host, Slug,
    feeds::{hub, paths},
};
use sha2::{Digest, Sha256};
use store::HubNotification;
use url::Url;

use super::{Feed, Feeds, address::Address};
use crate::base::{Base, ErrorKind, Result};

const AT_ONCE: i64 = 4;

pub struct Hub {
    base: Arc<Base>,
    feeds: Arc<Feeds>,
}

/// Hashes a feed, to compare it with the version that the hub was last notified of. The hash is
/// stored, so its format must not change.
fn digest(bytes: &[u8]) -> String {
    hex::encode(&Sha256::digest(bytes)[..12])
}

impl Hub {
    pub(crate) fn new(base: Arc<Base>, feeds: Arc<Feeds>) -> Self {
        Self { base, feeds }
    }

    /// Sends the hub notifications that are due. It stops at a failure, since the rest would fail
    /// too.
    pub async fn send_notifications(&self) -> store::Result<()> {
        let Base { store, settings, crawling, .. } = &*self.base;
        let Some(hub) = settings.hub.as_ref().filter(|_| settings.notifies_the_hub) else {
            return store.drop_notifications().await;
        };
        // Under steady edits some feed is always due, so feeds that change after this moment wait
        // for the next call.
        let began = self.base.now();
        loop {
            let busy_until = self.base.now() + 2 * crawling.crawl.timeout;
            let due =
                store.claim_notifications(began, self.base.now(), busy_until, AT_ONCE).await?;
            let sent =
                join_all(due.iter().map(|notification| self.send_notification(hub, notification)))
                    .await;
            let sent: Vec<bool> = sent.into_iter().collect::<store::Result<_>>()?;
            if sent.is_empty() || sent.contains(&false) {
                return Ok(());
            }
        }
    }

    /// Notifies the hub of one feed, if that has changed. Returns `false` if it must be retried.
    async fn send_notification(
        &self,
        hub: &Url,
        notification: &HubNotification,
    ) -> store::Result<bool> {
        let address = Address::parse(&notification.path).ok().flatten();
        let feed = match &address {
            Some(address) => self.feeds.stored(address).await.map(Some),
            None => Ok(None),
        };
        let (current, refusal) = match feed {
            Ok(Some(Feed { bytes, link_header: Some(_) })) => {
                let current = Some(digest(&bytes));
                let is_known = current == notification.digest;
                (
                    current,
                    if is_known { None } else { self.notify(hub, &notification.path).await.err() },
                )
            }
            Err(error) if error.kind == ErrorKind::Unavailable => (None, Some(error.message)),
            // The feed is no longer served, or no longer public.
            _ => (notification.digest.clone(), None),
        };
        let store = &self.base.store;
        let now = self.base.now();
        if let Some(why) = refusal {
            store
                .notification_failed(
                    notification,
                    &why,
                    now + self.base.crawling.retry_delay(notification.attempts),
                )
                .await?;
            return Ok(false);
        }
        match address {
            Some(Address::Site(host)) => self.queue_rivers_with(&host).await?,
            _ if notification.path == paths::RIVER => self.queue_listed_rosters().await?,
            _ => {}
        }
        store.notification_done(notification, current.as_deref(), now).await.map(|()| true)
    }

    /// Queues notifications for the peer and roster rivers that include this wiki. The crawler
    /// queues only the wiki's own feed and the whole river, since it holds the write lock at that
    /// point.
    async fn queue_rivers_with(&self, host: &Host) -> store::Result<()> {
        let store = &self.base.store;
        let now = self.base.now();
        let roll = store.peers(host).await?.unwrap_or_default();
        let mut peers =
            Vec::from_iter(roll.into_iter().map(|peer| peer.host).chain([host.clone()]));
        peers.extend(store.aliases(&peers).await?.into_iter().map(|alias| alias.name));
        let rosters = store.wiki_rosters_naming(host).await?;
        let tx = store.write().await?;
        tx.peers_changed(&peers, now).await?;
        tx.feeds_changed(rosters.iter().map(paths::wiki_roster).collect(), now).await?;
        tx.commit().await
    }

    async fn queue_listed_rosters(&self) -> store::Result<()> {
        let listed = self.base.store.local_rosters().await?;
        let slugs = listed.iter().filter_map(|roster| Slug::parse(&roster.name));
        let tx = self.base.store.write().await?;
        tx.feeds_changed(slugs.map(|slug| paths::local_roster(&slug)).collect(), self.base.now())
            .await?;
        tx.commit().await
    }

    async fn notify(&self, hub: &Url, path: &str) -> Result<(), String> {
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

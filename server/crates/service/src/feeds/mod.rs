//! Feeds and reading lists, and hub notifications of their changes.

mod address;
mod digest;
mod entries;
mod hub;
mod lists;
mod write;

use std::sync::Arc;

use policy::settings::{HOUR, MINUTE};
use protocol::{feeds::paths, published::rosters_behind};

use crate::{
    base::{Base, Result, Viewer},
    pages::Pages,
    river::{RiverQuery, Rivers},
    rosters::{RosterName, Rosters},
    sites::Admission,
    wiki_site::WikiSite,
};

pub use address::{Address, Format};
pub use hub::Hub;
pub use write::Feed;

pub struct Feeds {
    base: Arc<Base>,
    admission: Arc<Admission>,
    rosters: Arc<Rosters>,
    rivers: Arc<Rivers>,
    wiki_site: Arc<WikiSite>,
    pages: Arc<Pages>,
    news: entries::NewsCache,
}

impl Feeds {
    pub(crate) fn new(
        base: Arc<Base>,
        admission: Arc<Admission>,
        rosters: Arc<Rosters>,
        rivers: Arc<Rivers>,
        wiki_site: Arc<WikiSite>,
        pages: Arc<Pages>,
    ) -> Self {
        Self { base, admission, rosters, rivers, wiki_site, pages, news: entries::news_cache() }
    }

    /// Fetches anything missing that the feed needs, notes that the feed has a reader, and writes
    /// it.
    pub async fn read(&self, viewer: Viewer, address: &Address) -> Result<Feed> {
        match address {
            Address::Site(host) => drop(self.admission.admit_with_pages(viewer, host).await?),
            Address::River { query, is_full: true, .. } if let Some(host) = query.only_site() => {
                drop(self.admission.admit_with_pages(viewer, host).await?)
            }
            Address::River { query, format: Format::Rss, is_full: false } => {
                self.note_reader(viewer, query).await?
            }
            Address::River { query, .. } => self.rivers.prepare(viewer, query).await?,
            Address::Digest { query, cadence } => {
                self.rivers.prepare(viewer, query).await?;
                self.publish_digests(viewer, query, *cadence).await?;
            }
            Address::Members { roster, .. } => self.rosters.note_asked(viewer, roster).await?,
            Address::WikiPage(slug) => {
                for name in rosters_behind(slug) {
                    self.rosters.note_asked(viewer, &RosterName::Local(name)).await?;
                }
            }
            Address::AllWikis { .. } | Address::KeptCopy(_) | Address::Sitemap => {}
        }
        self.stored(address).await
    }

    /// Notes that a river's feed has a reader, unless the hub was just notified of it. The hub
    /// fetches a feed after each notification, and if that counted as a reader, no feed would ever
    /// be dropped.
    async fn note_reader(&self, viewer: Viewer, query: &RiverQuery) -> Result<()> {
        let store = &self.base.store;
        let now = self.base.now();
        let path = query.river_feed_path();
        let notification = store.notification(&path).await?;
        if notification
            .as_ref()
            .and_then(|notification| notification.claimed_at)
            .is_some_and(|at| now < at + MINUTE)
        {
            return Ok(());
        }
        self.rivers.prepare(viewer, query).await?;
        let was_noted = notification
            .and_then(|notification| notification.watched_at)
            .is_some_and(|at| now < at + HOUR);
        if let Some(host) =
            query.peers.as_ref().filter(|host| path == paths::peers(host) && !was_noted)
        {
            // A database that cannot be written can still serve the feed.
            let _noted_next_time = store.watch_peers(host, now).await;
        }
        Ok(())
    }
}

//! Feeds and reading lists, and telling the hub of their changes.

mod address;
mod digest;
mod hub;
mod lists;
mod write;

use std::sync::Arc;

use crate::{
    base::{Base, Result, Viewer},
    river::Rivers,
    rosters::Rosters,
    sites::Admission,
    wiki_site::WikiSite,
};

pub use address::{Address, Format};
pub use hub::Hub;

pub struct Feeds {
    base: Arc<Base>,
    admission: Arc<Admission>,
    rosters: Arc<Rosters>,
    rivers: Arc<Rivers>,
    wiki_site: Arc<WikiSite>,
}

impl Feeds {
    pub(crate) fn new(
        base: Arc<Base>,
        admission: Arc<Admission>,
        rosters: Arc<Rosters>,
        rivers: Arc<Rivers>,
        wiki_site: Arc<WikiSite>,
    ) -> Self {
        Self { base, admission, rosters, rivers, wiki_site }
    }

    /// Asking keeps a roster from being dropped, even when the answer is ready.
    pub async fn note_asked(&self, viewer: Viewer, address: &Address) -> Result<()> {
        for name in address.rosters() {
            Box::pin(self.rosters.note_asked(viewer, &name)).await?;
        }
        Ok(())
    }

    /// Fetches what the feed needs and we lack.
    pub async fn prepare(&self, viewer: Viewer, address: &Address) -> Result<()> {
        match address {
            Address::Site(host) => self.admission.admit_with_pages(viewer, host).await.map(drop),
            Address::River { query, .. } | Address::Digest { query, .. } => {
                self.rivers.prepare(viewer, query).await
            }
            Address::AllWikis { .. }
            | Address::WikiPage(_)
            | Address::Sitemap
            | Address::Members { .. } => Ok(()),
        }
    }

    /// By what is stored.
    pub async fn write(&self, viewer: Viewer, address: &Address) -> Result<Vec<u8>> {
        if let Address::Digest { query, cadence } = address {
            self.publish_digests(viewer, query, *cadence).await?;
        }
        self.bytes(address).await
    }
}

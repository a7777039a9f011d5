//! Feeds and reading lists, and telling the hub of their changes.

mod address;
mod digest;
mod hub;
mod write;

use std::sync::Arc;

use crate::{
    base::{Base, Result, Viewer},
    river::Rivers,
    rosters::{RosterName, Rosters},
    sites::Admission,
};

pub use address::{Address, Format};
pub use hub::Hub;

/// A path is a key in the outbox, and PostgreSQL refuses one of over 2,700 bytes.
const LONGEST_PATH: usize = 2000;

pub struct Feeds {
    base: Arc<Base>,
    admission: Arc<Admission>,
    rosters: Arc<Rosters>,
    rivers: Arc<Rivers>,
}

impl Feeds {
    pub(crate) fn new(
        base: Arc<Base>,
        admission: Arc<Admission>,
        rosters: Arc<Rosters>,
        rivers: Arc<Rivers>,
    ) -> Self {
        Self { base, admission, rosters, rivers }
    }

    /// Asking keeps a wiki's roster followed, even when the answer is ready.
    pub async fn note_asked(&self, viewer: Viewer, address: &Address) -> Result<()> {
        match address.query().and_then(|query| query.roster.as_ref()) {
            Some(RosterName::Wiki(page)) => Box::pin(self.rosters.ask_for(viewer, page)).await,
            _ => Ok(()),
        }
    }

    /// Fetches what the feed needs and we lack.
    pub async fn prepare(&self, viewer: Viewer, address: &Address) -> Result<()> {
        match address {
            Address::Site(host) => self.admission.admit_with_pages(viewer, host).await.map(drop),
            Address::River { query, .. } | Address::Digest { query, .. } => {
                self.rivers.prepare(viewer, query).await
            }
            Address::AllWikis { .. } | Address::RosterPage(_) => Ok(()),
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

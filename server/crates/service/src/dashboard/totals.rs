//! Totals for monitoring. They name no site.

use policy::{rules::visibility::Place, settings::MINUTE};
use store::Sample;

use super::Dashboard;
use crate::base::{Result, Viewer};

pub struct Totals {
    /// Of the last five minutes.
    pub samples: Vec<Sample>,
    pub open_incidents: usize,
    pub unread_pages: i64,
    pub waiting_pings: i64,
    pub waiting_alerts: i64,
    pub database_bytes: i64,
    pub live_streams: usize,
}

impl Dashboard {
    pub async fn totals(&self, viewer: Viewer) -> Result<Totals> {
        viewer.enter(Place::Dashboard)?;
        let store = &self.base.store;
        Ok(Totals {
            samples: store.samples(MINUTE, self.base.now() - 5 * MINUTE).await?,
            open_incidents: store.open_incidents().await?.len(),
            unread_pages: store.unread_pages().await?,
            waiting_pings: store.waiting_pings().await?.0,
            waiting_alerts: store.waiting_alerts().await?.0,
            database_bytes: store.size_in_bytes().await?,
            live_streams: self.base.limits.open_streams(),
        })
    }
}

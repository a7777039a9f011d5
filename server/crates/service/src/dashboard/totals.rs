//! Totals for monitoring. They name no site.

use policy::{rules::visibility::Area, settings::MINUTE};
use store::Sample;

use super::Dashboard;
use crate::base::{Result, Viewer};

pub struct Totals {
    /// The samples of the last five minutes.
    pub samples: Vec<Sample>,
    pub open_incidents: usize,
    pub unfetched_pages: i64,
    pub waiting_notifications: i64,
    pub waiting_alerts: i64,
    pub database_bytes: i64,
    pub live_streams: usize,
}

impl Dashboard {
    pub async fn totals(&self, viewer: Viewer) -> Result<Totals> {
        viewer.enter(Area::Dashboard)?;
        let store = &self.base.store;
        Ok(Totals {
            samples: store.samples(MINUTE, self.base.now() - 5 * MINUTE).await?,
            open_incidents: store.open_incidents().await?.len(),
            unfetched_pages: store.unfetched_pages().await?,
            waiting_notifications: store.waiting_notifications().await?.0,
            waiting_alerts: store.waiting_alerts().await?.0,
            database_bytes: store.size_in_bytes().await?,
            live_streams: self.base.limits.open_streams(),
        })
    }
}

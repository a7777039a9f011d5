//! Checks the database for damage, and pauses the crawl when there is any.

use std::time::Duration;

use policy::settings::DAY;
use protocol::{Timestamp, TroubleKind};
use store::Troubles;

use crate::parts::Crawler;

impl Crawler {
    /// Returns whether `error` indicates a damaged database. The crawl then pauses, because writing
    /// through a broken index would corrupt the tables too.
    pub(crate) async fn note_damage(&self, error: &store::Error) -> bool {
        let is_damage = matches!(error, store::Error::Damaged(_));
        if is_damage {
            self.client.troubles().note(TroubleKind::Database, error.to_string()).await;
        }
        is_damage
    }

    /// Runs the database's integrity check soon after the start, and then daily.
    pub(crate) async fn verify_database(&self) -> store::Result<()> {
        let (now, planned) = (self.clock.now(), *self.verify_at.lock());
        let due_at = match planned {
            Some(due_at) => due_at,
            // The check is expensive on a large database, so the first one waits until the process
            // has run one second for each megabyte.
            None => now + Duration::from_micros(self.store.size_in_bytes().await?.unsigned_abs()),
        };
        let plan = |due_at: Timestamp| *self.verify_at.lock() = Some(due_at);
        if now < due_at {
            plan(due_at);
            return Ok(());
        }
        plan(now + Troubles::DAMAGE_RECHECK);
        if self.store.verify().await? {
            self.client.troubles().end(TroubleKind::Database).await?;
        }
        plan(now + DAY);
        Ok(())
    }
}

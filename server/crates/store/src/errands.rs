//! The queue for a connection to a domain outside any check. A crawler counts those that wait as
//! taken, so a busy farm's checks cannot keep them waiting.

use protocol::Timestamp;

use crate::{Result, Store, sql::sql};

impl Store {
    /// Returns the errand's number. It lapses at `expires_at`, should its process die.
    pub async fn queue_errand(&self, domain: &str, expires_at: Timestamp) -> Result<i64> {
        let tx = self.write().await?;
        let id = tx.take("errands", 1).await?;
        sql!("INSERT INTO errands VALUES (?, ?, ?)", id, domain, expires_at).run(&tx.db).await?;
        tx.commit().await.map(|()| id)
    }

    /// How many of the domain's connections are leased, or go to earlier errands.
    pub async fn ahead_of_errand(&self, id: i64, domain: &str, now: Timestamp) -> Result<usize> {
        let leases = sql!(
            "SELECT (SELECT count(*) FROM leases WHERE domain = ? AND expires_at > ?)",
            domain,
            now
        );
        let errands = sql!(
            "+ (SELECT count(*) FROM errands WHERE domain = ? AND expires_at > ? AND id < ?)",
            domain,
            now,
            id
        );
        Ok(leases.then(errands).number(&self.reader).await? as usize)
    }

    pub async fn end_errand(&self, id: i64) -> Result<()> {
        self.change(sql!("DELETE FROM errands WHERE id = ?", id)).await.map(drop)
    }
}

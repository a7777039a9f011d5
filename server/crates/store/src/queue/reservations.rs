//! The queue for a connection to a domain outside any check. A crawler counts each waiting
//! reservation as a slot in use, so a busy farm's checks cannot keep it waiting.

use protocol::{Host, Timestamp};

use crate::db::{Result, Store, sql::sql};

/// Returns how many of a domain's connections reservations may take, so that its checks go on
/// beside them.
pub(crate) fn share(per_domain: usize) -> usize {
    per_domain.saturating_sub(1).max(1)
}

impl Store {
    /// Returns the time until which a host, or its whole farm, has asked us to wait.
    pub async fn asked_to_wait(&self, host: &Host) -> Result<Option<Timestamp>> {
        let query = "SELECT wait_until FROM sites WHERE host = ?
                     UNION ALL SELECT expires_at FROM holds WHERE domain = ? AND NOT background";
        let requested_delays: Vec<Option<Timestamp>> =
            sql!(query, host.clone(), host.domain()).column(&self.reader).await?;
        Ok(requested_delays.into_iter().flatten().max())
    }

    /// Makes a reservation and returns its id. It lapses at `expires_at`, in case its process dies.
    pub async fn reserve_slot(&self, domain: &str, expires_at: Timestamp) -> Result<i64> {
        let tx = self.write().await?;
        let id = tx.take("reservations", 1).await?;
        sql!("INSERT INTO reservations VALUES (?, ?, ?)", id, domain, expires_at)
            .run(&tx.db)
            .await?;
        tx.commit().await.map(|()| id)
    }

    /// Returns whether the domain's leases and earlier reservations leave a connection for this
    /// one.
    pub async fn reservation_has_turn(
        &self,
        id: i64,
        domain: &str,
        per_domain: usize,
        now: Timestamp,
    ) -> Result<bool> {
        let leases = sql!(
            "SELECT (SELECT count(*) FROM leases WHERE domain = ? AND expires_at > ?),",
            domain,
            now
        );
        let reservations = sql!(
            "(SELECT count(*) FROM reservations WHERE domain = ? AND expires_at > ? AND id < ?)",
            domain,
            now,
            id
        );
        let (leases, earlier): (i64, i64) =
            leases.then(reservations).tuples(&self.reader).await?.pop().unwrap_or_default();
        Ok(((leases + earlier) as usize) < per_domain && (earlier as usize) < share(per_domain))
    }

    pub async fn end_reservation(&self, id: i64) -> Result<()> {
        self.change(sql!("DELETE FROM reservations WHERE id = ?", id)).await.map(drop)
    }
}

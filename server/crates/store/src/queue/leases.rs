//! A lease is one connection to a domain, so politeness holds across processes.

use const_format::formatcp;
use policy::site::Site;
use protocol::{Host, Timestamp};
use sea_orm::Iterable;

use crate::{
    db::{
        Result, Store, Tx,
        hints::{JOIN_IN_ORDER, NOT_CANDIDATE_UNINDEXED},
        sql::{Sql, sql},
        words::WITHHELD,
    },
    entities::site,
};

impl Store {
    /// Returns the sites that may be shown and are being fetched now, and whether each fetch is in
    /// the background.
    pub async fn fetching(&self, now: Timestamp) -> Result<Vec<(Host, bool)>> {
        let query = formatcp!("SELECT host, background FROM leases {JOIN_IN_ORDER} sites WHERE sites.id = site_id AND expires_at > ?
                     AND {NOT_CANDIDATE_UNINDEXED} AND state NOT IN {WITHHELD} ORDER BY host");
        sql!(query, now).tuples(&self.reader).await
    }
}

impl Tx {
    /// Returns the sites with these ids. `ids` is a list or a subquery, in brackets.
    pub(super) async fn sites_by_id(&self, ids: Sql) -> Result<Vec<Site>> {
        let query = sql!("SELECT * FROM sites WHERE id IN").then(ids);
        query.packed_sites::<site::Model>(site::Column::iter(), &self.db).await
    }

    /// Ends leases, and returns the current rows of the sites whose lease `owner` still held. The
    /// result of a visit to any other site is stale and must be dropped.
    pub async fn release(&self, owner: &str, site_ids: Vec<i64>) -> Result<Vec<Site>> {
        let held =
            sql!("FROM leases WHERE owner = ? AND site_id IN", owner).then(Sql::list(site_ids));
        let sites =
            self.sites_by_id(sql!("(SELECT site_id").then(held.clone()).then(sql!(")"))).await?;
        sql!("DELETE").then(held).run(&self.db).await.map(|_| sites)
    }

    pub async fn release_all(&self, owner: &str) -> Result<()> {
        sql!("DELETE FROM leases WHERE owner = ?", owner).run(&self.db).await.map(drop)
    }

    /// Extends the leases on the sites that `owner` is still working on.
    pub async fn renew(
        &self,
        owner: &str,
        site_ids: Vec<i64>,
        expires_at: Timestamp,
    ) -> Result<()> {
        let update = sql!(
            "UPDATE leases SET expires_at = ? WHERE owner = ? AND site_id IN",
            expires_at,
            owner
        );
        update.then(Sql::list(site_ids)).run(&self.db).await.map(drop)
    }

    /// Keeps all work, or only `background` work, off a domain for a while.
    pub async fn hold(&self, domain: &str, background: bool, until: Timestamp) -> Result<()> {
        let upsert = "INSERT INTO holds VALUES (?, ?, ?) ON CONFLICT (domain, background)
                      DO UPDATE SET expires_at = excluded.expires_at WHERE excluded.expires_at > holds.expires_at";
        sql!(upsert, domain, background, until).run(&self.db).await.map(drop)
    }
}

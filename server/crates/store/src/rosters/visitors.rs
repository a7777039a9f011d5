//! Visitors' rosters: their keys, listing them, and dropping those that nobody uses.

use policy::rules::keeping::{KEPT_UNUSED, MOST_UNFETCHED_INCLUDES};
use protocol::{Slug, Timestamp, roster::Include};

use crate::{
    db::{
        Result, Store,
        sql::{Sql, sql},
    },
    entities::Roster,
};

const UNLISTED: &str = "FROM rosters WHERE is_local AND NOT is_listed AND deleted_at IS NULL";

impl Store {
    /// Returns the rosters with these keys, including deleted ones.
    pub async fn rosters_with_keys(&self, key_hashes: &[String]) -> Result<Vec<Roster>> {
        if key_hashes.is_empty() {
            return Ok(Vec::new());
        }
        let query =
            sql!("SELECT * FROM rosters WHERE key_hash IN").then(Sql::list(key_hashes.to_vec()));
        query.then(sql!("ORDER BY lower(title), name")).rows(&self.reader).await
    }

    pub async fn set_roster_key(&self, slug: &Slug, key_hash: &str) -> Result<()> {
        self.change(sql!("UPDATE rosters SET key_hash = ? WHERE name = ?", key_hash, slug.as_str()))
            .await
            .map(drop)
    }

    /// Lists or unlists a visitor's roster, and restarts the time for which it is kept unused.
    pub async fn set_roster_listed(
        &self,
        slug: &Slug,
        is_listed: bool,
        now: Timestamp,
    ) -> Result<()> {
        let update =
            "UPDATE rosters SET is_listed = ?, asked_at = ? WHERE name = ? AND is_visitors";
        self.change_rosters(sql!(update, is_listed, now, slug.as_str())).await
    }

    /// Returns the unlisted rosters, the most recently saved first.
    pub async fn unlisted_rosters(&self, skip: u64, limit: u64) -> Result<Vec<Roster>> {
        let query =
            format!("SELECT * {UNLISTED} ORDER BY read_at DESC, name LIMIT {limit} OFFSET {skip}");
        sql!(query).rows(&self.reader).await
    }

    pub async fn unlisted_roster_names(&self) -> Result<Vec<String>> {
        sql!(format!("SELECT name {UNLISTED}")).column(&self.reader).await
    }

    /// Follows a wiki roster that a visitor's roster includes. If too many such rosters are still
    /// unfetched, the one that was asked for longest ago is dropped.
    pub async fn follow_for_visitor(&self, include: &Include, now: Timestamp) -> Result<()> {
        let tx = self.write().await?;
        let unfetched = "FROM rosters WHERE NOT is_local AND is_visitors AND read_at IS NULL";
        let newest = format!(
            "SELECT name {unfetched} ORDER BY asked_at DESC, name LIMIT {}",
            MOST_UNFETCHED_INCLUDES - 1
        );
        if tx.follow_roster(include, now).await? {
            sql!(format!("DELETE {unfetched} AND name NOT IN ({newest})")).run(&tx.db).await?;
            sql!("UPDATE rosters SET is_visitors = TRUE WHERE name = ?", include.to_string())
                .run(&tx.db)
                .await?;
        }
        tx.commit().await
    }

    /// Marks the unlisted rosters that nobody uses as deleted. They can still be restored for a
    /// while.
    pub async fn drop_unused_rosters(&self, now: Timestamp) -> Result<()> {
        let update = format!(
            "UPDATE rosters SET deleted_at = ? WHERE name IN (SELECT name {UNLISTED} AND asked_at < ?)"
        );
        self.change_rosters(sql!(update, now, now - KEPT_UNUSED)).await
    }
}

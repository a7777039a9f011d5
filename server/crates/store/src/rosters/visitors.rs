//! Visitors' rosters: their keys, listing them, and dropping those that nobody uses.

use policy::rules::keeping::{KEPT_UNUSED, MOST_UNFETCHED_INCLUDES};
use protocol::{Slug, Timestamp, roster::Include};

use super::stored::{by_title, names, update};
use crate::{
    db::{Result, Store, typed::*},
    entities::{
        Roster,
        roster::{Column, Entity},
    },
};

fn is_unlisted() -> Condition {
    Condition::all()
        .add(Column::IsLocal.eq(true))
        .add(Column::IsListed.eq(false))
        .add(Column::DeletedAt.is_null())
}

impl Store {
    /// Returns the rosters with these keys, including deleted ones.
    pub async fn rosters_with_keys(&self, key_hashes: &[String]) -> Result<Vec<Roster>> {
        if key_hashes.is_empty() {
            return Ok(Vec::new());
        }
        Ok(by_title().filter(Column::KeyHash.is_in(key_hashes)).all(&self.reader).await?)
    }

    pub async fn set_roster_key(&self, slug: &Slug, key_hash: &str) -> Result<()> {
        self.change(update(slug).col_expr(Column::KeyHash, key_hash.into())).await.map(drop)
    }

    /// Lists or unlists a visitor's roster, and restarts the time for which it is kept unused.
    pub async fn set_roster_listed(
        &self,
        slug: &Slug,
        is_listed: bool,
        now: Timestamp,
    ) -> Result<()> {
        let update = update(slug)
            .col_expr(Column::IsListed, is_listed.into())
            .col_expr(Column::AskedAt, now.into())
            .filter(Column::IsVisitors.eq(true));
        self.change_rosters(update).await
    }

    /// Returns the unlisted rosters, the most recently saved first.
    pub async fn unlisted_rosters(&self, skip: u64, limit: u64) -> Result<Vec<Roster>> {
        let unlisted = Entity::find()
            .filter(is_unlisted())
            .order_by_desc(Column::ReadAt)
            .order_by_asc(Column::Name);
        Ok(unlisted.limit(limit).offset(skip).all(&self.reader).await?)
    }

    pub async fn unlisted_roster_names(&self) -> Result<Vec<String>> {
        Ok(names().filter(is_unlisted()).into_tuple().all(&self.reader).await?)
    }

    /// Follows a wiki roster that a visitor's roster includes. If too many such rosters are still
    /// unfetched, the one that was asked for longest ago is dropped.
    pub async fn follow_for_visitor(&self, include: &Include, now: Timestamp) -> Result<()> {
        let tx = self.write().await?;
        if tx.follow_roster(include, now).await? {
            let unfetched: Vec<String> = names()
                .filter(Column::IsLocal.eq(false))
                .filter(Column::IsVisitors.eq(true))
                .filter(Column::ReadAt.is_null())
                .order_by_desc(Column::AskedAt)
                .order_by_asc(Column::Name)
                .into_tuple()
                .all(&tx.db)
                .await?;
            let oldest = unfetched.into_iter().skip(MOST_UNFETCHED_INCLUDES - 1);
            Entity::delete_many().filter(Column::Name.is_in(oldest)).apply(&tx).await?;
            update(include).col_expr(Column::IsVisitors, true.into()).apply(&tx).await?;
        }
        tx.commit().await
    }

    /// Marks the unlisted rosters that nobody uses as deleted. They can still be restored for a
    /// while.
    pub async fn drop_unused_rosters(&self, now: Timestamp) -> Result<()> {
        let update = Entity::update_many()
            .col_expr(Column::DeletedAt, now.into())
            .filter(is_unlisted())
            .filter(Column::AskedAt.lt(now - KEPT_UNUSED));
        self.change_rosters(update).await
    }
}

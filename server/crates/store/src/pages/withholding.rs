//! Withholding the pages that a wiki no longer serves. Only fetching a page shows it again.

use policy::{
    river::pages::{MOST_UNLISTED, MOST_UNLISTED_UNFETCHED},
    site::Site,
};
use protocol::{Slug, Timestamp};
use sea_orm::FromQueryResult;

use crate::{
    db::{
        Result, Store, Tx,
        sql::{BATCH, Sql, sql},
        words::PAGE_IS_SHOWN,
    },
    entities::item::PAGE_GONE,
};

/// A page of which the operator can read more than visitors can.
#[derive(Clone, Debug, FromQueryResult)]
pub struct WithheldPage {
    pub slug: Slug,
    pub title: String,
    pub updated_at: Timestamp,
    /// Whether the current version is shown, in which case only the earlier ones are withheld.
    pub is_shown: bool,
    pub earlier_pages: i64,
}

impl Store {
    /// Returns a wiki's withheld pages, the most recently edited first.
    pub async fn withheld_pages(
        &self,
        site_id: i64,
        skip: u64,
        limit: u64,
    ) -> Result<Vec<WithheldPage>> {
        let query = format!(
            "SELECT * FROM (SELECT slug, title, updated_at, ({PAGE_IS_SHOWN}) AS is_shown,
                 (SELECT count(*) - 1 FROM versions WHERE page_id = pages.id) AS earlier_pages
                 FROM pages WHERE site_id = ? AND version_id IS NOT NULL) AS stored
             WHERE earlier_pages > 0 OR NOT is_shown ORDER BY updated_at DESC, slug LIMIT ? OFFSET ?"
        );
        sql!(query, site_id, limit as i64, skip as i64).rows(&self.reader).await
    }
}

impl Tx {
    /// Withholds those of a wiki's pages that meet the condition, with their items and rosters.
    pub(crate) async fn withhold_pages(
        &mut self,
        site: &mut Site,
        condition: Sql,
        now: Timestamp,
    ) -> Result<()> {
        let these = sql!("WHERE site_id = ? AND", site.id).then(condition);
        let update = sql!("UPDATE pages SET gone = TRUE").then(these.clone());
        let slugs = update.then(sql!("AND NOT gone RETURNING slug")).column(&self.db).await?;
        self.withhold_assets(
            sql!("(SELECT version_id FROM pages").then(these.clone()).then(sql!(")")),
        )
        .await?;
        let items = sql!("page_id IN (SELECT id FROM pages").then(these).then(sql!(")"));
        self.set_hidden(site, items, PAGE_GONE, true, now).await?;
        self.withhold_rosters(site, Some(slugs), now).await.map(drop)
    }

    /// Withholds all of a private wiki's pages. Its name may pass to a new owner, so a later answer
    /// from the host does not by itself show them again.
    pub(crate) async fn withhold_wiki(&mut self, site: &mut Site, now: Timestamp) -> Result<()> {
        self.withhold_pages(site, sql!("TRUE"), now).await?;
        self.withhold_rosters(site, None, now).await?;
        self.fetch_again(sql!("site_id = ?", site.id), now).await?;
        sql!("DELETE FROM flags WHERE site_id = ?", site.id).run(&self.db).await?;
        site.schedule.flag_fetched_at = None;
        self.review_pages(site, now).await.map(drop)
    }

    /// Queues the listed pages that meet the condition for a background fetch. The caller must
    /// update their sites' schedules.
    pub(crate) async fn fetch_again(&self, condition: Sql, now: Timestamp) -> Result<()> {
        let update = "UPDATE pages SET fetch_rank = coalesce(fetch_rank, updated_at), fetch_after = ?, attempts = 0 WHERE listed AND";
        sql!(update, now).then(condition).run(&self.db).await.map(drop)
    }

    /// Erases the oldest of the pages that have left a wiki's sitemap, past the number that is kept.
    pub(crate) async fn forget_unlisted(&mut self, site: &Site) -> Result<()> {
        for (which, kept) in
            [("AND version_id IS NULL", MOST_UNLISTED_UNFETCHED), ("", MOST_UNLISTED)]
        {
            let surplus = format!(
                "SELECT id FROM pages WHERE site_id = ? AND listed = FALSE {which} ORDER BY id DESC LIMIT ? OFFSET ?"
            );
            let surplus: Vec<i64> = sql!(surplus, site.id, i64::MAX, kept).column(&self.db).await?;
            for batch in surplus.chunks(BATCH) {
                self.erase_pages(sql!("id IN").then(Sql::list(batch.to_vec()))).await?;
            }
        }
        Ok(())
    }

    /// Erases the pages that meet the condition, with their items. Returns how many there were.
    pub(crate) async fn erase_pages(&mut self, condition: Sql) -> Result<u64> {
        let these = sql!("FROM pages WHERE").then(condition.clone());
        self.unindex_pages(condition).await?;
        self.erase_versions(sql!("page_id IN (SELECT id").then(these.clone()).then(sql!(")")))
            .await?;
        sql!("DELETE").then(these).run(&self.db).await
    }
}

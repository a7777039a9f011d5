//! Reading a whole wiki out of the archive, a few pages at a time.

use protocol::Slug;
use sea_orm::FromQueryResult;

use crate::{
    db::{
        Result, Store,
        sql::{Sql, sql},
        words::PAGE_IS_SHOWN,
    },
    entities::Version,
};

#[derive(Clone, Debug, FromQueryResult)]
pub struct ExportedPage {
    pub id: i64,
    pub slug: Slug,
    pub is_shown: bool,
    /// Whether the wiki's sitemap has it.
    pub is_listed: bool,
    /// The size in bytes of its current version's JSON, or `None` until it has been fetched.
    pub length: Option<i64>,
}

impl Store {
    /// Returns a wiki's next pages in the order of their slugs, whether or not they are shown.
    pub async fn pages_after(
        &self,
        site_id: i64,
        slug: &str,
        limit: u64,
    ) -> Result<Vec<ExportedPage>> {
        let query = format!(
            "SELECT id, slug, ({PAGE_IS_SHOWN}) AS is_shown, listed AND NOT gone AS is_listed,
                    (SELECT length FROM versions WHERE id = version_id) AS length
             FROM pages WHERE site_id = ? AND slug > ? ORDER BY slug LIMIT ?"
        );
        sql!(query, site_id, slug, limit as i64).rows(&self.reader).await
    }

    pub async fn current_versions(&self, page_ids: &[i64]) -> Result<Vec<Version>> {
        let query = sql!("SELECT * FROM versions WHERE replaced_at IS NULL AND page_id IN");
        query.then(Sql::list(page_ids.iter().copied())).rows(&self.reader).await
    }

    /// Returns the longest of the earlier pages that a page has replaced.
    pub async fn fullest_earlier_version(&self, page_id: i64) -> Result<Option<Version>> {
        let query = "SELECT id FROM versions WHERE page_id = ? AND replaced_at IS NOT NULL ORDER BY length DESC, id DESC LIMIT 1";
        self.version(sql!(query, page_id).column(&self.reader).await?.pop()).await
    }

    /// Returns a wiki's flag, even if the wiki is blocked.
    pub async fn stored_flag(&self, site_id: i64) -> Result<Option<Vec<u8>>> {
        Ok(sql!("SELECT picture FROM flags WHERE site_id = ?", site_id)
            .column(&self.reader)
            .await?
            .pop())
    }
}

//! Bounding the pages that have left a wiki's sitemap.

use policy::{
    river::pages::{MOST_UNLISTED, MOST_UNLISTED_UNREAD},
    site::Site,
};

use crate::db::{
    Result, Tx,
    sql::{BATCH, Sql, sql},
};

impl Tx {
    /// Erases the oldest of the pages that have left a wiki's sitemap, past the number that is kept.
    pub(crate) async fn forget_unlisted(&self, site: &Site) -> Result<()> {
        for (which, kept) in
            [("AND search_place IS NULL", MOST_UNLISTED_UNREAD), ("", MOST_UNLISTED)]
        {
            let surplus = format!(
                "SELECT id FROM pages WHERE site_id = ? AND listed = FALSE {which} ORDER BY id DESC LIMIT ? OFFSET ?"
            );
            let surplus: Vec<i64> = sql!(surplus, site.id, i64::MAX, kept).column(&self.db).await?;
            for batch in surplus.chunks(BATCH) {
                let these = sql!("FROM pages WHERE id IN").then(Sql::list(batch.to_vec()));
                sql!("DELETE FROM search WHERE rowid IN (SELECT search_place")
                    .then(these.clone())
                    .then(sql!(")"))
                    .run(&self.db)
                    .await?;
                sql!("DELETE").then(these).run(&self.db).await?;
            }
        }
        Ok(())
    }
}

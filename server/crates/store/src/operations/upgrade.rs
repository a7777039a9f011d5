//! Opening a database, with the part of an upgrade that SQL cannot do.

use protocol::{Host, lineage::marks_of_forks};

use crate::db::{Error, Location, Result, Store, sql::sql};

const INDEXED: &str = "SELECT value FROM counters WHERE name = 'indexed'";

impl Store {
    /// Brings it up to date first.
    pub async fn open(location: &Location) -> Result<Self> {
        let store = Self::connect(location).await?;
        let refuse =
            |error: Error| Error::Open { location: location.to_string(), why: error.to_string() };
        store.index_older_pages().await.map_err(refuse)?;
        Ok(store)
    }

    /// Files the pages of an older release for search and, by their known forks, into families.
    /// A batch is a transaction, so a kill loses little and several processes can share the work.
    async fn index_older_pages(&self) -> Result<()> {
        if sql!(INDEXED).column::<i64>(&self.writer).await?.is_empty() {
            return Ok(());
        }
        tracing::info!(
            "upgrading the search index: this takes about a minute for 60,000 pages, and resumes if it is stopped"
        );
        loop {
            let tx = self.write().await?;
            let Some(after) = sql!(INDEXED).column(&tx.db).await?.pop() else { return Ok(()) };
            let pages = tx.index_pages_after(after).await?;
            for page in &pages {
                for host in sql!("SELECT host FROM sites WHERE id = ?", page.site_id)
                    .column::<Host>(&tx.db)
                    .await?
                {
                    let family = tx
                        .join_family(page.id, &marks_of_forks(&page.slug, &host, &page.origin))
                        .await?;
                    sql!("UPDATE pages SET family = ? WHERE id = ?", family, page.id)
                        .run(&tx.db)
                        .await?;
                }
            }
            let progress = match pages.last() {
                Some(last) => sql!("UPDATE counters SET value = ? WHERE name = 'indexed'", last.id),
                None => sql!("DELETE FROM counters WHERE name = 'indexed'"),
            };
            progress.run(&tx.db).await?;
            tx.commit().await?;
        }
    }
}

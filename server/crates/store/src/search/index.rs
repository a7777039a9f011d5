//! Keeping the index in step with the pages.

use const_format::formatcp;
use protocol::search::{Entry, site_term};

use crate::{
    db::{
        Result, Tx,
        hints::SEARCH_POSITION_UNINDEXED,
        sql::{Sql, sql},
    },
    entities::Page,
    pages::versions::version,
};

/// How many entries go into one statement.
const ENTRIES_AT_ONCE: usize = 200;

impl Tx {
    /// Files a page under the position of its latest item. The entry is written by the time of the
    /// commit.
    pub(crate) fn add_to_search(&mut self, position: i64, site_id: i64, entry: &Entry) {
        let extra = format!("{}{}", entry.extra, site_term(site_id));
        self.search_entries.insert(position, Entry { words: entry.words.clone(), extra });
    }

    /// FTS5 writes a new segment at each statement, and whenever a key is lower than the last.
    /// So a transaction's entries are written together, and in order.
    pub(crate) async fn write_search(&mut self) -> Result<()> {
        let is_sqlite = self.is_sqlite;
        let row = |(position, Entry { words, extra }): (i64, Entry)| match is_sqlite {
            true => sql!("(?, ?, ?)", position, words, extra),
            false => sql!(
                "(?, array_to_tsvector(array_remove(string_to_array(?, ' '), '')), ?)",
                position,
                format!("{words}{extra}"),
                words
            ),
        };
        let columns = if is_sqlite { "rowid, words, extra" } else { "rowid, terms, words" };
        let mut entries = std::mem::take(&mut self.search_entries).into_iter();
        while entries.len() > 0 {
            let rows = Sql::values(entries.by_ref().take(ENTRIES_AT_ONCE).map(row));
            sql!(format!("INSERT INTO search ({columns})")).then(rows).run(&self.db).await?;
        }
        Ok(())
    }

    /// Rebuilds the search index from the stored pages, after the other tables have been copied.
    pub(crate) async fn rebuild_search(&mut self) -> Result<()> {
        sql!("DELETE FROM search").run(&self.db).await?;
        let next = formatcp!(
            "SELECT * FROM pages WHERE id > ? AND {SEARCH_POSITION_UNINDEXED} IS NOT NULL ORDER BY id LIMIT 200"
        );
        let mut after = 0;
        loop {
            let pages: Vec<Page> = sql!(next, after).rows(&self.db).await?;
            let Some(last) = pages.last() else { return Ok(()) };
            after = last.id;
            for page in &pages {
                let Some(version) = version(&self.db, page.version_id).await? else { continue };
                // A backup is the way to mend a damaged database, so one unreadable page must not stop it.
                let stored = version.page().unwrap_or_default();
                let entry = stored.search_entry(
                    &page.slug,
                    &page.title,
                    &stored.plain_text(),
                    version.completeness,
                );
                self.add_to_search(page.search_position.unwrap_or_default(), page.site_id, &entry);
            }
            self.write_search().await?;
        }
    }
}

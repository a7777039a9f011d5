//! The full-text index: FTS5 on SQLite, a `tsvector` on PostgreSQL. Both get ready-made terms.

use protocol::search::{self, Query};

use crate::{
    db::{
        Result, Tx,
        sql::{Sql, sql},
    },
    entities::Page,
};

/// The condition on the `search` table.
pub(crate) fn matching(query: &Query, is_sqlite: bool) -> Sql {
    let quoted = |quote: char, and: &str| {
        query
            .terms()
            .iter()
            .map(|term| format!("{quote}{term}{quote}"))
            .collect::<Vec<_>>()
            .join(and)
    };
    if is_sqlite {
        sql!("search MATCH ?", quoted('"', " "))
    } else {
        sql!("terms @@ CAST(? AS tsquery)", quoted('\'', " & "))
    }
}

impl Tx {
    /// Files a page under the place of its latest item.
    pub(crate) async fn index(&self, page: &mut Page, place: i64, terms: &str) -> Result<()> {
        if let Some(former) = page.search_place.replace(place) {
            sql!("DELETE FROM search WHERE rowid = ?", former).run(&self.db).await?;
        }
        self.insert_terms(place, terms).await
    }

    async fn insert_terms(&self, place: i64, terms: &str) -> Result<()> {
        let value = if self.is_sqlite { "?" } else { "array_to_tsvector(string_to_array(?, ' '))" };
        sql!(format!("INSERT INTO search (rowid, terms) VALUES (?, {value})"), place, terms)
            .run(&self.db)
            .await
            .map(drop)
    }

    pub(crate) async fn rebuild_search(&self) -> Result<()> {
        sql!("DELETE FROM search").run(&self.db).await?;
        let mut after = 0;
        loop {
            let next = sql!(
                "SELECT id, search_place, title, text FROM pages WHERE id > ? AND search_place IS NOT NULL ORDER BY id LIMIT 500",
                after
            );
            let pages: Vec<(i64, i64, String, String)> = next.tuples(&self.db).await?;
            if pages.is_empty() {
                return Ok(());
            }
            for (id, place, title, text) in pages {
                after = id;
                self.insert_terms(place, &search::index_entry(&title, &text)).await?;
            }
        }
    }
}

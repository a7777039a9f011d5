//! Keeping the index in step with the pages.

use std::collections::HashMap;

use protocol::{
    kept::Kept,
    search::{Entry, site_term},
};

use crate::{
    db::{
        Result, Tx,
        sql::{Sql, sql},
    },
    entities::Page,
};

impl Tx {
    /// Files a page under the place of its latest item.
    pub(crate) async fn index(&self, page: &mut Page, place: i64, entry: &Entry) -> Result<()> {
        if let Some(former) = page.search_place.replace(place) {
            sql!("DELETE FROM search WHERE rowid = ?", former).run(&self.db).await?;
        }
        self.insert_entry(place, page.site_id, entry).await
    }

    async fn insert_entry(&self, place: i64, site_id: i64, entry: &Entry) -> Result<()> {
        let extra = format!("{}{}", entry.extra, site_term(site_id));
        let insert = match self.is_sqlite {
            true => sql!(
                "INSERT INTO search (rowid, words, extra) VALUES (?, ?, ?)",
                place,
                &entry.words,
                extra
            ),
            false => sql!(
                "INSERT INTO search VALUES (?, array_to_tsvector(array_remove(string_to_array(?, ' '), '')), ?)",
                place,
                format!("{}{extra}", entry.words),
                &entry.words
            ),
        };
        insert.run(&self.db).await.map(drop)
    }

    /// Enters the next few pages after this id anew, and returns them.
    pub(crate) async fn index_pages_after(&self, id: i64) -> Result<Vec<Page>> {
        let next = sql!(
            "SELECT * FROM pages WHERE id > ? AND search_place + 0 IS NOT NULL ORDER BY id LIMIT 500",
            id
        );
        let pages: Vec<Page> = next.rows(&self.db).await?;
        let places = Sql::list(pages.iter().map(|page| page.search_place));
        sql!("DELETE FROM search WHERE rowid IN").then(places).run(&self.db).await?;
        let stories = sql!("SELECT page_id, packed FROM stories WHERE page_id IN")
            .then(Sql::list(pages.iter().map(|page| page.id)));
        let stories: HashMap<i64, Vec<u8>> = stories.tuples(&self.db).await?.into_iter().collect();
        for page in &pages {
            let kept = stories.get(&page.id).and_then(|packed| Kept::unpack(packed).ok());
            let entry = Entry::new(&page.title, &page.text)
                .with_keys(&page.slug, kept.as_ref().map(|kept| &kept.page));
            self.insert_entry(page.search_place.unwrap_or_default(), page.site_id, &entry).await?;
        }
        Ok(pages)
    }

    pub(crate) async fn rebuild_search(&self) -> Result<()> {
        sql!("DELETE FROM search").run(&self.db).await?;
        let mut after = 0;
        while let Some(last) = self.index_pages_after(after).await?.pop() {
            after = last.id;
        }
        Ok(())
    }
}

//! Opening a database, with the part of an upgrade that SQL cannot do.

use std::time::Duration;

use policy::settings::River;
use protocol::{changes::Change, size::Size};

use crate::db::{Location, Result, Store, Tx, sql::sql};

impl Store {
    /// Opens a database, and brings it up to date first.
    pub async fn open(location: &Location) -> Result<Self> {
        let store = Self::connect(location).await?;
        // Indexing uses the default pause between edit sessions. A page that its wiki still serves
        // is soon fetched again, and then gets the operator's own setting.
        let index = Step::Index(River::default().merge_edits_within);
        for step in [Step::Convert, index, Step::Measure, Step::Titles] {
            store.upgrade(step).await.map_err(|error| error.on_opening(location))?;
        }
        Ok(store)
    }

    /// Derives every index anew from the stored pages. `gap` is the pause that ends an edit session.
    pub async fn rebuild(&self, gap: Duration) -> Result<()> {
        self.change(sql!("INSERT INTO counters VALUES ('indexed', 0) ON CONFLICT DO NOTHING"))
            .await?;
        self.upgrade(Step::Index(gap)).await
    }

    /// Runs a step if a migration has asked for it. Each batch is a transaction, so a kill loses
    /// little and several processes can share the work.
    async fn upgrade(&self, step: Step) -> Result<()> {
        let (counter, work) = match step {
            Step::Convert => ("converted", "converting the stored pages"),
            Step::Index(_) => ("indexed", "indexing the stored pages"),
            Step::Titles => ("folded", "preparing instances' titles for search"),
            Step::Measure => ("measured", "measuring the stored changes"),
        };
        let progress = sql!("SELECT value FROM counters WHERE name = ?", counter);
        if progress.clone().column::<i64>(&self.writer).await?.is_empty() {
            return Ok(());
        }
        tracing::info!("{work}: this can take a minute, and resumes if it is stopped");
        loop {
            let mut tx = self.write().await?;
            let Some(after) = progress.clone().column(&tx.db).await?.pop() else { return Ok(()) };
            let last = match step {
                Step::Convert => tx.convert_versions_after(after).await?,
                Step::Index(gap) => {
                    let next = sql!("id > ? ORDER BY id LIMIT 500", after);
                    tx.rebuild_pages(next, gap).await?.pop()
                }
                Step::Titles => tx.fold_titles_after(after).await?,
                Step::Measure => tx.measure_items_after(after).await?,
            };
            let note = match last {
                Some(last) => sql!("UPDATE counters SET value = ? WHERE name = ?", last, counter),
                None => sql!("DELETE FROM counters WHERE name = ?", counter),
            };
            note.run(&tx.db).await?;
            tx.commit().await?;
        }
    }
}

/// A step of an upgrade. A migration asks for one by creating its counter, which holds the last id
/// that was done.
#[derive(Clone, Copy)]
enum Step {
    Convert,
    Index(Duration),
    Measure,
    Titles,
}

impl Tx {
    async fn fold_titles_after(&self, id: i64) -> Result<Option<i64>> {
        let next = sql!(
            "SELECT id, title FROM sites WHERE id > ? AND title IS NOT NULL ORDER BY id LIMIT 500",
            id
        );
        let titles: Vec<(i64, String)> = next.tuples(&self.db).await?;
        for (id, title) in &titles {
            sql!("UPDATE sites SET folded_title = ? WHERE id = ?", title.to_lowercase(), *id)
                .run(&self.db)
                .await?;
        }
        Ok(titles.last().map(|(id, _)| *id))
    }

    async fn measure_items_after(&self, id: i64) -> Result<Option<i64>> {
        let next = sql!(
            "SELECT id, changes FROM items WHERE id > ? AND changes IS NOT NULL ORDER BY id LIMIT 500",
            id
        );
        let items: Vec<(i64, String)> = next.tuples(&self.db).await?;
        for (id, json) in &items {
            if let Some(size) = Size::of(&serde_json::from_str::<Vec<Change>>(json)?) {
                let update = "UPDATE items SET words_added = ?, words_removed = ? WHERE id = ?";
                sql!(update, size.added, size.removed, *id).run(&self.db).await?;
            }
        }
        Ok(items.last().map(|(id, _)| *id))
    }
}

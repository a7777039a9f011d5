//! Compacting the database, which gives its unused space back and leaves nothing of what was
//! deleted.

use sea_orm::ConnectionTrait;

use crate::db::{Error, Result, Store, sql::sql};

/// The counter of the wikis that were removed since the database was last compacted.
pub(crate) const UNCOMPACTED: &str = "uncompacted";

impl Store {
    /// Rewrites the whole database. Writers wait meanwhile, and on PostgreSQL each table's readers
    /// do too.
    pub async fn compact(&self) -> Result<()> {
        let removed = self.uncompacted().await?;
        let turn = self.turn.lock().await;
        // Compacting may take any time, so it uses the connection without its timeout.
        let db = &self.writer.inner;
        if self.is_sqlite() {
            // FTS5 only marks an entry as deleted, until its segments are merged.
            let rewrite = "INSERT INTO search (search) VALUES ('optimize'); VACUUM";
            self.with_temporary_files(async { Ok(db.execute_unprepared(rewrite).await?) }).await?;
            if sql!("PRAGMA wal_checkpoint(TRUNCATE)").number(db).await? != 0 {
                return Err(Error::InUse);
            }
        } else {
            let tables = "SELECT string_agg(quote_ident(tablename), ', ') FROM pg_tables WHERE schemaname = current_schema()";
            let tables = sql!(tables).column::<String>(db).await?.concat();
            db.execute_unprepared(&format!("VACUUM FULL {tables}")).await?;
        }
        drop(turn);
        let done =
            sql!("UPDATE counters SET value = value - ? WHERE name = ?", removed, UNCOMPACTED);
        self.change(done).await.map(drop)
    }

    /// Compacts an SQLite file from which a wiki has been removed. Deleting rows leaves their bytes
    /// in free blocks, in the log and in the search index.
    pub async fn finish_erasing(&self) -> Result<()> {
        if self.is_sqlite() && self.uncompacted().await? > 0 {
            self.compact().await
        } else {
            Ok(())
        }
    }

    async fn uncompacted(&self) -> Result<i64> {
        sql!("SELECT value FROM counters WHERE name = ?", UNCOMPACTED).number(&self.reader).await
    }
}

use sea_orm_migration::{prelude::*, sea_orm::DbBackend};

#[derive(DeriveMigrationName)]
pub struct Migration;

const CHANGES: &str = include_str!("m0011_archive.sql");
// FTS5 merges four segments at a time, which writes each entry three or four times in a first crawl.
const SQLITE_SEARCH: &str =
    "INSERT INTO search (search, rank) VALUES ('automerge', 12), ('crisismerge', 32)";

#[async_trait::async_trait]
impl MigrationTrait for Migration {
    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        let changes = match manager.get_database_backend() {
            DbBackend::Sqlite => {
                CHANGES
                    .replace("BIGINT PRIMARY KEY", "INTEGER PRIMARY KEY")
                    .replace("BYTEA", "BLOB")
                    + SQLITE_SEARCH
            }
            _ => CHANGES.replace(" WITHOUT ROWID", ""),
        };
        manager.get_connection().execute_unprepared(&changes).await.map(drop)
    }
}

use sea_orm_migration::{prelude::*, sea_orm::DbBackend};

#[derive(DeriveMigrationName)]
pub struct Migration;

const CHANGES: &str = include_str!("m0005_pages.sql");

// A row's key is the place of the page's latest item, so that matches come out in the river's order.
const SQLITE_SEARCH: &str = "CREATE VIRTUAL TABLE search USING fts5(words, extra, content='', contentless_delete=1, tokenize='ascii')";
// A tsvector keeps only 256 positions of a term, so phrases are looked for in `words`.
const POSTGRES_SEARCH: &str =
    "CREATE TABLE search (rowid BIGINT PRIMARY KEY, terms TSVECTOR NOT NULL, words TEXT NOT NULL);
    CREATE INDEX search_terms ON search USING gin (terms)";

#[async_trait::async_trait]
impl MigrationTrait for Migration {
    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        let (changes, search) = match manager.get_database_backend() {
            DbBackend::Sqlite => (
                CHANGES
                    .replace("BIGINT PRIMARY KEY", "INTEGER PRIMARY KEY")
                    .replace("BYTEA", "BLOB"),
                SQLITE_SEARCH,
            ),
            _ => (CHANGES.replace(" WITHOUT ROWID", ""), POSTGRES_SEARCH),
        };
        manager.get_connection().execute_unprepared(&changes).await?;
        manager.get_connection().execute_unprepared(search).await.map(drop)
    }
}

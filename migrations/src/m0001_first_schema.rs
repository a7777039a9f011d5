use sea_orm_migration::{prelude::*, sea_orm::DbBackend};

#[derive(DeriveMigrationName)]
pub struct Migration;

const TABLES: &str = include_str!("m0001_first_schema.sql");

// A row's key is the place of the page's latest item, so that matches come out in the river's order.
const SQLITE_SEARCH: &str = "CREATE VIRTUAL TABLE search USING fts5(terms, content='', contentless_delete=1, detail=none, tokenize='ascii')";
const POSTGRES_SEARCH: &str =
    "CREATE TABLE search (rowid BIGINT PRIMARY KEY, terms TSVECTOR NOT NULL);
    CREATE INDEX search_terms ON search USING gin (terms)";

#[async_trait::async_trait]
impl MigrationTrait for Migration {
    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        let (tables, search) = match manager.get_database_backend() {
            // Only this spelling makes SQLite use the key as the row's own number.
            DbBackend::Sqlite => (
                TABLES
                    .replace("BIGINT PRIMARY KEY", "INTEGER PRIMARY KEY")
                    .replace("BYTEA", "BLOB"),
                SQLITE_SEARCH,
            ),
            _ => (TABLES.to_owned(), POSTGRES_SEARCH),
        };
        manager.get_connection().execute_unprepared(&tables).await?;
        manager.get_connection().execute_unprepared(search).await.map(drop)
    }
}

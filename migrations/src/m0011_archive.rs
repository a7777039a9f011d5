use sea_orm_migration::{prelude::*, sea_orm::DbBackend};

#[derive(DeriveMigrationName)]
pub struct Migration;

const CHANGES: &str = include_str!("m0011_archive.sql");

#[async_trait::async_trait]
impl MigrationTrait for Migration {
    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        let changes = match manager.get_database_backend() {
            DbBackend::Sqlite => CHANGES
                .replace("BIGINT PRIMARY KEY", "INTEGER PRIMARY KEY")
                .replace("BYTEA", "BLOB"),
            _ => CHANGES.replace(" WITHOUT ROWID", ""),
        };
        manager.get_connection().execute_unprepared(&changes).await.map(drop)
    }
}

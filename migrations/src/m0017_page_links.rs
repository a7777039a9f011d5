use sea_orm_migration::prelude::*;

#[derive(DeriveMigrationName)]
pub struct Migration;

#[async_trait::async_trait]
impl MigrationTrait for Migration {
    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        let changes = include_str!("m0017_page_links.sql");
        manager.get_connection().execute_unprepared(changes).await.map(drop)
    }
}

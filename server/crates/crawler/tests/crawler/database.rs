//! A fresh database for each test.

use scratch::Postgres;
use sea_orm::{ConnectionTrait, Statement};
use store::Location;
use tempfile::TempDir;

pub struct Database {
    pub location: Location,
    _postgres: Option<Postgres>,
    _folder: TempDir,
}

impl Database {
    pub async fn new() -> Self {
        let (folder, postgres) = (TempDir::new().unwrap(), Postgres::create().await);
        let location = match &postgres {
            Some(postgres) => Location::Postgres(postgres.url.clone()),
            None => Location::Sqlite(folder.path().join("tributary.db")),
        };
        Self { location, _postgres: postgres, _folder: folder }
    }

    /// How many rows a table has.
    pub async fn count(&self, table: &str) -> i64 {
        let connection = sea_orm::Database::connect(match &self.location {
            Location::Sqlite(path) => format!("sqlite://{}", path.display()),
            Location::Postgres(url) => url.clone(),
        });
        let connection = connection.await.unwrap();
        let query = Statement::from_string(
            connection.get_database_backend(),
            format!("SELECT count(*) FROM {table}"),
        );
        connection.query_one_raw(query).await.unwrap().unwrap().try_get_by_index(0).unwrap()
    }
}

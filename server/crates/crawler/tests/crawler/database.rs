//! A fresh database for each test.

use sea_orm::{ConnectionTrait, Statement};
use store::Location;
use tempfile::TempDir;
use url::Url;

pub struct Database {
    pub location: Location,
    /// The server's URL, and the name of the database on it.
    postgres: Option<(String, String)>,
    _folder: TempDir,
}

impl Database {
    pub async fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let Ok(server) = std::env::var("TRIBUTARY_TEST_POSTGRES") else {
            let location = Location::Sqlite(folder.path().join("tributary.db"));
            return Self { location, postgres: None, _folder: folder };
        };
        let name = format!("crawler_{:016x}", rand::random::<u64>());
        execute(&server, &format!("CREATE DATABASE {name}")).await;
        let mut url = Url::parse(&server).unwrap();
        url.set_path(&name);
        let location = Location::Postgres(url.into());
        Self { location, postgres: Some((server, name)), _folder: folder }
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

async fn execute(server: &str, sql: &str) {
    let connection = sea_orm::Database::connect(server).await.unwrap();
    connection.execute_unprepared(sql).await.unwrap();
    connection.close().await.unwrap();
}

impl Drop for Database {
    fn drop(&mut self) {
        let Some((server, name)) = self.postgres.take() else { return };
        // The test's own runtime cannot be blocked on from within.
        let dropping = std::thread::spawn(move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
            let statement = format!("DROP DATABASE {name} WITH (FORCE)");
            runtime.unwrap().block_on(execute(&server, &statement));
        });
        let _already_reported = dropping.join();
    }
}

//! A fresh database for each test.

use std::{ops::Deref, path::PathBuf};

use sea_orm::ConnectionTrait;
use store::{Location, Store};
use tempfile::TempDir;
use url::Url;

pub struct Database {
    store: Store,
    folder: TempDir,
    /// The server's URL, and the name of the database on it.
    postgres: Option<(String, String)>,
}

impl Database {
    pub async fn new() -> Self {
        let Ok(server) = std::env::var("TRIBUTARY_TEST_POSTGRES") else {
            return Self::sqlite().await;
        };
        let folder = TempDir::new().unwrap();
        let name =
            format!("test{}", folder.path().file_name().unwrap().display()).replace('.', "_");
        execute(&server, &format!("CREATE DATABASE \"{name}\"")).await;
        let mut url = Url::parse(&server).unwrap();
        url.set_path(&name);
        let store = Store::open(&Location::Postgres(url.into())).await.unwrap();
        Self { store, folder, postgres: Some((server, name)) }
    }

    pub async fn sqlite() -> Self {
        let folder = TempDir::new().unwrap();
        let location = Location::Sqlite(folder.path().join("tributary.db"));
        Self { store: Store::open(&location).await.unwrap(), folder, postgres: None }
    }

    pub fn is_postgres(&self) -> bool {
        self.postgres.is_some()
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The same database, as another process would have it.
    pub async fn second_process(&self) -> Store {
        Store::open(self.location()).await.unwrap()
    }

    /// Runs SQL behind the store's back.
    pub async fn execute(&self, sql: &str) {
        match self.location() {
            Location::Sqlite(path) => execute(&format!("sqlite://{}", path.display()), sql).await,
            Location::Postgres(url) => execute(url, sql).await,
        }
    }
}

pub async fn execute(url: &str, sql: &str) {
    let connection = sea_orm::Database::connect(url).await.unwrap();
    connection.execute_unprepared(sql).await.unwrap();
    connection.close().await.unwrap();
}

impl Deref for Database {
    type Target = Store;

    fn deref(&self) -> &Store {
        &self.store
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        let Some((server, name)) = self.postgres.take() else { return };
        // The test's own runtime cannot be blocked on from within.
        let dropping = std::thread::spawn(move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
            runtime
                .unwrap()
                .block_on(execute(&server, &format!("DROP DATABASE \"{name}\" WITH (FORCE)")));
        });
        let _already_reported = dropping.join();
    }
}

//! A fresh database for each test.

use std::{ops::Deref, path::PathBuf};

use scratch::{Postgres, execute};
use store::{Location, Store};
use tempfile::TempDir;

pub struct Database {
    store: Store,
    folder: TempDir,
    postgres: Option<Postgres>,
}

impl Database {
    pub async fn new() -> Self {
        let Some(postgres) = Postgres::create().await else { return Self::sqlite().await };
        let store = Store::open(&Location::Postgres(postgres.url.clone())).await.unwrap();
        Self { store, folder: TempDir::new().unwrap(), postgres: Some(postgres) }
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

impl Deref for Database {
    type Target = Store;

    fn deref(&self) -> &Store {
        &self.store
    }
}

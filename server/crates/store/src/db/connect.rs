//! Opening a database and bringing its schema up to date.

use std::{fs::File, path::PathBuf, sync::Arc};

use migrations::{Migrator, MigratorTrait};
use sea_orm::{ConnectionTrait, DatabaseConnection, DbBackend};
use tokio::sync::{Mutex, watch};

use super::{
    error::{Error, Result},
    location::Location,
    pools::{Access, postgres, sqlite, sqlite_to_read},
    sql::Sql,
    timeout::Timed,
};

#[derive(Clone, Debug)]
pub struct Store {
    pub(crate) reader: Timed<DatabaseConnection>,
    pub(crate) writer: Timed<DatabaseConnection>,
    /// Writers of this process queue here, so that a long queue is not taken for a dead database.
    pub(crate) turn: Arc<Mutex<()>>,
    /// Counts this process's commits that changed what readers see.
    pub(crate) commits: watch::Sender<u64>,
    pub(crate) location: Location,
}

impl Store {
    pub(crate) async fn connect(location: &Location) -> Result<Self> {
        let store = Self::attach(location, Access::Write).await?;
        store.migrate(Migrator::migrations().len()).await.map_err(|error| match error {
            Error::TooNew(_) => error,
            other => other.on_opening(location),
        })?;
        Ok(store)
    }

    /// Opens a database without changing it or its schema. Only [`Store::backup`] can rely on the
    /// result, since the schema may be an earlier release's.
    pub async fn open_for_backup(location: &Location) -> Result<Self> {
        Self::attach(location, Access::Read).await
    }

    pub(crate) async fn attach(location: &Location, access: Access) -> Result<Self> {
        let connected = match location {
            Location::Sqlite(path) if access == Access::Read => sqlite_to_read(path).await,
            Location::Sqlite(path) => sqlite(path).await,
            Location::Postgres(url) => postgres(url, access).await,
        };
        let (reader, writer) = connected.map_err(|error| Error::on_connecting(error, location))?;
        Ok(Self {
            reader: Timed::new(reader),
            writer: Timed::new(writer),
            turn: Arc::default(),
            commits: watch::Sender::new(0),
            location: location.clone(),
        })
    }

    /// Counts the migrations that the database has had. It fails if one is from a later release.
    pub(crate) async fn applied_migrations(&self) -> Result<usize> {
        let known: Vec<String> =
            Migrator::migrations().iter().map(|migration| migration.name().to_owned()).collect();
        let applied: Vec<String> = match self.has_schema().await? {
            true => Sql::new("SELECT version FROM seaql_migrations").column(&self.writer).await?,
            false => Vec::new(),
        };
        match applied.iter().find(|name| !known.contains(name)) {
            Some(unknown) => Err(Error::TooNew(unknown.clone())),
            None => Ok(applied.len()),
        }
    }

    /// Applies whichever of the first `steps` migrations the database lacks.
    pub(crate) async fn migrate(&self, steps: usize) -> Result<()> {
        let applied = self.applied_migrations().await?;
        if self.is_sqlite() {
            self.writer.execute_unprepared("PRAGMA journal_mode = WAL").await?;
        }
        if applied < steps {
            let migration = async {
                let tx = self.write().await?;
                Migrator::up(&tx.db.inner, Some((steps - applied) as u32)).await?;
                tx.commit().await
            };
            self.with_temporary_files(migration).await?;
        }
        Ok(())
    }

    /// Runs `work` with SQLite's temporary data on disk instead of in memory, for work whose
    /// temporary data may be as large as the database.
    pub(crate) async fn with_temporary_files<T>(
        &self,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        if !self.is_sqlite() {
            return work.await;
        }
        self.writer.execute_unprepared("PRAGMA temp_store = FILE").await?;
        let done = work.await;
        self.writer.execute_unprepared("PRAGMA temp_store = MEMORY").await?;
        done
    }

    async fn has_schema(&self) -> Result<bool> {
        let query = match self.is_sqlite() {
            true => "SELECT count(*) FROM sqlite_master WHERE name = 'seaql_migrations'",
            false => "SELECT count(to_regclass('seaql_migrations'))",
        };
        Ok(Sql::new(query).number(&self.writer).await? > 0)
    }

    pub fn location(&self) -> &Location {
        &self.location
    }

    pub(crate) fn is_sqlite(&self) -> bool {
        self.reader.get_database_backend() == DbBackend::Sqlite
    }

    pub async fn size_in_bytes(&self) -> Result<i64> {
        let query = match self.is_sqlite() {
            true => "SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()",
            false => "SELECT pg_database_size(current_database())",
        };
        Sql::new(query).number(&self.reader).await
    }

    /// Marks this process as a crawler until the returned file is dropped. If it is the only one on
    /// an SQLite file, leases left by a killed one are freed at once instead of running out.
    pub async fn enlist_crawler(&self) -> Result<Option<File>> {
        let Location::Sqlite(path) = &self.location else { return Ok(None) };
        let path = PathBuf::from(format!("{}-crawlers", path.display()));
        let file_error =
            |error: std::io::Error| Error::File { path: path.clone(), why: error.to_string() };
        let lock_file = File::create(&path).map_err(file_error)?;
        if lock_file.try_lock().is_ok() {
            let tx = self.write().await?;
            Sql::new("DELETE FROM leases").run(&tx.db).await?;
            tx.commit().await?;
            lock_file.unlock().map_err(file_error)?;
        }
        // This waits only while another starting crawler runs the lines above.
        let shared =
            tokio::task::spawn_blocking(move || lock_file.lock_shared().map(|()| lock_file)).await;
        shared.map_err(std::io::Error::other).flatten().map(Some).map_err(file_error)
    }

    /// Closes every connection. Closing the last one folds SQLite's write-ahead log into the main
    /// file.
    pub async fn close(self) -> Result<()> {
        self.reader.inner.close().await?;
        Ok(self.writer.inner.close().await?)
    }
}

//! Opening a database and bringing its schema up to date.

use std::{
    fs::File,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use migrations::{Migrator, MigratorTrait};
use sea_orm::{
    ConnectionTrait, DatabaseConnection, DbBackend, SqlxPostgresConnector, SqlxSqliteConnector,
    sqlx::{
        self, ConnectOptions, Connection, Executor,
        postgres::{PgConnectOptions, PgPoolOptions},
        sqlite::{SqliteConnectOptions, SqlitePoolOptions, SqliteSynchronous},
    },
};
use tokio::sync::{Mutex, watch};

use super::{
    error::{Error, Result, means_damage},
    location::Location,
    sql::Sql,
    timeout::Timed,
};

const TIMEOUT: Duration = Duration::from_secs(5);
/// These limits stop a frozen process from keeping the write lock for ever.
const LOCK_LIMITS: &str =
    "SET lock_timeout = '20s'; SET idle_in_transaction_session_timeout = '60s'";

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
        let connected = match location {
            Location::Sqlite(path) => sqlite(path).await,
            Location::Postgres(url) => postgres(url).await,
        };
        let (reader, writer) = connected.map_err(|error| Error::Open {
            location: location.to_string(),
            is_damaged: error
                .as_database_error()
                .and_then(|error| error.code())
                .is_some_and(|code| means_damage(&code)),
            why: match error {
                sqlx::Error::Io(error) => error.to_string(),
                sqlx::Error::Database(error) => error.message().to_owned(),
                other => other.to_string(),
            },
        })?;
        let store = Self {
            reader: Timed::new(reader),
            writer: Timed::new(writer),
            turn: Arc::default(),
            commits: watch::Sender::new(0),
            location: location.clone(),
        };
        store.migrate().await.map_err(|error| match error {
            Error::TooNew(_) => error,
            other => other.on_opening(location),
        })?;
        Ok(store)
    }

    async fn migrate(&self) -> Result<()> {
        let known: Vec<String> =
            Migrator::migrations().iter().map(|migration| migration.name().to_owned()).collect();
        let applied: Vec<String> = match self.has_schema().await? {
            true => Sql::new("SELECT version FROM seaql_migrations").column(&self.writer).await?,
            false => Vec::new(),
        };
        if let Some(unknown) = applied.iter().find(|name| !known.contains(name)) {
            return Err(Error::TooNew(unknown.clone()));
        }
        if self.is_sqlite() {
            self.writer.execute_unprepared("PRAGMA journal_mode = WAL").await?;
        }
        if applied.len() < known.len() {
            let migration = async {
                let tx = self.write().await?;
                Migrator::up(&tx.db.inner, None).await?;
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

/// The pool for reading and the pool for writing.
type Pools = (DatabaseConnection, DatabaseConnection);

async fn sqlite(path: &Path) -> sqlx::Result<Pools> {
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder)?;
    }
    if !path.exists() {
        let mut options = File::options();
        // Only the owner may read the file, because it will hold the password's hash.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        // The file is created here for a clearer error than SQLite's "unable to open database
        // file".
        options.append(true).create(true).open(path)?;
    }
    let options = SqliteConnectOptions::new()
        .filename(path)
        .synchronous(SqliteSynchronous::Normal)
        .busy_timeout(TIMEOUT)
        .pragma("journal_size_limit", "67108864")
        .disable_statement_logging();
    let pool = |size| {
        SqlitePoolOptions::new()
            .max_connections(size)
            .acquire_timeout(4 * TIMEOUT)
            .test_before_acquire(false)
    };
    // Checkpoints are rare, because the longer the log grows, the more rewrites of one database
    // page reach the file as a single write. A negative cache size is in KiB.
    let writing =
        options.clone().pragma("cache_size", "-16000").pragma("wal_autocheckpoint", "40000");
    // A statement that changes many rows keeps an undo journal, which need not reach the disk.
    let writer = pool(1).connect_with(writing.pragma("temp_store", "MEMORY")).await?;
    // Readers connect lazily, after the migrations, because a statement prepared against the old
    // schema would keep the old columns.
    let reader =
        pool(4).connect_lazy_with(options.pragma("query_only", "ON").pragma("cache_size", "-4000"));
    Ok((
        SqlxSqliteConnector::from_sqlx_sqlite_pool(reader),
        SqlxSqliteConnector::from_sqlx_sqlite_pool(writer),
    ))
}

async fn postgres(url: &str) -> sqlx::Result<Pools> {
    let options =
        url.parse::<PgConnectOptions>()?.application_name("tributary").disable_statement_logging();
    // One direct connection is tried first, because a pool would retry until its timeout and lose
    // the cause of a failure.
    options.connect().await?.close().await?;
    let pool = |size| {
        PgPoolOptions::new()
            .max_connections(size)
            .acquire_timeout(TIMEOUT)
            // The limits are set after connecting, because PgBouncer refuses them as start-up
            // options.
            .after_connect(|connection, _| {
                Box::pin(async move { connection.execute(LOCK_LIMITS).await.map(drop) })
            })
            // Without this timeout, sqlx would wait for ever on a connection that does not answer,
            // and that connection would still count towards the pool's size.
            .after_release(|connection, _| {
                Box::pin(async move {
                    let answered = tokio::time::timeout(TIMEOUT, connection.ping()).await;
                    answered.map_err(|_| sqlx::Error::PoolTimedOut)?.map(|()| true)
                })
            })
            .connect_lazy_with(options.clone())
    };
    Ok((
        SqlxPostgresConnector::from_sqlx_postgres_pool(pool(8)),
        // Only one connection writes at a time. The second takes over if the first stops answering.
        SqlxPostgresConnector::from_sqlx_postgres_pool(pool(2)),
    ))
}

//! The connections to SQLite and to PostgreSQL.

use std::{
    fs::File,
    path::{Path, PathBuf},
    time::Duration,
};

use sea_orm::{
    DatabaseConnection, SqlxPostgresConnector, SqlxSqliteConnector,
    sqlx::{
        self, ConnectOptions, Connection, Executor,
        postgres::{PgConnectOptions, PgPoolOptions, PgSslMode},
        sqlite::{SqliteConnectOptions, SqlitePoolOptions, SqliteSynchronous},
    },
};

const TIMEOUT: Duration = Duration::from_secs(5);
/// These limits stop a frozen process from keeping the write lock for ever.
const LOCK_LIMITS: &str =
    "SET lock_timeout = '20s'; SET idle_in_transaction_session_timeout = '60s'";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Access {
    Read,
    Write,
}

/// The pool for reading and the pool for writing.
type Pools = (DatabaseConnection, DatabaseConnection);

pub(super) async fn sqlite(path: &Path) -> sqlx::Result<Pools> {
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

pub(super) async fn sqlite_to_read(path: &Path) -> sqlx::Result<Pools> {
    // A connection that may write would fold a leftover log into the file. Where there is no log,
    // only such a connection clears away the empty one that opening makes.
    let log = PathBuf::from(format!("{}-wal", path.display()));
    let options = SqliteConnectOptions::new()
        .filename(path)
        .busy_timeout(TIMEOUT)
        .pragma("query_only", "ON")
        .disable_statement_logging();
    let open = async |options| {
        let pool = SqlitePoolOptions::new().max_connections(1).connect_with(options).await?;
        match pool.execute("SELECT count(*) FROM sqlite_master").await {
            Ok(_) => Ok(SqlxSqliteConnector::from_sqlx_sqlite_pool(pool)),
            Err(error) => {
                pool.close().await;
                Err(error)
            }
        }
    };
    let has_log = log.metadata().is_ok_and(|log| log.len() > 0);
    let pool = match open(options.clone().read_only(has_log)).await {
        // A full disk has no room for the log's index, which this file system layer keeps in memory.
        Err(error) => open(options.vfs("unix-excl")).await.map_err(|_| error)?,
        Ok(pool) => pool,
    };
    Ok((pool.clone(), pool))
}

fn postgres_options(url: &str) -> sqlx::Result<PgConnectOptions> {
    let options = url.parse::<PgConnectOptions>()?.application_name("tributary");
    // PgBouncer refuses this start-up parameter, which sqlx sends unasked.
    let options = options.extra_float_digits(None).disable_statement_logging();
    // To libpq this word means the system's certificates and a full check. sqlx takes it for a file.
    let trusts_the_system = url.split(['?', '&']).any(|pair| pair == "sslrootcert=system");
    if !trusts_the_system {
        return Ok(options);
    }
    let missing = || sqlx::Error::Configuration("the system has no CA certificates".into());
    let certificates = openssl_probe::probe().cert_file.ok_or_else(missing)?;
    Ok(options.ssl_root_cert(certificates).ssl_mode(PgSslMode::VerifyFull))
}

pub(super) async fn postgres(url: &str, access: Access) -> sqlx::Result<Pools> {
    let options = postgres_options(url)?;
    // A backup holds no lock, and its snapshot may wait long for a slow disk.
    let session = match access {
        Access::Read => "SET default_transaction_read_only = on",
        Access::Write => LOCK_LIMITS,
    };
    // One direct connection is tried first, because a pool would retry until its timeout and lose
    // the cause of a failure.
    options.connect().await?.close().await?;
    let pool = |size| {
        PgPoolOptions::new()
            .max_connections(size)
            .acquire_timeout(TIMEOUT)
            // The limits are set after connecting, because PgBouncer refuses them as start-up
            // options.
            .after_connect(move |connection, _| {
                Box::pin(async move { connection.execute(session).await.map(drop) })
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

//! Opens the database for a command. Every command can run beside a running server.

use anyhow::ensure;
use protocol::Timestamp;
use store::{Store, Tx};

use crate::settings::Settings;

/// Opens a transaction with the settings' block list applied, even if no server has run yet.
pub async fn begin(store: &Store, settings: &Settings, now: Timestamp) -> store::Result<Tx> {
    let mut tx = store.write().await?;
    for pattern in &settings.feeds.blocked {
        tx.block(pattern, true, now).await?;
    }
    if settings.has_file {
        tx.keep_to(&settings.discovery.only, now).await?;
    }
    Ok(tx)
}

/// Runs a command, and says so if it created a database, since the path may have been mistyped.
pub async fn on_database(
    settings: Settings,
    command: impl AsyncFnOnce(Settings) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let database = settings.database.clone();
    let was_missing = is_missing(&database);
    command(settings).await?;
    if was_missing && !is_missing(&database) {
        eprintln!("There was no database at {database}, so a new one was made.");
    }
    Ok(())
}

/// Opens the database without creating it, for commands that are useless on an empty one, as at a
/// mistyped path.
pub async fn open_existing(database: &store::Location) -> anyhow::Result<Store> {
    must_exist(database)?;
    Ok(Store::open(database).await?)
}

pub fn must_exist(database: &store::Location) -> anyhow::Result<()> {
    ensure!(!is_missing(database), "there is no database at {database}: name it with --database");
    Ok(())
}

/// Returns whether opening the database would create a file.
pub fn is_missing(database: &store::Location) -> bool {
    matches!(database, store::Location::Sqlite(path) if !path.exists())
}

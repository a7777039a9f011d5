//! `tributary backup` and `tributary restore`.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use protocol::Timestamp;
use store::{Location, Store};

use super::{
    database::{is_missing, must_exist},
    report::say,
};
use crate::settings::Settings;

pub async fn backup(settings: &Settings, file: &Path) -> Result<()> {
    let database = &settings.database;
    must_exist(database)?;
    let store = Store::open_for_backup(database).await?;
    store.backup(file).await?;
    store.close().await?;
    say(format!("Backed up {database} to {}", file.display()))
}

pub async fn restore(settings: &Settings, file: &Path, overwrite: bool) -> Result<()> {
    File::open(file).with_context(|| format!("cannot read {}", file.display()))?;
    let database = &settings.database;
    match database {
        Location::Sqlite(path) if overwrite && is_damaged(database).await => {
            let aside = replace_damaged(path, file).await?;
            say(format!("{database} was damaged, and is kept as {}", aside.display()))?;
        }
        Location::Sqlite(path) if is_missing(database) => Store::restore_as(path, file).await?,
        _ => {
            let store = Store::open(database).await?;
            let restored = store.restore(file, overwrite).await;
            restored.and(store.close().await)?;
        }
    }
    say(format!("Restored {} into {database}", file.display()))
}

async fn is_damaged(database: &Location) -> bool {
    let verified = async {
        let store = Store::open(database).await?;
        let verified = store.verify().await;
        store.close().await.and(verified)
    };
    !is_missing(database) && verified.await.is_err_and(|error| error.is_damage())
}

/// Replaces a damaged database, and returns where the damaged file went. Nothing is moved until the
/// backup has been restored in full.
async fn replace_damaged(path: &Path, backup: &Path) -> Result<PathBuf> {
    let beside = |path: &Path, ending: &str| PathBuf::from(format!("{}{ending}", path.display()));
    let time = Timestamp::now().format("%Y%m%d-%H%M%S");
    let (mended, aside) =
        (beside(path, &format!(".mended-{time}")), beside(path, &format!(".damaged-{time}")));
    Store::restore_as(&mended, backup).await?;
    for (from, to) in [(path, aside.as_path()), (&mended, path)] {
        // A write-ahead log must move with its own database, since it would damage any other.
        for ending in
            ["", "-wal", "-shm"].into_iter().filter(|ending| beside(from, ending).exists())
        {
            fs::rename(beside(from, ending), beside(to, ending))
                .with_context(|| format!("cannot move {} to {}", from.display(), to.display()))?;
        }
    }
    Ok(aside)
}

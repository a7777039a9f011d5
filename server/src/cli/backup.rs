//! `tributary backup` and `tributary restore`.

use std::{fs::File, path::Path};

use anyhow::{Context, Result, ensure};
use store::{Location, Store};

use super::{database::is_missing, report::say};
use crate::settings::Settings;

pub async fn backup(settings: &Settings, file: &Path) -> Result<()> {
    let database = &settings.database;
    // An empty backup of a mistyped path would be found out on the worst day.
    ensure!(!is_missing(database), "there is no database at {database}: name it with --database");
    let store = Store::open(database).await?;
    store.backup(file).await?;
    store.close().await?;
    say(format!("Backed up {database} to {}", file.display()))
}

pub async fn restore(settings: &Settings, file: &Path, overwrite: bool) -> Result<()> {
    File::open(file).with_context(|| format!("cannot read {}", file.display()))?;
    let is_new = is_missing(&settings.database);
    let store = Store::open(&settings.database).await?;
    let restored = store.restore(file, overwrite).await;
    store.close().await?;
    if let (Err(_), true, Location::Sqlite(path)) = (&restored, is_new, &settings.database) {
        let _only_untidy = std::fs::remove_file(path);
    }
    restored?;
    say(format!("Restored {} into {}", file.display(), settings.database))
}

//! `tributary import`: read everything first, then store it in one transaction.

mod data_folder;
mod list;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use data_folder::DataFolder;
use protocol::{SiteKind, Timestamp, import::SiteList};
use store::{Location, Store};

use super::{
    database::{begin, is_missing},
    report::{Report, say},
};
use crate::settings::Settings;

enum Source {
    List(SiteList),
    DataFolder(DataFolder),
}

impl Source {
    fn read(path: &Path, kind: SiteKind, wiki_column: Option<&str>) -> Result<Self> {
        if !path.is_dir() {
            return list::read(path, wiki_column).map(Self::List);
        }
        ensure!(kind == SiteKind::Wiki, "--instance takes a list, not a folder");
        DataFolder::read(path).map(Self::DataFolder)
    }
}

pub async fn import(
    settings: &Settings,
    path: &Path,
    kind: SiteKind,
    wiki_column: Option<&str>,
    dry_run: bool,
) -> Result<()> {
    let source = Source::read(path, kind, wiki_column)
        .with_context(|| format!("cannot import {}", path.display()))?;
    // A dry run must not leave a new database behind.
    let scratch =
        (dry_run && is_missing(&settings.database)).then(tempfile::tempdir).transpose()?;
    let stand_in = scratch.as_ref().map(|folder| Location::Sqlite(folder.path().join("dry.db")));
    let store = Store::open(stand_in.as_ref().unwrap_or(&settings.database)).await?;

    let now = Timestamp::now();
    let mut tx = begin(&store, settings, now).await?;
    let report = match source {
        Source::List(sites) => list::store(sites, kind, &mut tx, now).await?,
        Source::DataFolder(folder) => folder.store(&mut tx, &settings.river, now).await?,
    };
    if dry_run {
        drop(tx);
    } else {
        tx.commit().await?;
    }
    store.close().await?;
    say(Report { is_dry_run: dry_run, ..report })
}

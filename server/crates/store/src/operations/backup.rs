//! Backups. Whatever it was taken from, a backup is an SQLite database with its source's schema. So
//! the release that wrote the source can restore it, and any later one brings it up to date by the
//! same migrations as any other database.

use std::{
    env, fs,
    io::Read,
    path::{Path, PathBuf},
};

use migrations::{Migrator, MigratorTrait};
use tokio::{fs::File, io::BufReader};

use super::copying::tables_of;
use crate::db::{Access, Error, Location, Partial, Result, Store, sql::sql};

fn file_error(path: &Path) -> impl Fn(std::io::Error) -> Error {
    move |error| Error::File { path: path.into(), why: error.to_string() }
}

const HEADER_SIZE: u64 = 100;

/// Returns the file size that an SQLite header states: the page size times the number of pages. A
/// page size of 1 stands for 65,536.
fn stated_size(header: &[u8]) -> u64 {
    let number = |bytes: &[u8]| bytes.iter().fold(0, |sum, byte| sum << 8 | u64::from(*byte));
    match (header.get(16..18).map(number), header.get(28..32).map(number)) {
        (Some(1), Some(pages)) => 65_536 * pages,
        (Some(page_size), Some(pages)) => page_size * pages,
        _ => HEADER_SIZE,
    }
}

/// Has `fill` make an SQLite file, which gets the name `path` only once it is complete.
async fn create_whole(path: &Path, fill: impl AsyncFnOnce(Location) -> Result<()>) -> Result<()> {
    let is_free = || {
        // SQLite would play another database's log into the new file, and damage it.
        let log = PathBuf::from(format!("{}-wal", path.display()));
        let (path, why) = match (path.exists(), log.exists()) {
            (true, _) => (path.into(), "it exists already: choose another name"),
            (_, true) => {
                (log, "this log of an earlier database is in the way: move it to that database")
            }
            _ => return Ok(()),
        };
        Err(Error::File { path, why: why.into() })
    };
    is_free()?;
    let partial = Partial::inside(path.parent().unwrap_or(path)).map_err(file_error(path))?;
    let file = partial.path().join("tributary.db");
    Box::pin(fill(Location::Sqlite(file.clone()))).await?;
    is_free()?;
    fs::rename(file, path).map_err(file_error(path))
}

/// Checks a backup, and opens a copy of it in `folder`, so that the backup itself is never migrated.
async fn open_backup(path: &Path, folder: &Path) -> Result<Store> {
    let mut header = Vec::new();
    fs::File::open(path)
        .and_then(|file| file.take(HEADER_SIZE).read_to_end(&mut header))
        .map_err(file_error(path))?;
    let not_a_backup = |why: &str| Error::File {
        path: path.into(),
        why: format!("it is not a Tributary backup: {why}"),
    };
    if !header.starts_with(b"SQLite format 3") {
        return Err(not_a_backup("it is not an SQLite database"));
    }
    let broken = |why: &str| Error::File {
        path: path.into(),
        why: format!("the backup is {why}, so nothing was restored"),
    };
    // SQLite would read the missing end of a truncated file as zeros.
    if fs::metadata(path).map_err(file_error(path))?.len() < stated_size(&header) {
        return Err(broken("cut short"));
    }
    let copy = folder.join("backup.db");
    let copying = async {
        // A backup may be read-only, and `fs::copy` would make the copy so too.
        let mut from = BufReader::with_capacity(1 << 20, File::open(path).await?);
        tokio::io::copy_buf(&mut from, &mut File::create(&copy).await?).await
    };
    copying.await.map_err(file_error(&env::temp_dir()))?;
    let source = Store::open(&Location::Sqlite(copy)).await.map_err(|error| match error {
        _ if error.is_damage() => broken("damaged"),
        Error::Open { why, .. } => not_a_backup(&why),
        other => other,
    })?;
    if sql!("SELECT count(*) FROM counters").number(&source.reader).await? == 0 {
        return Err(not_a_backup("it holds nothing of Tributary's"));
    }
    match source.verify().await {
        Err(error) if error.is_damage() => Err(broken("damaged")),
        other => other.map(|_| source),
    }
}

impl Store {
    /// Writes a consistent copy to a new file, while others go on writing.
    pub async fn backup(&self, path: &Path) -> Result<()> {
        let steps = self.applied_migrations().await?;
        if steps == 0 {
            let why = "it holds nothing of Tributary's".into();
            return Err(Error::Open {
                location: self.location.to_string(),
                why,
                is_damaged: false,
            });
        }
        create_whole(path, async |location| {
            let copy = Self::attach(&location, Access::Write).await?;
            copy.migrate(steps).await?;
            let mut tx = copy.write().await?;
            self.copy_into(&tx, &tables_of(&tx.db).await?).await?;
            // The search index of an older schema is built when the backup is restored or upgraded.
            if steps == Migrator::migrations().len() {
                tx.rebuild_search().await?;
            }
            tx.commit().await?;
            copy.close().await
        })
        .await
    }

    /// Makes a new SQLite file from a backup.
    pub async fn restore_as(path: &Path, backup: &Path) -> Result<()> {
        fs::create_dir_all(path.parent().unwrap_or(path)).map_err(file_error(path))?;
        create_whole(path, async |location| {
            let store = Self::open(&location).await?;
            store.restore(backup, false).await?;
            store.close().await
        })
        .await
    }

    /// Replaces everything with a backup's content, in one transaction.
    pub async fn restore(&self, path: &Path, overwrite: bool) -> Result<()> {
        // Preparing can take minutes, which PostgreSQL does not allow an idle transaction.
        let partial = Partial::inside(&env::temp_dir()).map_err(file_error(&env::temp_dir()))?;
        let source = Box::pin(open_backup(path, partial.path())).await?;
        self.with_temporary_files(Box::pin(self.replace_with(&source, overwrite))).await?;
        source.close().await
    }

    async fn replace_with(&self, source: &Self, overwrite: bool) -> Result<()> {
        let mut tx = self.write().await?;
        // Emptying a large table may take any time.
        tx.db.limit = None;
        let in_use = "SELECT (SELECT count(*) FROM sites) + (SELECT count(*) FROM rosters) + (SELECT count(*) FROM preferences) + (SELECT count(*) FROM blocks)";
        if !overwrite && sql!(in_use).number(&tx.db).await? > 0 {
            return Err(Error::NotEmpty);
        }
        let former = self.versions().await?;
        source.copy_into(&tx, &tables_of(&source.reader).await?).await?;
        tx.rebuild_search().await?;
        // The reservations' ids came from the counters that were just replaced.
        sql!("DELETE FROM reservations").run(&tx.db).await?;
        // Running servers must see the versions move forward, or they would keep what they cached.
        tx.take_seq(former.river as usize).await?;
        tx.take("lists", former.lists as usize + 1).await?;
        tx.reset_streams().await?;
        tx.commit().await
    }
}

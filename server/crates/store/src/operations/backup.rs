//! Backups. Whatever it was taken from, a backup is an SQLite database, so an old one is brought
//! up to date by the same migrations as any other.

use std::{fs, io::Read, path::Path};

use futures::{StreamExt, TryStreamExt};
use sea_orm::{DatabaseTransaction, EntityName, EntityTrait, IsolationLevel, TransactionTrait};

use crate::{
    db::{Error, Location, Result, Store, Tx, sql::sql},
    entities::*,
};

/// The tables that belong to the running installation and are not backed up. Any other table must
/// be copied, or a backup fails.
const LEFT_BEHIND: [&str; 6] =
    ["leases", "reservations", "holds", "troubles", "tokens", "seaql_migrations"];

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

impl Store {
    /// Writes a consistent copy to a new file, while others go on writing.
    pub async fn backup(&self, path: &Path) -> Result<()> {
        if path.exists() {
            return Err(Error::File {
                path: path.into(),
                why: "it exists already: choose another name".into(),
            });
        }
        // The copy is written beside its destination, so that it can be renamed once it is
        // complete.
        let beside = path.parent().unwrap_or(path);
        let scratch = tempfile::Builder::new().prefix("tributary-partial-").tempdir_in(beside);
        // Only the error's kind is reported, since its text names the temporary folder.
        let scratch = scratch.map_err(|error| file_error(path)(error.kind().into()))?;
        let partial = scratch.path().join("backup.db");
        let copy = Self::open(&Location::Sqlite(partial.clone())).await?;
        let mut tx = copy.write().await?;
        let copied = self.copy_into(&mut tx).await?;
        // The new file has exactly the tables that the migrations make.
        let tables =
            "SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite%'";
        let mut forgotten: Vec<String> = sql!(tables).column(&tx.db).await?;
        forgotten.retain(|table| !copied.iter().chain(&LEFT_BEHIND).any(|known| known == table));
        if let Some(table) = forgotten.pop() {
            return Err(Error::TableForgotten(table));
        }
        tx.commit().await?;
        copy.close().await?;
        fs::rename(&partial, path).map_err(file_error(path))
    }

    /// Replaces everything with a backup's content, in one transaction.
    pub async fn restore(&self, path: &Path, overwrite: bool) -> Result<()> {
        self.with_temporary_files(self.replace_with(path, overwrite)).await
    }

    async fn replace_with(&self, path: &Path, overwrite: bool) -> Result<()> {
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
        let mut tx = self.write().await?;
        // Emptying a large table may take any time.
        tx.db.limit = None;
        let in_use = "SELECT (SELECT count(*) FROM sites) + (SELECT count(*) FROM rosters) + (SELECT count(*) FROM preferences) + (SELECT count(*) FROM blocks)";
        if !overwrite && sql!(in_use).number(&tx.db).await? > 0 {
            return Err(Error::NotEmpty);
        }
        // A copy is opened, so that the backup itself is never migrated.
        let scratch = tempfile::tempdir().map_err(file_error(path))?;
        let copy = scratch.path().join("backup.db");
        fs::copy(path, &copy).map_err(file_error(path))?;
        let source = Self::open(&Location::Sqlite(copy)).await.map_err(|error| match error {
            _ if error.is_damage() => broken("damaged"),
            Error::Open { why, .. } => not_a_backup(&why),
            other => other,
        })?;
        if sql!("SELECT count(*) FROM counters").number(&source.reader).await? == 0 {
            return Err(not_a_backup("it holds nothing of Tributary's"));
        }
        source
            .verify()
            .await
            .map_err(|error| if error.is_damage() { broken("damaged") } else { error })?;
        let former = self.versions().await?;
        source.copy_into(&mut tx).await?;
        source.close().await?;
        // The reservations' ids came from the counters that were just replaced.
        sql!("DELETE FROM reservations").run(&tx.db).await?;
        // Running servers must see the versions move forward, or they would keep what they cached.
        tx.take_seq(former.river as usize).await?;
        tx.take("lists", former.lists as usize + 1).await?;
        tx.reset_streams().await?;
        tx.commit().await
    }

    /// Replaces the target's tables with a snapshot of this database's, and returns their names.
    async fn copy_into(&self, target: &mut Tx) -> Result<Vec<&'static str>> {
        let isolation = (!self.is_sqlite()).then_some(IsolationLevel::RepeatableRead);
        let snapshot: DatabaseTransaction =
            self.reader.inner.begin_with_config(isolation, None).await?;
        let mut copied = Vec::new();
        macro_rules! copy {
            ($rows:literal at a time: $($table:ident),+) => {$(
                sql!(format!("DELETE FROM {}", $table::Entity.table_name())).run(&target.db).await?;
                let mut batches = Box::pin($table::Entity::find().stream(&snapshot).await?.try_chunks($rows));
                while let Some(batch) = batches.next().await {
                    target.put(batch.map_err(|failure| failure.1)?).await?;
                }
                drop(batches);
                copied.push($table::Entity.table_name());
            )+};
        }
        copy!(
            200 at a time:
            counter,
            site,
            state_change,
            flag,
            robots,
            page,
            item,
            mention,
            figures,
            roster,
            peer_group,
            block
        );
        // A row of these tables can hold megabytes.
        copy!(8 at a time: version, picture, reader);
        copy!(200 at a time: picture_use, asset, edit_session, loss);
        copy!(200 at a time: family_fingerprint, link, page_link, concern, digest, roster_version, site_event, farm_sample);
        copy!(200 at a time: notification, alert, incident, affected_site, sample, population, job, preference);
        target.rebuild_search().await?;
        Ok(copied)
    }
}

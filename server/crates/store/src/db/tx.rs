//! The one open write transaction.

use std::collections::{BTreeMap, HashMap};

use protocol::search;
use sea_orm::{
    DatabaseTransaction, DeleteMany, EntityName, EntityTrait, IdenStatic, IntoActiveModel,
    Iterable, ModelTrait, PrimaryKeyToColumn, SqliteTransactionMode, TransactionOptions,
    TransactionTrait, UpdateMany, Value, sea_query::OnConflict,
};
use tokio::sync::{OwnedMutexGuard, watch};

use super::{
    connect::Store,
    error::Result,
    sql::{BATCH, Sql, sql},
    timeout::{Timed, within},
};

/// The PostgreSQL notification channel that tells other processes of a commit.
pub(crate) const CHANNEL: &str = "tributary";
/// The key of PostgreSQL's advisory write lock. It is "tributar" in ASCII.
const WRITERS_LOCK: i64 = 0x7472_6962_7574_6172;
/// The most values in one insert. SQLite can bind about 32,000, and PostgreSQL about 65,000.
pub(crate) const MOST_VALUES: usize = 8_000;

/// A write transaction. If it is dropped without [`Tx::commit`], it changes nothing.
pub struct Tx {
    pub(crate) db: Timed<DatabaseTransaction>,
    pub(crate) is_sqlite: bool,
    /// The entries that are yet to be written to the search index, by position.
    pub(crate) search_entries: BTreeMap<i64, search::Entry>,
    commits: watch::Sender<u64>,
    notifies_readers: bool,
    _turn: OwnedMutexGuard<()>,
}

/// A statement that changes rows, whether it is typed or written in SQL.
pub(crate) trait Change {
    /// Returns how many rows were changed.
    async fn apply(self, tx: &Tx) -> Result<u64>;
}

impl Change for Sql {
    async fn apply(self, tx: &Tx) -> Result<u64> {
        self.run(&tx.db).await
    }
}

impl<E: EntityTrait> Change for UpdateMany<E> {
    async fn apply(self, tx: &Tx) -> Result<u64> {
        Ok(self.exec(&tx.db).await?.rows_affected)
    }
}

impl<E: EntityTrait> Change for DeleteMany<E> {
    async fn apply(self, tx: &Tx) -> Result<u64> {
        Ok(self.exec(&tx.db).await?.rows_affected)
    }
}

impl Store {
    pub async fn write(&self) -> Result<Tx> {
        let turn = self.turn.clone().lock_owned().await;
        let db = Timed::new(self.begin().await?);
        if !self.is_sqlite() {
            sql!("SELECT pg_advisory_xact_lock(?)", WRITERS_LOCK).run(&db).await?;
        }
        Ok(Tx {
            db,
            is_sqlite: self.is_sqlite(),
            search_entries: BTreeMap::new(),
            commits: self.commits.clone(),
            notifies_readers: false,
            _turn: turn,
        })
    }

    /// Begins a transaction. SQLite's lock has no queue, so a busy process can keep it from us past
    /// our timeout. That is not an error as long as the other process keeps committing, so we try
    /// again.
    async fn begin(&self) -> Result<DatabaseTransaction> {
        loop {
            let before = self.commits_of_others().await?;
            let options = TransactionOptions {
                sqlite_transaction_mode: Some(SqliteTransactionMode::Immediate),
                ..Default::default()
            };
            let begun = self.writer.inner.begin_with_options(options);
            let error = match within(self.writer.limit, begun).await {
                Ok(db) => return Ok(db),
                Err(error) => error,
            };
            if self.commits_of_others().await? == before {
                return Err(error.into());
            }
        }
    }

    /// Returns a number that changes when another process commits to an SQLite file.
    async fn commits_of_others(&self) -> Result<i64> {
        if !self.is_sqlite() {
            return Ok(0);
        }
        sql!("PRAGMA data_version").number(&self.writer).await
    }

    /// Runs one statement as a transaction of its own.
    pub(crate) async fn change(&self, statement: impl Change) -> Result<u64> {
        let tx = self.write().await?;
        let changed = statement.apply(&tx).await?;
        tx.commit().await.map(|()| changed)
    }
}

impl Tx {
    pub async fn commit(mut self) -> Result<()> {
        self.write_search().await?;
        if self.notifies_readers && !self.is_sqlite {
            sql!("SELECT pg_notify(?, '')", CHANNEL).run(&self.db).await?;
        }
        within(self.db.limit, self.db.inner.commit()).await?;
        if self.notifies_readers {
            self.commits.send_modify(|commits| *commits += 1);
        }
        Ok(())
    }

    /// Takes `count` numbers from a counter and returns the first. Row ids come from here too, so
    /// none is ever reused, and a copy of the tables has no database sequences to set.
    pub(crate) async fn take(&self, counter: &str, count: usize) -> Result<i64> {
        Ok(self.add_to(counter, count as i64).await? - count as i64 + 1)
    }

    /// Adds to a counter and returns its new value.
    pub(crate) async fn add_to(&self, counter: &str, amount: i64) -> Result<i64> {
        let upsert = "INSERT INTO counters VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = counters.value + excluded.value RETURNING value";
        sql!(upsert, counter, amount).number(&self.db).await
    }

    /// Takes `count` sequence numbers for changes to the river and returns the first.
    pub(crate) async fn take_seq(&mut self, count: usize) -> Result<i64> {
        self.notifies_readers = true;
        self.take("river", count).await
    }

    /// Notes that a list of sites or a roster changed.
    pub(crate) async fn lists_changed(&mut self) -> Result<()> {
        self.notifies_readers = true;
        self.take("lists", 1).await.map(drop)
    }

    /// Stores the columns that differ in each `(before, after)` pair of rows. Unchanged columns are
    /// left out, because setting them would still rewrite their indexes. Rows that change the same
    /// columns share a statement.
    pub(crate) async fn save_changes<M: ModelTrait>(
        &self,
        rows: impl IntoIterator<Item = (M, M)>,
    ) -> Result<()> {
        let mut alike: HashMap<Vec<&str>, Vec<Sql>> = HashMap::new();
        for (before, row) in rows {
            let ids = <M::Entity as EntityTrait>::PrimaryKey::iter()
                .map(|key| row.get(key.into_column()));
            let (columns, values): (Vec<&str>, Vec<Value>) =
                <M::Entity as EntityTrait>::Column::iter()
                    .map(|column| (column, row.get(column)))
                    .filter(|(column, value)| before.get(*column) != *value)
                    .map(|(column, value)| (column.as_str(), value))
                    .unzip();
            if !columns.is_empty() {
                alike.entry(columns).or_default().push(Sql::list(ids.chain(values)));
            }
        }
        for (columns, rows) in alike {
            self.update_each(M::Entity::default().table_name(), &columns, &rows).await?;
        }
        Ok(())
    }

    /// Updates many rows, each with its own values. Each of `rows` is an [`Sql::list`] of an id and
    /// then a value for each of `columns`.
    pub(crate) async fn update_each(
        &self,
        table: &str,
        columns: &[&str],
        rows: &[Sql],
    ) -> Result<()> {
        let assign = |(column, at)| format!("{column} = changed.column{at}");
        let assignments: Vec<String> = columns.iter().zip(2..).map(assign).collect();
        // A failure ends the whole transaction, so `OR FAIL` spares SQLite the journal that it
        // would keep to undo this one statement.
        let update = if self.is_sqlite { "UPDATE OR FAIL" } else { "UPDATE" };
        for batch in rows.chunks(BATCH) {
            sql!(format!("{update} {table} SET {} FROM (", assignments.join(", ")))
                .then(Sql::values(batch.iter().cloned()))
                .then(sql!(") AS changed WHERE id = changed.column1"))
                .run(&self.db)
                .await?;
        }
        Ok(())
    }

    /// Inserts rows, or overwrites those with the same key.
    pub(crate) async fn put<M, A>(&self, rows: impl IntoIterator<Item = M>) -> Result<()>
    where
        M: ModelTrait<Entity: EntityTrait<Model = M, ActiveModel = A>> + IntoActiveModel<A>,
        A: sea_orm::ActiveModelTrait<Entity = M::Entity> + Send,
    {
        let keys: Vec<_> = <M::Entity as EntityTrait>::PrimaryKey::iter()
            .map(PrimaryKeyToColumn::into_column)
            .collect();
        let columns = <M::Entity as EntityTrait>::Column::iter();
        let others: Vec<_> = columns
            .filter(|column| keys.iter().all(|key| key.as_str() != column.as_str()))
            .collect();
        let batch_size = MOST_VALUES / (keys.len() + others.len());
        let mut on_conflict = OnConflict::columns(keys);
        if others.is_empty() {
            on_conflict.do_nothing()
        } else {
            on_conflict.update_columns(others)
        };
        let mut rows = rows
            .into_iter()
            .map(IntoActiveModel::into_active_model)
            .collect::<Vec<_>>()
            .into_iter();
        while rows.len() > 0 {
            let batch: Vec<A> = rows.by_ref().take(batch_size).collect();
            M::Entity::insert_many(batch)
                .on_conflict(on_conflict.clone())
                .exec_without_returning(&self.db)
                .await?;
        }
        Ok(())
    }
}

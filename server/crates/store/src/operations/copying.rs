//! Copies tables from one database to another with the same schema. The tables are listed by the
//! database itself, so this works for the schema of any release.

use futures::TryStreamExt;
use sea_orm::{ConnectionTrait, IsolationLevel, QueryResult, StreamTrait, TransactionTrait, Value};

use crate::db::{
    Result, Store, Tx,
    sql::{Sql, sql},
    tx::MOST_VALUES,
};

/// The tables that belong to the running installation.
const LEFT_BEHIND: [&str; 6] =
    ["leases", "reservations", "holds", "troubles", "tokens", "seaql_migrations"];
/// Rows are written once this many bytes of them wait.
const MOST_BYTES: usize = 4 << 20;

pub(super) struct Table {
    name: String,
    /// Each column's quoted name, and its type.
    columns: Vec<(String, String)>,
    /// The other tables that it refers to.
    parents: Vec<String>,
}

/// Lists the tables of an SQLite database that a backup holds, each after those that it refers to.
/// The search index is not among them, since each database has its own kind.
pub(super) async fn tables_of(db: &impl ConnectionTrait) -> Result<Vec<Table>> {
    let names = "SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite%' AND name NOT IN";
    let mut waiting = Vec::new();
    for name in sql!(names).then(Sql::list(LEFT_BEHIND)).column::<String>(db).await? {
        let columns = r#"SELECT '"' || name || '"', type FROM pragma_table_info(?)"#;
        let parents = r#"SELECT "table" FROM pragma_foreign_key_list(?) WHERE "table" <> ?"#;
        waiting.push(Table {
            columns: sql!(columns, &name).tuples(db).await?,
            parents: sql!(parents, &name, &name).column(db).await?,
            name,
        });
    }
    let mut tables = Vec::new();
    while !waiting.is_empty() {
        let is_ready = |table: &Table| waiting.iter().all(|it| !table.parents.contains(&it.name));
        let next = waiting.iter().position(is_ready).unwrap_or_default();
        tables.push(waiting.remove(next));
    }
    Ok(tables)
}

/// Returns a column's value, and about how many bytes it takes.
fn value(row: &QueryResult, index: usize, kind: &str) -> Result<(Value, usize)> {
    Ok(match kind {
        "BOOLEAN" => (row.try_get_by_index::<Option<bool>>(index)?.into(), 1),
        "BIGINT" | "INTEGER" => (row.try_get_by_index::<Option<i64>>(index)?.into(), 8),
        "TEXT" => {
            let text: Option<String> = row.try_get_by_index(index)?;
            let length = text.as_ref().map_or(0, String::len);
            (text.into(), length)
        }
        _ => {
            let bytes: Option<Vec<u8>> = row.try_get_by_index(index)?;
            let length = bytes.as_ref().map_or(0, Vec::len);
            (bytes.into(), length)
        }
    })
}

impl Store {
    /// Replaces the target's `tables` with a snapshot of this database's.
    pub(super) async fn copy_into(&self, target: &Tx, tables: &[Table]) -> Result<()> {
        let isolation = (!self.is_sqlite()).then_some(IsolationLevel::RepeatableRead);
        let snapshot = self.reader.inner.begin_with_config(isolation, None).await?;
        for Table { name, columns, .. } in tables {
            sql!(format!("DELETE FROM {name}")).run(&target.db).await?;
            let list = |write: fn(&(String, String)) -> String| {
                Vec::from_iter(columns.iter().map(write)).join(", ")
            };
            let insert = format!("INSERT INTO {name} ({})", list(|(column, _)| column.clone()));
            let write = async |rows: Vec<Sql>| {
                // A damaged database may hold a row twice.
                let rows = Sql::values(rows).then(sql!("ON CONFLICT DO NOTHING"));
                sql!(&insert).then(rows).run(&target.db).await
            };
            let widened = list(|(column, kind)| match kind.as_str() {
                "INTEGER" => format!("CAST({column} AS BIGINT)"),
                _ => column.clone(),
            });
            let select = sql!(format!("SELECT {widened} FROM {name}")).statement(&snapshot);
            let mut rows = Box::pin(snapshot.stream_raw(select).await?);
            let (mut batch, mut bytes) = (Vec::new(), 0);
            while let Some(row) = rows.try_next().await? {
                let values = columns.iter().zip(0..).map(|((_, kind), at)| value(&row, at, kind));
                let (values, sizes): (Vec<_>, Vec<_>) = values.collect::<Result<_>>()?;
                batch.push(Sql::list(values));
                bytes += sizes.iter().sum::<usize>();
                if bytes >= MOST_BYTES || (batch.len() + 1) * columns.len() > MOST_VALUES {
                    write(std::mem::take(&mut batch)).await?;
                    bytes = 0;
                }
            }
            if !batch.is_empty() {
                write(batch).await?;
            }
        }
        Ok(())
    }
}

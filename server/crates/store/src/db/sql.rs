//! Hand-written SQL for what the query builder makes obscure. Values are always bound.

use policy::site::Site;
use sea_orm::{
    ColumnTrait, ColumnType, ConnectionTrait, DbBackend, FromQueryResult, IdenStatic, Statement,
    TryGetable, Value,
};
use serde::de::DeserializeOwned;

use super::error::Result;
use crate::entities::site;

/// The most values in one `IN (…)` list, which keeps it well under the databases' limits.
pub(crate) const BATCH: usize = 500;

/// SQL with a `?` for each value, in order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sql {
    text: String,
    values: Vec<Value>,
}

/// Builds an [`Sql`] from its text and values: `sql!("… WHERE id = ?", id)`.
macro_rules! sql {
    ($text:expr $(, $value:expr)* $(,)?) => {
        $crate::db::sql::Sql::new($text)$(.bind($value))*
    };
}
pub(crate) use sql;

impl Sql {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), values: Vec::new() }
    }

    pub fn bind(mut self, value: impl Into<Value>) -> Self {
        self.values.push(value.into());
        self
    }

    /// Appends a space and more SQL, with its values.
    pub fn then(mut self, more: Self) -> Self {
        self.text.push(' ');
        self.text.push_str(&more.text);
        self.values.extend(more.values);
        self
    }

    pub fn then_some(self, more: Option<Self>) -> Self {
        more.into_iter().fold(self, Self::then)
    }

    /// Builds `(?, ?, …)`, for `IN`. An empty list matches nothing.
    pub fn list<V: Into<Value>>(values: impl IntoIterator<Item = V>) -> Self {
        let values: Vec<Value> = values.into_iter().map(Into::into).collect();
        let placeholders =
            if values.is_empty() { "NULL".into() } else { vec!["?"; values.len()].join(",") };
        Self { text: format!("({placeholders})"), values }
    }

    /// Builds `VALUES` from rows that are each an [`Sql::list`]. There must be at least one row.
    pub fn values(rows: impl IntoIterator<Item = Self>) -> Self {
        let rows = rows.into_iter().reduce(|all, row| all.then(Self::new(",")).then(row));
        Self::new("VALUES").then_some(rows)
    }

    pub fn statement(self, db: &impl ConnectionTrait) -> Statement {
        let backend = db.get_database_backend();
        let text = match backend {
            DbBackend::Postgres => {
                let numbered = |(index, piece)| {
                    if index == 0 { String::from(piece) } else { format!("${index}{piece}") }
                };
                self.text.split('?').enumerate().map(numbered).collect()
            }
            _ => self.text,
        };
        Statement::from_sql_and_values(backend, text, self.values)
    }

    /// Returns how many rows were changed.
    pub async fn run(self, db: &impl ConnectionTrait) -> Result<u64> {
        Ok(db.execute_raw(self.statement(db)).await?.rows_affected())
    }

    pub async fn rows<T: FromQueryResult>(self, db: &impl ConnectionTrait) -> Result<Vec<T>> {
        Ok(T::find_by_statement(self.statement(db)).all(db).await?)
    }

    pub async fn row<T: FromQueryResult>(self, db: &impl ConnectionTrait) -> Result<Option<T>> {
        Ok(self.rows(db).await?.pop())
    }

    pub async fn sites(self, db: &impl ConnectionTrait) -> Result<Vec<Site>> {
        Ok(self.rows::<site::Model>(db).await?.into_iter().map(Site::from).collect())
    }

    pub async fn tuples<T: sea_orm::TryGetableMany>(
        self,
        db: &impl ConnectionTrait,
    ) -> Result<Vec<T>> {
        let rows = db.query_all_raw(self.statement(db)).await?;
        Ok(rows
            .iter()
            .map(sea_orm::QueryResult::try_get_many_by_index)
            .collect::<Result<_, _>>()?)
    }

    /// Returns these `columns` of the query's rows, in its order, by fetching them as one JSON
    /// value. sqlx wakes a thread for each SQLite row and copies each value, which costs more than
    /// most queries do.
    pub async fn packed<T: DeserializeOwned>(
        self,
        columns: &str,
        db: &impl ConnectionTrait,
    ) -> Result<Vec<T>> {
        let all = match db.get_database_backend() {
            DbBackend::Postgres => {
                format!("coalesce(json_agg(json_build_array({columns})), '[]')::text")
            }
            _ => format!("json_group_array(json_array({columns}))"),
        };
        let query = sql!(format!("SELECT {all} FROM (")).then(self).then(sql!(") AS found"));
        Ok(serde_json::from_str(&query.column::<String>(db).await?.concat())?)
    }

    /// Runs a `SELECT * FROM sites` as [`Sql::packed`] does. `T` must have a field for each of
    /// `columns`, in order.
    pub async fn packed_sites<T: DeserializeOwned + Into<Site>>(
        self,
        columns: impl IntoIterator<Item = site::Column>,
        db: &impl ConnectionTrait,
    ) -> Result<Vec<Site>> {
        let as_json = |column: site::Column| match (column.as_str(), column.def().get_column_type())
        {
            (name, ColumnType::Boolean) if db.get_database_backend() == DbBackend::Sqlite => {
                format!("json(CASE {name} WHEN 1 THEN 'true' WHEN 0 THEN 'false' END)")
            }
            (name, _) => name.into(),
        };
        let columns = Vec::from_iter(columns.into_iter().map(as_json)).join(",");
        Ok(self.packed::<T>(&columns, db).await?.into_iter().map(T::into).collect())
    }

    pub async fn column<T: TryGetable>(self, db: &impl ConnectionTrait) -> Result<Vec<T>> {
        self.tuples(db).await
    }

    /// Returns the one number that the query gives, or 0 if it gives none.
    pub async fn number(self, db: &impl ConnectionTrait) -> Result<i64> {
        Ok(self.column::<Option<i64>>(db).await?.pop().flatten().unwrap_or(0))
    }
}

/// Returns a `LIKE … ESCAPE '\'` pattern that matches any string containing `text`.
pub(crate) fn containing(text: &str) -> String {
    format!(
        "%{}%",
        protocol::text::printable(text)
            .replace('\\', "\\\\")
            .replace('%', "\\%")
            .replace('_', "\\_")
    )
}

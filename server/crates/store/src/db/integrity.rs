//! Looking for damage in the database.

use sea_orm::{
    DbErr, RuntimeErr,
    sqlx::{self, ConnectOptions, Connection},
};

use super::connect::Store;
use crate::db::error::{Error, Result};

impl Store {
    /// Checks a whole SQLite file, since a damaged index can give wrong answers and no error.
    /// Returns false for PostgreSQL, which has no such check of its own.
    pub async fn verify(&self) -> Result<bool> {
        if !self.is_sqlite() {
            return Ok(false);
        }
        let options = self.reader.inner.get_sqlite_connection_pool().connect_options();
        let check = async {
            // The check opens its own connection, so that nothing is cached and no reader waits for
            // it.
            let mut connection = options.connect().await?;
            let found: String =
                sqlx::query_scalar("PRAGMA integrity_check(1)").fetch_one(&mut connection).await?;
            connection.close().await.map(|()| found)
        };
        match check.await.map_err(|error| DbErr::Query(RuntimeErr::SqlxError(error.into())))? {
            found if found == "ok" => Ok(true),
            found => Err(Error::Damaged(found.lines().last().unwrap_or_default().into())),
        }
    }
}

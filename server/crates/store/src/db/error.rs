//! What can go wrong with the database, in words an operator can act on.

use std::path::PathBuf;

use sea_orm::{
    DbErr, RuntimeErr,
    sqlx::{self, error::DatabaseError, sqlite::SqliteError},
};

use super::location::Location;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}", explain(.0))]
    Database(DbErr),
    #[error(
        "the database is damaged ({0}). Stop Tributary, run `tributary backup FILE`, and restore that \
         with --overwrite, which rebuilds every index. If that fails, restore your last backup"
    )]
    Damaged(String),
    #[error("cannot open the database at {location}: {why}")]
    Open { location: String, why: String, is_damaged: bool },
    #[error(
        "the database was written by a newer Tributary (it has the migration {0}) and was left untouched: upgrade"
    )]
    TooNew(String),
    #[error("{}: {why}", path.display())]
    File { path: PathBuf, why: String },
    #[error("the database already holds data: pass --overwrite to replace it")]
    NotEmpty,
    #[error("a stored value cannot be read or written: {0}")]
    Format(#[from] serde_json::Error),
    #[error("a stored page cannot be read or written: {0}")]
    Page(#[from] std::io::Error),
    #[error("another program is reading the database, so its log could not be emptied: try again")]
    InUse,
}

impl From<DbErr> for Error {
    fn from(error: DbErr) -> Self {
        match db_error(&error)
            .filter(|db_error| db_error.code().is_some_and(|code| means_damage(&code)))
        {
            Some(db_error) => Self::Damaged(db_error.message().into()),
            None => Self::Database(error),
        }
    }
}

/// Returns whether the code is PostgreSQL's `data_corrupted` or `index_corrupted`, or SQLite's
/// `CORRUPT` (with its extended codes) or `NOTADB`.
fn means_damage(code: &str) -> bool {
    matches!(code, "XX001" | "XX002" | "11" | "26" | "267" | "523" | "779")
}

fn cause(error: &DbErr) -> Option<&sqlx::Error> {
    match error {
        DbErr::Conn(RuntimeErr::SqlxError(cause))
        | DbErr::Exec(RuntimeErr::SqlxError(cause))
        | DbErr::Query(RuntimeErr::SqlxError(cause)) => Some(cause),
        _ => None,
    }
}

fn db_error(error: &DbErr) -> Option<&dyn DatabaseError> {
    cause(error)?.as_database_error()
}

impl Error {
    pub(crate) fn on_opening(self, location: &Location) -> Self {
        let is_damaged = self.is_damage();
        Self::Open { location: location.to_string(), why: self.to_string(), is_damaged }
    }

    pub(super) fn on_connecting(error: sqlx::Error, location: &Location) -> Self {
        let code = error.as_database_error().and_then(|error| error.code());
        let is_damaged = code.is_some_and(|code| means_damage(&code));
        let why = match error {
            sqlx::Error::Io(error) => error.to_string(),
            sqlx::Error::Database(ref cause) => {
                let message = cause.message().to_owned();
                let error = DbErr::Conn(RuntimeErr::SqlxError(error.into()));
                temporary_cause(&error).map_or(message, String::from)
            }
            other => other.to_string(),
        };
        Self::Open { location: location.to_string(), why, is_damaged }
    }

    pub fn is_damage(&self) -> bool {
        matches!(self, Self::Damaged(_) | Self::Open { is_damaged: true, .. })
    }

    /// Returns whether the error comes from a temporary condition, such as a full disk or a lock,
    /// and will end when that does. Any other error is a bug.
    pub fn is_temporary(&self) -> bool {
        matches!(self, Self::Database(error) if temporary_cause(error).is_some())
    }
}

fn explain(error: &DbErr) -> String {
    let db_error = db_error(error).map(|db_error| db_error.message().to_owned());
    let failure =
        || format!("the database failed: {}", db_error.unwrap_or_else(|| error.to_string()));
    temporary_cause(error).map_or_else(failure, String::from)
}

/// Describes the temporary condition behind an error, if there is one. It goes by SQLite's result
/// code, whose low byte is its kind, or by PostgreSQL's SQLSTATE.
fn temporary_cause(error: &DbErr) -> Option<&'static str> {
    const SILENT: &str = "the database does not answer";
    let code = match (error, cause(error)) {
        (_, Some(sqlx::Error::Database(db_error)))
            if db_error.try_downcast_ref::<SqliteError>().is_some() =>
        {
            (db_error.code()?.parse::<u32>().ok()? & 0xff).to_string()
        }
        (_, Some(sqlx::Error::Database(db_error))) => db_error.code()?.into_owned(),
        (_, Some(sqlx::Error::Io(_) | sqlx::Error::PoolTimedOut))
        | (DbErr::ConnectionAcquire(_) | DbErr::Conn(RuntimeErr::Internal(_)), _) => {
            return Some(SILENT);
        }
        _ => return None,
    };
    match code.as_str() {
        "13" | "53100" => Some("the database's disk is full"),
        "5" | "55P03" => Some("the database is locked by another program"),
        "8" | "25006" => Some("the database is read-only"),
        "10" | "58030" => Some("the database cannot be written (is its disk full?)"),
        // PostgreSQL is shutting down or starting up, or has ended an idle session or transaction.
        "57P01" | "57P02" | "57P03" | "57P05" | "25P03" => Some(SILENT),
        _ => None,
    }
}

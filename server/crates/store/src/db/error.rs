//! What can go wrong with the database, in words an operator can act on.

use std::path::PathBuf;

use sea_orm::{DbErr, RuntimeErr, sqlx::error::DatabaseError};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}", explain(.0))]
    Database(DbErr),
    #[error(
        "the database is damaged ({0}). Stop Tributary, run `tributary backup FILE`, and restore that \
         into a new database, which rebuilds every index. If that fails, restore your last backup there"
    )]
    Damaged(String),
    #[error("cannot open the database at {location}: {why}")]
    Open { location: String, why: String },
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
}

impl From<DbErr> for Error {
    fn from(error: DbErr) -> Self {
        match refusal(&error)
            .filter(|refusal| refusal.code().is_some_and(|code| means_damage(&code)))
        {
            Some(refusal) => Self::Damaged(refusal.message().into()),
            None => Self::Database(error),
        }
    }
}

/// PostgreSQL's `data_corrupted` and `index_corrupted`, and SQLite's `CORRUPT` with its extensions.
fn means_damage(code: &str) -> bool {
    matches!(code, "XX001" | "XX002" | "11" | "267" | "523" | "779")
}

fn refusal(error: &DbErr) -> Option<&dyn DatabaseError> {
    match error {
        DbErr::Conn(RuntimeErr::SqlxError(cause))
        | DbErr::Exec(RuntimeErr::SqlxError(cause))
        | DbErr::Query(RuntimeErr::SqlxError(cause)) => cause.as_database_error(),
        _ => None,
    }
}

impl Error {
    /// Whether it comes from the database's circumstances, and ends with them. Any other is a bug.
    pub fn is_passing(&self) -> bool {
        matches!(self, Self::Database(error) if circumstance(error).is_some())
    }
}

fn explain(error: &DbErr) -> String {
    let refusal = refusal(error).map(|refusal| refusal.message().to_owned());
    let failure =
        || format!("the database failed: {}", refusal.unwrap_or_else(|| error.to_string()));
    circumstance(error).map_or_else(failure, String::from)
}

fn circumstance(error: &DbErr) -> Option<&'static str> {
    let detail = error.to_string();
    let has = |words: &[&str]| words.iter().any(|word| detail.contains(word));
    if has(&["disk is full", "No space left", "could not extend"]) {
        Some("the database's disk is full")
    } else if has(&["database is locked", "lock timeout"]) {
        Some("the database is locked by another program")
    } else if has(&["read-only transaction", "readonly database"]) {
        Some("the database is read-only")
    } else if has(&["disk I/O error"]) {
        Some("the database cannot be written (is its disk full?)")
    } else if matches!(error, DbErr::ConnectionAcquire(_) | DbErr::Conn(RuntimeErr::Internal(_)))
        || has(&["error communicating", "terminating connection", "the database system is"])
    {
        Some("the database does not answer")
    } else {
        None
    }
}

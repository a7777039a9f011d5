//! What can go wrong with the database, in words an operator can act on.

use std::path::PathBuf;

use sea_orm::DbErr;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}", explain(.0))]
    Database(DbErr),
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
        Self::Database(error)
    }
}

pub(crate) fn explain(error: &DbErr) -> String {
    let detail = error.to_string();
    let has = |words: &[&str]| words.iter().any(|word| detail.contains(word));
    if has(&["disk is full", "No space left", "could not extend"]) {
        "the database's disk is full".into()
    } else if has(&["database is locked", "lock timeout"]) {
        "the database is locked by another program".into()
    } else if has(&["disk I/O error"]) {
        "the database cannot be written (is its disk full?)".into()
    } else if matches!(error, DbErr::ConnectionAcquire(_))
        || has(&["Connection refused", "shutting down", "starting up"])
    {
        "the database does not answer".into()
    } else {
        format!("the database failed: {detail}")
    }
}

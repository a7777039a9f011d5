//! The service's error type, which says why a request cannot be carried out.

use std::fmt::Display;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub kind: ErrorKind,
    /// The explanation that is shown to the client.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    Invalid,
    NeedsOperator,
    /// The site is private or blocked.
    Withheld,
    NotFound,
    Conflict,
    TooLarge,
    TooMany,
    /// A site was fetched, and returned nothing usable.
    Unreadable,
    /// A site has not had its first check.
    NotTried,
    /// The database is unreachable, or the crawl is paused.
    Unavailable,
    Internal,
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl ToString) -> Self {
        Self { kind, message: message.to_string() }
    }

    pub fn invalid(message: impl ToString) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub fn not_found(message: impl ToString) -> Self {
        Self::new(ErrorKind::NotFound, message)
    }

    pub fn too_many(message: impl ToString) -> Self {
        Self::new(ErrorKind::TooMany, message)
    }

    fn internal(error: impl Display) -> Self {
        tracing::error!(%error, "an answer could not be written");
        Self::new(ErrorKind::Internal, "the answer could not be written: see the server's log")
    }
}

impl From<store::Error> for Error {
    fn from(error: store::Error) -> Self {
        if error.is_temporary() {
            tracing::debug!(%error, "a request met database trouble");
            return Self::new(ErrorKind::Unavailable, error);
        }
        tracing::error!(%error, "a request failed");
        Self::new(ErrorKind::Unavailable, "the database failed: see the server's log")
    }
}

impl From<model::query::BadQuery> for Error {
    fn from(error: model::query::BadQuery) -> Self {
        Self::invalid(error)
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::internal(error)
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::internal(error)
    }
}

//! The full-text index: FTS5 on SQLite, a `tsvector` on PostgreSQL. Both get ready-made terms.

pub(crate) mod finding;
pub(crate) mod index;

//! Items, and reading them as a river.

mod concerns;
mod digests;
pub(crate) mod filter;
pub(crate) mod import;
pub(crate) mod items;
pub(crate) mod live;
mod query;
pub(crate) mod row;
pub(crate) mod tallies;

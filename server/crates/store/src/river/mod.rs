//! Items, and reading them as a river.

mod concerns;
pub(crate) mod filter;
pub(crate) mod import;
pub(crate) mod items;
pub(crate) mod live;
pub(crate) mod query;

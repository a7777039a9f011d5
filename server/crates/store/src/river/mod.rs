//! Items, and reading them as a river.

pub(crate) mod import;
pub(crate) mod items;
pub(crate) mod live;
pub(crate) mod query;
pub(crate) mod search;

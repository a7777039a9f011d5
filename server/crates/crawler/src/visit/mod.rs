//! One visit to a site, from its requests to its stored report.

pub(crate) mod aftermath;
pub(crate) mod aliases;
pub(crate) mod commit;
mod content;
pub(crate) mod instance;
pub(crate) mod readings;
pub(crate) mod report;
pub(crate) mod summary;
pub(crate) mod wiki;

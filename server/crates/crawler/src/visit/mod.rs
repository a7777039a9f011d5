//! One visit to a site, from its requests to its stored report.

pub(crate) mod aliases;
pub(crate) mod commit;
mod flag;
pub(crate) mod instance;
pub(crate) mod other_sites;
mod page;
mod pages;
pub(crate) mod report;
pub(crate) mod wiki;

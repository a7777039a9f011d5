//! Whole pages, which exist only on the server. The routes have the same names.

pub mod account;
pub mod assets;
pub mod dashboard;
pub mod document;
pub mod export_links;
pub mod page;
pub mod reading;
pub mod river;
pub mod rosters;
pub mod sites;
pub mod wiki_site;

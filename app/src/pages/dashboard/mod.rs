//! How the crawl is doing.

pub mod incident;
pub mod overview;

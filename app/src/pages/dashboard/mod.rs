//! How the crawl is doing.

pub mod farm;
pub mod incident;
pub mod intervals;
pub mod overview;
pub mod report;

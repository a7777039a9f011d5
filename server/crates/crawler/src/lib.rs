//! The crawler. It leases due sites, fetches them, asks `policy` what the answers mean, and stores
//! the result.

mod jobs;
mod parts;
mod run;
mod scheduler;
mod visit;

pub use parts::Crawler;
pub use scheduler::{Progress, Scheduler};

//! The crawl: take due work, fetch, ask policy, commit.

mod jobs;
mod parts;
mod run;
mod scheduler;
mod visit;

pub use parts::Crawler;
pub use scheduler::{Progress, Scheduler};

//! When a site is checked, and who gets a domain's slots.

mod crawling;
mod interval;
pub mod replay;
mod rhythm;
pub mod slots;

pub use crawling::Crawling;
pub use interval::{Inputs, Interval, LONGEST_WISH, Reason, Schedule};
pub use rhythm::Rhythm;

//! When a site is checked, and who gets a domain's slots (the connections that we may open to it).
//! A site's promise is the longest interval allowed between its checks while it is up.

mod activity;
mod crawling;
mod interval;
pub mod pings;
pub mod replay;
pub mod slots;
pub mod watching;

pub use activity::{Habit, PeerActivity, Weights};
pub use crawling::Crawling;
pub(crate) use interval::FARM_WAITS;
pub use interval::{Inputs, Interval, LONGEST_REQUESTED_DELAY, Reason, Schedule};

//! The reader's pages, which exist only on the server.

mod chart;
mod following;
mod item;
mod river;
mod search;
mod wiki;

pub use following::FollowingPage;
pub use item::ItemPage;
pub use river::{Banner, ReadingRoster, RiverPage};
pub use search::Search;
pub use wiki::Wiki;

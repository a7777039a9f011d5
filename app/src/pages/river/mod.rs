//! The reader's pages, which exist only on the server.

mod chart;
mod following;
mod item;
mod page;
mod search;
mod wiki;

pub use following::FollowingPage;
pub use item::ItemPage;
pub use page::{Banner, ReadingRoster, RiverPage};
pub use search::Search;
pub(crate) use search::search_form;
pub use wiki::Wiki;

//! The reader's pages, which exist only on the server.

mod catch_up;
mod chart;
mod following;
mod item;
mod page;
mod search;
mod which_wiki;
mod wiki;
mod wikis;

pub use catch_up::{CatchUp, CatchUpPage, ChangedPage, ChangedWiki};
pub use following::FollowingPage;
pub use item::ItemPage;
pub use page::{Banner, FetchingRoster, RiverPage, RiverWithControls};
pub use search::Search;
pub(crate) use search::controls;
pub use which_wiki::WhichWiki;
pub use wiki::{Listed, Wiki};
pub use wikis::{WikiCard, Wikis};

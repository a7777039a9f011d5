//! The reader's pages, which exist only on the server.

mod catch_up;
mod chart;
mod explore;
mod following;
mod item;
mod page;
mod search;
mod welcome;
mod which_wiki;
mod wiki;
mod wikis;

pub use catch_up::{CatchUp, CatchUpPage, ChangedPage, ChangedWiki};
pub use explore::{Explore, Pick, Picks};
pub use following::FollowingPage;
pub use item::ItemPage;
pub use page::{Banner, FetchingRoster, RiverPage, RiverWithControls};
pub use search::Search;
pub(crate) use search::{controls, opens_beside};
pub use welcome::{Welcome, manual_page};
pub use which_wiki::WhichWiki;
pub use wiki::{Listed, Wiki};
pub use wikis::{WikiCard, Wikis};

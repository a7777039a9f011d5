//! The interactive parts. Only these reach the WASM.

pub mod browser;
pub mod clock;
pub mod following;
pub mod own_wiki;
pub mod preferences;
pub mod refresher;
pub mod river;
pub mod rosters;
pub mod search_box;
pub mod shortcuts;

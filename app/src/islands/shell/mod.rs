//! The islands that surround every page.

pub mod notices;
pub mod pane;
pub mod rail;
pub mod search_box;
pub mod shortcuts;

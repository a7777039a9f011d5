//! The data that pages and islands are given, and the trait through which an island asks for more.

pub mod details;
pub mod item;
pub mod preferences;
pub mod river;
pub mod rosters;
pub mod search;
pub mod source;
pub mod transfer;
pub mod unread;

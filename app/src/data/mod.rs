//! What pages and islands are given, and how an island asks for more.

pub mod details;
pub mod item;
pub mod river;
pub mod rosters;
pub mod search;
pub mod source;

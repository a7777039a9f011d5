//! Listing, reading and editing rosters.

pub mod adding;
pub mod deleted;
pub mod form;
pub mod heading;
pub mod index;
pub mod members;
pub mod names;
pub mod report;
pub mod sharing;
pub mod unlisted;
pub mod versions;

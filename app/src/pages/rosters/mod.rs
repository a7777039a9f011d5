//! Listing, reading and editing rosters.

pub mod adding;
pub mod form;
pub mod heading;
pub mod index;
pub mod members;

//! Decisions about pages: how copies relate to each other, and which pages best match a search.

pub mod family;
pub mod popularity;
pub mod ranking;

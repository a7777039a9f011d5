//! The rules that every route and every fetch must follow, each defined in one place.

pub mod admission;
pub mod blocking;
pub mod cost;
pub mod keeping;
pub mod politeness;
pub mod readers;
pub mod visibility;

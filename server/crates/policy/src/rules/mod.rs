//! The rules that every route and every fetch must keep, each in its one home.

pub mod admission;
pub mod cost;
pub mod keeping;
pub mod politeness;
pub mod visibility;

//! Decisions about pages: how copies stand to each other, and which answer a search best.

pub mod family;
pub mod ranking;

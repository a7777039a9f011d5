//! Tributary's pages and the view types they show. No database, no network.
//!
//! Pages are rendered on the server. Only islands reach the WASM.

#![recursion_limit = "256"]

pub mod data;
mod islands;
#[cfg(feature = "ssr")]
pub mod pages;
pub mod ui;

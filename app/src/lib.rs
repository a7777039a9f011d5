//! Tributary's pages and the view types they show. No database, no network.
//!
//! Pages are rendered on the server. Only islands reach the WASM.

#![recursion_limit = "256"]

mod document;
mod flag;
mod item;

mod source;
mod time;

pub use document::{ErrorPage, Frame, Head, Section, render};
pub use flag::{Flag, site_river};
pub use item::{Item, Kind};
pub use source::{Source, source};
pub use time::When;

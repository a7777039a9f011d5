//! Tributary's pages and the view types they show. No database, no network.
//!
//! Pages are rendered on the server. Only islands reach the WASM.

#![recursion_limit = "256"]

mod browser;
mod clock;
mod document;
mod flag;
mod following;
mod item;
pub mod operator;
mod preferences;
#[cfg(feature = "ssr")]
pub mod reading;
mod river;
pub mod rosters;
mod shortcuts;
mod source;
mod time;

pub use document::{ErrorPage, Frame, Head, Section, render};
pub use flag::{Flag, site_river};
pub use item::{Item, Kind};
pub use river::{Change, Details, Emptiness, Outlook, Run, Stretch, Twin};
pub use source::{Source, source};
pub use time::When;

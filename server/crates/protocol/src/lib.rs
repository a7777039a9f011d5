//! The formats that Tributary reads and writes. No I/O: bytes in, values out, and back.

mod clock;
mod fault;
pub mod feeds;
pub mod import;
mod json;
pub mod listings;
pub mod nodeinfo;
mod pages;
pub mod roster;
pub mod search;
mod vanity;

pub use clock::Clock;
pub use fault::Fault;
pub use json::Malformed;
pub use pages::{
    changes, derived, diff, drawing, handover,
    html::{Route, SafeHtml},
    journal, lineage, links, markup, opening, page, picture, published, sessions, sitemap, size,
    source, story,
};
pub use vanity::VanityHost;
// Formats are made of these types, so their users need not name both crates.
pub use model::*;

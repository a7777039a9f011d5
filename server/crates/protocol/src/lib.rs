//! The formats that Tributary reads and writes. No I/O: bytes in, values out, and back.

pub mod changes;
mod clock;
mod fault;
pub mod feeds;
mod host;
pub mod import;
pub mod journal;
mod json;
pub mod listings;
pub mod markup;
pub mod nodeinfo;
pub mod page;
pub mod picture;
pub mod roster;
pub mod search;
pub mod sitemap;
mod slug;
pub mod text;
mod time;
mod vanity;
mod vocabulary;

pub use clock::Clock;
pub use fault::Fault;
pub use host::{Host, HostError, HostPattern};
pub use json::Malformed;
pub use markup::SafeHtml;
pub use slug::{PageName, Slug};
pub use time::Timestamp;
pub use vanity::VanityHost;
pub use vocabulary::{
    FoundBy, IncidentKind, ItemKind, Scheme, SiteKind, SiteState, TroubleKind, UnknownWord,
};

//! The formats that Tributary reads and writes. No I/O: bytes in, values out, and back.

mod clock;
mod fault;
pub mod feeds;
mod host;
pub mod import;
mod json;
pub mod listings;
pub mod nodeinfo;
mod pages;
pub mod roster;
pub mod search;
mod slug;
mod span;
pub mod text;
mod time;
mod vanity;
mod vocabulary;

pub use clock::Clock;
pub use fault::Fault;
pub use host::{Host, HostError, HostPattern};
pub use json::Malformed;
pub use pages::{
    changes, derived, diff, html::SafeHtml, journal, lineage, links, markup, opening, page,
    picture, published, sessions, sitemap, size, source, story,
};
pub use slug::{PageName, Slug};
pub use span::{Edge, End, Span, Start};
pub use time::Timestamp;
pub use vanity::VanityHost;
pub use vocabulary::{
    Cadence, Completeness, Concern, Find, FoundBy, IncidentKind, ItemKind, Match, Noise, OwnPage,
    Pace, Relation, Scheme, SiteEventKind, SiteKind, SiteState, TroubleKind, UnknownWord,
};

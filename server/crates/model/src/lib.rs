//! The types that the server and the WASM share. What only the server can afford, such as the list
//! of public suffixes, is left out of the WASM by `cfg`.

mod address;
mod base_path;
pub mod feed_paths;
mod host;
pub mod idn;
pub mod marks;
pub mod query;
pub mod reading;
mod slug;
mod span;
pub mod text;
mod time;
mod vocabulary;
mod zone;

pub use address::is_public_address;
pub use base_path::BasePath;
pub use host::{Host, HostError, HostPattern};
pub use slug::{KEPT_COPY, PageName, RosterName, Slug};
pub use span::{Edge, End, Span, Start};
pub use time::Timestamp;
pub use vocabulary::*;
pub use zone::Zone;

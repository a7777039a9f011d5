//! What a site is called, and how it came to be known.

use protocol::{FoundBy, Host, Scheme, SiteKind, Timestamp};

/// The `found_via` of every site named by a visitor's roster. The roster is not identified, because
/// a site's page must not reveal an unlisted roster's address.
pub const A_VISITORS_ROSTER: &str = "a visitor's roster";

#[derive(Clone, Debug, PartialEq)]
pub struct Identity {
    pub id: i64,
    pub host: Host,
    pub kind: SiteKind,
    pub domain: String,
    pub peer_group: String,
    /// The scheme that last worked.
    pub scheme: Scheme,
    /// Whether the host has been named but not yet seen to be real. A candidate is in no list or
    /// total.
    pub candidate: bool,
    pub found_by: FoundBy,
    pub found_via: Option<String>,
    pub added_at: Timestamp,
}

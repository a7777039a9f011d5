//! What a site is called, and how it came to be known.

use protocol::{FoundBy, Host, Scheme, SiteKind, Timestamp};

/// The `found_via` for whichever visitor's roster named it, since a site's page must not give an unlisted address away.
pub const A_VISITORS_ROSTER: &str = "a visitor's roster";

#[derive(Clone, Debug, PartialEq)]
pub struct Identity {
    pub id: i64,
    pub host: Host,
    pub kind: SiteKind,
    pub domain: String,
    pub peer_group: String,
    /// The one that last worked.
    pub scheme: Scheme,
    /// Named somewhere but not yet seen to be real. It counts in no list and no figure.
    pub candidate: bool,
    pub found_by: FoundBy,
    pub found_via: Option<String>,
    pub added_at: Timestamp,
}

//! A page of a river, and what is said of it.

use serde::{Deserialize, Serialize};

use super::item::Item;

/// One page of a river.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RiverSlice {
    pub items: Vec<Item>,
    /// The `before` of the next page.
    pub next: Option<i64>,
    /// Where the live stream takes over.
    pub seq: i64,
    /// Why the crawler is paused, if it is.
    pub notice: Option<String>,
    /// What to say if there are no items.
    pub emptiness: Emptiness,
    /// Its roster or category is no more, and `emptiness` says why.
    pub is_gone: bool,
}

/// Why a river is empty, and the next step.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Emptiness {
    pub heading: String,
    pub advice: String,
    /// A link's words and address.
    pub step: Option<(String, String)>,
}

/// Which river is shown, and to whom.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outlook {
    /// Its filters, as a query string.
    pub query: String,
    /// Set on a page of the archive, which is not live.
    pub before: Option<i64>,
    /// One wiki alone needs no headings, and is shown even if muted.
    pub is_one_site: bool,
    /// Whoever searches wants every hit in plain view.
    pub is_search: bool,
    pub is_operator: bool,
    /// Whether the reader may make rosters.
    pub keeps_rosters: bool,
    pub now: i64,
}

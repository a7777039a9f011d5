//! One page of a river, and what the view needs to know about it.

use serde::{Deserialize, Serialize};

use super::item::Item;

/// One page of a river.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RiverSlice {
    pub items: Vec<Item>,
    /// The `before` of the next page.
    pub next: Option<i64>,
    /// The sequence number from which the live stream continues.
    pub seq: i64,
    /// Why the crawler is paused, if it is.
    pub notice: Option<String>,
    /// What to say if there are no items.
    pub emptiness: Emptiness,
    /// Whether the river's roster or category no longer exists. `emptiness` then says why.
    pub is_gone: bool,
}

/// Why a river is empty, and what the reader can do next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Emptiness {
    pub heading: String,
    pub advice: String,
    /// The text and address of a link to the next step.
    pub step: Option<(String, String)>,
}

/// Which river is shown, and to whom.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RiverOptions {
    /// The river's filters, as a query string.
    pub query: String,
    /// The position below which an older page starts. Such a page is not live.
    pub before: Option<i64>,
    /// Whether the river has only one wiki, which then needs no headings and is shown even if
    /// muted.
    pub is_one_site: bool,
    /// Whether the river is a search, whose hits are never folded.
    pub is_search: bool,
    /// The time of each of the first items, and that time shifted into the zone that `tz=` names.
    pub local_times: Vec<(i64, i64)>,
    pub is_operator: bool,
    /// Whether the reader may make rosters.
    pub keeps_rosters: bool,
    pub now: i64,
}

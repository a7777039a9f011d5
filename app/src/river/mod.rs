//! The live river: one island that shows a list of items and keeps it current.

mod details;
mod entry;
mod list;
mod live;
mod rows;
mod site_tools;
mod stream;
mod view;

use leptos::{prelude::*, server_fn::codec::GetUrl};
use serde::{Deserialize, Serialize};

pub use details::{Change, Details, Run, Twin};
#[cfg(feature = "ssr")]
pub(crate) use {
    details::{changes_view, twins_view},
    entry::{byline, text},
    site_tools::SiteTools,
    view::River,
};

use crate::Item;

/// One page of a river.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stretch {
    pub items: Vec<Item>,
    /// The `before` of the next page.
    pub next: Option<i64>,
    /// Where the live stream takes over.
    pub seq: i64,
    /// Why the crawler is paused, if it is.
    pub notice: Option<String>,
    /// What to say if there are no items.
    pub emptiness: Emptiness,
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
    pub now: i64,
}

#[server(prefix = "/fn", endpoint = "river", input = GetUrl)]
async fn fetch_stretch(
    #[server(default)] query: String,
    before: Option<i64>,
) -> Result<Stretch, ServerFnError> {
    crate::source()?.stretch(&query, before).await.map_err(ServerFnError::new)
}

#[server(prefix = "/fn", endpoint = "details", input = GetUrl)]
async fn fetch_details(number: i64) -> Result<Option<Details>, ServerFnError> {
    crate::source()?.details(number).await.map_err(ServerFnError::new)
}

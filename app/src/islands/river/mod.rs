//! The live river: one island that shows a list of items and keeps it current.

mod details;
pub mod embed;
mod entry;
mod list;
mod live;
mod older;
mod river_source;
mod row_view;
mod rows;
mod scrolling;
mod stream;
mod view;

use leptos::{prelude::*, server_fn::codec::GetUrl};

#[cfg(feature = "ssr")]
use crate::data::source::source;
use crate::data::{details::Details, river::RiverSlice};

#[cfg(feature = "ssr")]
pub(crate) use details::{changes_view, copies_view};
#[cfg(feature = "ssr")]
pub(crate) use entry::{byline, text};
#[cfg(feature = "ssr")]
pub(crate) use view::River;

#[server(prefix = "/fn", endpoint = "river", input = GetUrl)]
async fn fetch_slice(
    #[server(default)] query: String,
    before: Option<i64>,
) -> Result<RiverSlice, ServerFnError> {
    source()?.slice(&query, before, None).await.map_err(ServerFnError::new)
}

#[server(prefix = "/fn", endpoint = "unread-river")]
async fn fetch_unread(
    #[server(default)] query: String,
    before: Option<i64>,
    #[server(default)] marks: String,
) -> Result<RiverSlice, ServerFnError> {
    source()?.slice(&query, before, Some(&marks)).await.map_err(ServerFnError::new)
}

#[server(prefix = "/fn", endpoint = "details", input = GetUrl)]
async fn fetch_details(number: i64) -> Result<Option<Details>, ServerFnError> {
    source()?.details(number).await.map_err(ServerFnError::new)
}

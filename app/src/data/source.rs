//! How islands reach data: server functions call this trait, and the server implements it.

use std::sync::Arc;

use leptos::prelude::*;

use super::{
    details::Details,
    river::RiverSlice,
    rosters::{Preview, Suggestion},
    search::SearchSuggestion,
    unread::Counts,
};

/// An error is a sentence for the reader.
#[async_trait::async_trait]
pub trait Source: Send + Sync {
    /// A page of the river that this query string names. With a reader's `marks`, of its unread items.
    async fn slice(
        &self,
        query: &str,
        before: Option<i64>,
        marks: Option<&str>,
    ) -> Result<RiverSlice, String>;

    /// `rivers` has a query string on each line.
    async fn counts(&self, rivers: &str, marks: &str, names_wikis: bool) -> Result<Counts, String>;

    async fn unread_positions(&self, query: &str, marks: &str) -> Result<Vec<i64>, String>;

    /// `None` if the item has left the river.
    async fn details(&self, number: i64) -> Result<Option<Details>, String>;

    /// Pages and wikis whose names fit what is being typed.
    async fn search_suggestions(&self, typed: &str) -> Result<Vec<SearchSuggestion>, String>;

    /// What each line of this roster markup comes to.
    async fn preview_roster(&self, text: &str) -> Result<Preview, String>;

    /// Sites and rosters whose names hold what was typed, or else the neighbours of `members`, one a line.
    async fn suggest_members(&self, typed: &str, members: &str) -> Result<Vec<Suggestion>, String>;
}

/// The source that the server handed to this request.
pub fn source() -> Result<Arc<dyn Source>, ServerFnError> {
    use_context().ok_or_else(|| ServerFnError::new("the server handed over no source of data"))
}

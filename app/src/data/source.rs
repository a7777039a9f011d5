//! How islands reach data: server functions call this trait, and the server implements it.

use std::sync::Arc;

use leptos::prelude::*;
use model::marks::Range;

use super::{
    details::Details,
    river::RiverSlice,
    rosters::{Preview, Suggestion},
    search::SearchSuggestion,
    unread::Counts,
};

/// The data that islands can ask for. Each error is a message for the reader.
#[async_trait::async_trait]
pub trait Source: Send + Sync {
    /// Returns a page of the river that this query string names. If `marks` are given, it holds
    /// only unread items.
    async fn slice(
        &self,
        query: &str,
        before: Option<i64>,
        marks: Option<&str>,
    ) -> Result<RiverSlice, String>;

    /// Counts the unread items of several rivers. `rivers` has one query string on each line. Items
    /// above the position `ceiling` are left out.
    async fn counts(
        &self,
        rivers: &str,
        marks: &str,
        ceiling: Option<i64>,
        names_wikis: bool,
    ) -> Result<Counts, String>;

    /// Returns how many items are unread up to `ceiling`, and ranges that hold those and no others.
    async fn unread_ranges(
        &self,
        query: &str,
        marks: &str,
        ceiling: i64,
    ) -> Result<(usize, Vec<Range>), String>;

    /// Returns an item's details, or `None` if the item has left the river.
    async fn details(&self, number: i64) -> Result<Option<Details>, String>;

    /// Returns pages and wikis whose names match what is being typed.
    async fn search_suggestions(
        &self,
        typed: &str,
        within: &str,
    ) -> Result<Vec<SearchSuggestion>, String>;

    /// Returns the editor's rows for this roster markup.
    async fn preview_roster(&self, text: &str) -> Result<Preview, String>;

    /// Suggests sites and rosters whose names contain `typed`. If nothing is typed, it suggests
    /// wikis related to `members`, which has one entry on each line.
    async fn suggest_members(&self, typed: &str, members: &str) -> Result<Vec<Suggestion>, String>;
}

/// Returns the [`Source`] that the server provided for this request.
pub fn source() -> Result<Arc<dyn Source>, ServerFnError> {
    use_context().ok_or_else(|| ServerFnError::new("the server handed over no source of data"))
}

//! Fetching a river's items from the server.

use leptos::prelude::ServerFnError;

use super::{fetch_slice, fetch_unread, list::MOST_PAGED, rows::lines};
use crate::data::river::RiverSlice;

/// If the items make fewer lines than this, as when a burst folds into one, more are fetched.
const FEWEST_LINES: usize = 10;
const MOST_TO_FILL: usize = 250;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct RiverSource {
    /// The river's query string, including the reader's mutes.
    pub query: String,
    /// The read marks, set when only unread items are shown. They are frozen when the view opens,
    /// so that no item disappears as it is read.
    pub marks: Option<String>,
    pub folds: bool,
}

impl RiverSource {
    async fn page(&self, before: Option<i64>) -> Result<RiverSlice, ServerFnError> {
        match self.marks.clone() {
            Some(marks) => fetch_unread(self.query.clone(), before, marks).await,
            None => fetch_slice(self.query.clone(), before).await,
        }
    }

    /// Fetches a screenful of items below `before`, reaching at least the position `down_to`.
    pub async fn draw(
        &self,
        before: Option<i64>,
        down_to: Option<i64>,
    ) -> Result<RiverSlice, ServerFnError> {
        let mut all = self.page(before).await?;
        while let Some(next) = all.next {
            let is_sparse =
                self.folds && lines(&all.items) < FEWEST_LINES && all.items.len() <= MOST_TO_FILL;
            let falls_short =
                down_to.is_some_and(|bottom| next > bottom) && all.items.len() < 2 * MOST_PAGED;
            if !is_sparse && !falls_short {
                break;
            }
            let more = self.page(Some(next)).await?;
            all.items.extend(more.items);
            all.next = more.next;
        }
        Ok(all)
    }
}

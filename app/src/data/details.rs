//! The details shown when an item is expanded: what changed, and the page's copies.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Details {
    pub changes: Vec<Change>,
    /// How many more paragraphs changed than were kept.
    pub more_changes: usize,
    pub family: Family,
}

/// A page and its copies.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Family {
    /// The copies that were not forked from any other known copy.
    pub roots: Vec<PageCopy>,
    /// How many wikis have the page. `left_out` counts those that are missing from the tree.
    pub size: usize,
    pub left_out: usize,
}

/// The change to one paragraph.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Change {
    /// "Added", "Changed", "Moved", "Removed", "Link" or "Picture".
    pub verb: String,
    pub runs: Vec<(Run, String)>,
    /// Whether each run is the address of a picture, and not words.
    pub are_pictures: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Run {
    Kept,
    Inserted,
    Deleted,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PageCopy {
    pub site: String,
    /// The address of this copy's page view.
    pub link: String,
    pub updated_ms: i64,
    /// The wiki that this copy was forked from, if the tree does not already show that.
    pub forked_from: Option<String>,
    /// How this copy relates to the page shown: "this copy", "same", "newer", "older" or
    /// "diverged".
    pub standing: String,
    /// The address of the diff between this copy and the page shown.
    pub comparison: Option<String>,
    pub forks: Vec<PageCopy>,
}

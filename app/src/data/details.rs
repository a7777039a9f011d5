//! What an item opens to.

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
    /// Those that were forked from no other that is known.
    pub roots: Vec<Twin>,
    /// How many wikis have it, and how many of those are not drawn.
    pub size: usize,
    pub left_out: usize,
}

/// What became of one paragraph.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Change {
    /// "Added", "Changed", "Moved" or "Removed".
    pub verb: String,
    pub runs: Vec<(Run, String)>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Run {
    Kept,
    Inserted,
    Deleted,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Twin {
    pub site: String,
    /// Of its home here.
    pub link: String,
    pub updated_ms: i64,
    /// Where the tree does not show it.
    pub forked_from: Option<String>,
    /// "this copy", "same", "newer", "older" or "diverged".
    pub standing: String,
    /// The address of its difference from this copy.
    pub comparison: Option<String>,
    pub forks: Vec<Twin>,
}

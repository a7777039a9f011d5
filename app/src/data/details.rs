//! What an item opens to.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Details {
    pub changes: Vec<Change>,
    /// How many more paragraphs changed than were kept.
    pub more_changes: usize,
    /// Every copy of the page, this one included, newest first.
    pub twins: Vec<Twin>,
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
    pub link: String,
    pub updated_ms: i64,
    pub forked_from: Option<String>,
    /// "newer", "older", "same age" or "this copy". An undated one is just a "copy".
    pub standing: String,
}

//! How much of each river a reader has not read.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    /// A tally for each river, or `None` for one that cannot be read, such as a deleted roster's.
    pub rivers: Vec<Option<Tally>>,
    /// The newest position that was counted.
    pub top: i64,
    pub now: i64,
    /// The floor from which a reader with no usable marks should start, and its time.
    pub start: Option<(i64, i64)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub count: usize,
    /// Whether there are older unread items that were not counted.
    pub is_partial: bool,
    /// The position up to which the reader's marks can be joined, if this is the whole river.
    pub settled: i64,
    pub wiki_count: usize,
    /// Each wiki's unread count, highest first, if the request asked for these.
    pub wikis: Vec<(String, usize)>,
}

//! How much of each river a reader has not read.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    /// `None` for a river that cannot be read, such as a deleted roster's.
    pub rivers: Vec<Option<Tally>>,
    /// The newest place that was counted.
    pub top: i64,
    pub now: i64,
    /// For a reader with no usable marks: the floor to start from, and its time.
    pub start: Option<(i64, i64)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub count: usize,
    /// Whether there are more, which are older.
    pub is_partial: bool,
    pub wiki_count: usize,
    /// If they were asked for. Those with the most come first.
    pub wikis: Vec<(String, usize)>,
}

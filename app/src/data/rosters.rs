//! What the roster editor asks the server for.

use serde::{Deserialize, Serialize};

/// After this many rows, a preview shows only the lines that have a problem.
pub const MOST_ROWS: usize = 500;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Preview {
    /// One for each line that is not blank.
    pub rows: Vec<Row>,
    pub summary: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// Counted from 0.
    pub line: usize,
    pub kind: RowKind,
    pub label: String,
    /// Whose flag to show.
    pub host: Option<String>,
    pub note: String,
    pub problem: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RowKind {
    Category,
    Sites,
    Include,
    Unusable,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suggestion {
    /// The line of markup that it adds.
    pub line: String,
    pub host: Option<String>,
    pub note: String,
}

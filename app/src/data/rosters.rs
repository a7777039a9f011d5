//! What the roster editor shows, and what it asks the server for.

use model::ColumnRole;
use serde::{Deserialize, Serialize};

/// The text that comes before the secret in an edit link.
pub const KEY_FRAGMENT: &str = "#key=";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Preview {
    /// One row for each category and each entry. An entry belongs to the category above it.
    pub rows: Vec<Row>,
    pub summary: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// The row's line in the markup, counted from 0.
    pub line: usize,
    pub kind: RowKind,
    /// A category's name, or an entry's line of markup.
    pub label: String,
    /// The wiki whose flag is shown.
    pub host: Option<String>,
    /// A short note on the row's state. It is empty for a wiki that is up.
    pub note: String,
    pub problem: Option<String>,
    pub is_dead: bool,
    pub changed_ms: Option<i64>,
    /// The wiki's canonical host, if the row names an alias.
    pub new_name: Option<String>,
    /// An id that the editor assigns. It stays the same for as long as the row looks the same.
    #[serde(skip)]
    pub id: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum RowKind {
    #[default]
    Category,
    Sites,
    Include,
    Unusable,
}

/// Strips `ROSTER` or `REFERENCES` from a line, for people who do not know the markup.
pub fn without_keyword(line: &str) -> &str {
    line.strip_prefix("ROSTER ").or(line.strip_prefix("REFERENCES ")).unwrap_or(line)
}

impl Row {
    pub fn category(name: String) -> Self {
        Self { label: name, note: "category".into(), ..Self::default() }
    }

    pub fn is_category(&self) -> bool {
        self.kind == RowKind::Category
    }
}

/// The editor's contents, after the server has merged in what was pasted or uploaded.
#[derive(Debug, Serialize, Deserialize)]
pub struct ParsedRoster {
    pub rows: Vec<Row>,
    pub markup: String,
    /// What was added and left out, in sentences.
    pub report: String,
    /// The value for the form's field of members' names.
    pub names: String,
    pub table: Option<TableChoice>,
}

/// A pasted or uploaded table, which waits for somebody to check what its columns hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TableChoice {
    pub text: String,
    pub headings: Vec<String>,
    pub roles: Vec<ColumnRole>,
    pub first_rows: Vec<Vec<String>>,
    /// What the table would add and skip, in sentences.
    pub outcome: String,
    pub doubt: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suggestion {
    /// The markup that choosing this suggestion adds.
    pub line: String,
    pub host: Option<String>,
    pub note: String,
}

/// What the editor holds when it opens, and what the browser keeps of it until it is saved.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub title: String,
    pub rows: Vec<Row>,
    /// The markup, set while the user edits it directly. The rows may then be out of date.
    pub markup: Option<String>,
    /// The revision at which the edit began. It is empty for a new roster.
    pub revision: String,
    /// The token by which the server recognises a form that is sent twice.
    pub form: String,
    #[serde(default)]
    pub names: String,
    /// The query strings whose wikis have already been added to this draft.
    pub origins: Vec<String>,
}

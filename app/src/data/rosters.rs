//! What the roster editor shows, and what it asks the server for.

use serde::{Deserialize, Serialize};

/// What an edit link has in front of its secret.
pub const KEY_FRAGMENT: &str = "#key=";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Preview {
    /// One for each category and each entry. A row belongs to the category above it.
    pub rows: Vec<Row>,
    pub summary: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// Of the markup, counted from 0.
    pub line: usize,
    pub kind: RowKind,
    /// A category's name, or else its line of markup.
    pub label: String,
    /// Whose flag to show.
    pub host: Option<String>,
    /// Of a wiki that is up, none.
    pub note: String,
    pub problem: Option<String>,
    pub is_dead: bool,
    pub changed_ms: Option<i64>,
    /// The name under which the wiki is read now.
    pub new_name: Option<String>,
    /// Given by the editor, and the same for as long as the row is drawn the same.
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

/// A line as the editor shows it to somebody who knows no markup.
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

/// The editor's form, with what was pasted or uploaded taken in.
#[derive(Debug, Serialize, Deserialize)]
pub struct Reading {
    pub rows: Vec<Row>,
    pub markup: String,
    /// What was added and left out, in sentences.
    pub report: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suggestion {
    /// The markup that it adds.
    pub line: String,
    pub host: Option<String>,
    pub note: String,
}

/// What the editor holds when it opens, and what the browser keeps of it until it is saved.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub title: String,
    pub rows: Vec<Row>,
    /// Set while the markup is the truth, and the rows at most a picture of it.
    pub markup: Option<String>,
    /// At which the edit began. Empty for a new roster.
    pub revision: String,
    /// By which the server tells a form that is sent twice.
    pub form: String,
    /// The query strings whose wikis it was started with.
    pub origins: Vec<String>,
}

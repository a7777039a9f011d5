//! An item of the river, as the API sends it and as pages show it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Created,
    Edited,
    Forked,
}

impl Kind {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Created => "created",
            Self::Edited => "edited",
            Self::Forked => "forked",
        }
    }
}

/// The fields up to `forked_from` are the API's promise. The rest serve the page.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Item {
    /// Its guid in the feeds.
    pub id: String,
    pub site: String,
    pub slug: String,
    pub title: String,
    pub kind: Kind,
    /// RFC 3339.
    pub at: String,
    pub link: String,
    /// The page's opening, sanitized.
    pub html: String,
    pub forked_from: Option<String>,

    /// Names it in `/items/{number}` and `/pictures/{number}`.
    pub number: i64,
    /// Orders the river, and is the `before` of what follows it.
    pub position: i64,
    /// The sequence number of its last announced change, or 0.
    pub seq: i64,
    /// Its own time, or 0 when it is undated.
    pub at_ms: i64,
    /// When it entered the river, which for a late find is after its own time.
    pub positioned_ms: i64,
    /// The page that it was forked from, unless that is on somebody's own machine.
    pub source_link: Option<String>,
    /// The paragraph that changed, sanitized.
    pub excerpt: Option<String>,
    /// The words around a search's hit, sanitized.
    pub snippet: Option<String>,
    /// "+84 −3 words".
    pub size: Option<String>,
    pub has_picture: bool,
    pub has_changes: bool,
    /// How many other wikis have a copy of its page, counted up to 99.
    pub twins: i64,
    /// The same for forks of one text that were left as they came.
    pub untouched: Option<String>,
    /// By which a wiki's client opens the page, if its own title will not do.
    pub lineup_title: Option<String>,
    /// In a river that concerns a wiki: why this does, in a word and in words for its owner.
    pub concern: Option<String>,
    pub concern_words: Option<String>,
}

#[cfg(test)]
impl Item {
    /// An edit whose place and sequence number are its number.
    pub(crate) fn example(number: i64, site: &str) -> Self {
        Self {
            id: format!("guid-{number}"),
            site: site.into(),
            slug: format!("page-{number}"),
            title: format!("Page {number}"),
            kind: Kind::Edited,
            at: String::new(),
            link: String::new(),
            html: String::new(),
            forked_from: None,
            number,
            position: number,
            seq: number,
            at_ms: 1,
            positioned_ms: 1,
            source_link: None,
            excerpt: None,
            snippet: None,
            size: None,
            has_picture: false,
            has_changes: false,
            twins: 0,
            untouched: None,
            lineup_title: None,
            concern: None,
            concern_words: None,
        }
    }
}

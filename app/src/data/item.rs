//! An item of the river, as the API sends it and as pages show it.

use model::ItemKind;
use serde::{Deserialize, Serialize};

/// One item of a river. The fields up to `words_removed` are the stable API, and the rest are for our
/// own pages.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Item {
    /// The item's guid in the feeds.
    pub id: String,
    pub site: String,
    pub slug: String,
    pub title: String,
    pub kind: ItemKind,
    /// The item's time, in RFC 3339.
    pub at: String,
    pub link: String,
    /// The page's opening, sanitized.
    pub html: String,
    pub forked_from: Option<String>,
    /// The size of the change, if it is known.
    pub words_added: Option<i32>,
    pub words_removed: Option<i32>,

    /// The number that names the item in `/items/{number}` and `/pictures/{number}`.
    pub number: i64,
    /// The river's sort key. Passing it as `before` returns the items that follow this one.
    pub position: i64,
    /// The sequence number of the item's last announced change, or 0.
    pub seq: i64,
    /// The item's own time, or 0 when it is undated.
    pub at_ms: i64,
    /// When the item entered the river. For an edit that was found late, this is after `at_ms`.
    pub positioned_ms: i64,
    /// The address of the page that this one was forked from, unless that is on somebody's own
    /// machine.
    pub source_link: Option<String>,
    /// The paragraph that changed, sanitized.
    pub excerpt: Option<String>,
    /// The words around a search's hit, sanitized.
    pub snippet: Option<String>,
    /// The size of the change, such as "+84 −3 words".
    pub size: Option<String>,
    /// Whether its wiki is not answering, so that only our copy of its page can be forked.
    pub is_wiki_down: bool,
    pub has_picture: bool,
    pub has_changes: bool,
    /// How many other wikis have a copy of the item's page, counted up to 99.
    pub twins: i64,
    /// A key shared by unedited forks of the same text, so that the river can merge them.
    pub untouched: Option<String>,
    /// The title by which a wiki's client opens the page, if the page's own title would not find
    /// it.
    pub lineup_title: Option<String>,
    /// Why the item concerns the wiki named by a `concerning=` filter, in one word. `concern_words`
    /// says the same for the wiki's owner to read.
    pub concern: Option<String>,
    pub concern_words: Option<String>,
}

#[cfg(test)]
impl Item {
    /// Returns an edit whose position and sequence number both equal `number`.
    pub(crate) fn example(number: i64, site: &str) -> Self {
        Self {
            id: format!("guid-{number}"),
            site: site.into(),
            slug: format!("page-{number}"),
            title: format!("Page {number}"),
            kind: ItemKind::Edited,
            at: String::new(),
            link: String::new(),
            html: String::new(),
            forked_from: None,
            words_added: None,
            words_removed: None,
            number,
            position: number,
            seq: number,
            at_ms: 1,
            positioned_ms: 1,
            source_link: None,
            excerpt: None,
            snippet: None,
            size: None,
            is_wiki_down: false,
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

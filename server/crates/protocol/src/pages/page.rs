//! A wiki page, `/SLUG.json`: its title, its story and its journal. The JSON needs no depth limit,
//! because nested values are skipped without recursion.

use super::{
    journal::Action,
    markup,
    story::{LONGEST_TITLE, RawPage, StoryItem},
};
use crate::{Host, Malformed, Timestamp, json, text};

/// How much of a page can be found by search, in characters.
pub const LONGEST_TEXT: usize = 50_000;
const MOST_ACTIONS: usize = 100_000;
/// The journal is read only until its actions have written this many story items in total.
const MOST_WRITTEN_ITEMS: usize = 200_000;
/// How much of a story is drawn and searched for links, in bytes of text.
const LONGEST_DRAWN: usize = 400_000;

#[derive(Clone, Debug, Default)]
pub struct Page {
    pub title: Option<String>,
    pub story: Vec<StoryItem>,
    pub journal: Vec<Action>,
}

impl Page {
    pub fn parse(body: &[u8]) -> Result<Self, Malformed> {
        let json = json::body_text(body)?;
        let raw: RawPage = json::document(&json, "a wiki page")?;
        if raw.title.raw().is_empty() && raw.story.raw().is_empty() {
            return Err(Malformed::Shape("a wiki page"));
        }
        let mut written = 0;
        let action = |element| {
            let action = (written < MOST_WRITTEN_ITEMS).then(|| Action::read(element))??;
            written += action.edit.items().len();
            Some(action)
        };
        Ok(Self {
            title: raw.title.line(LONGEST_TITLE),
            story: StoryItem::read_all(raw.story),
            journal: raw.journal.elements(MOST_ACTIONS, action),
        })
    }

    /// Whether this is the stand-in that a login-only wiki serves for every page.
    pub fn wants_login(&self) -> bool {
        self.title.as_deref() == Some("Login Required") && self.journal.is_empty()
    }

    /// The first story item that has something to show.
    pub fn first_content(&self) -> Option<&StoryItem> {
        self.story.iter().find(|item| item.has_content())
    }

    /// The story without markup, for search.
    pub fn plain_text(&self) -> String {
        let mut plain = String::new();
        for item in self.story.iter().filter(|item| item.has_content()) {
            // No character is longer than four bytes.
            if plain.len() > 4 * LONGEST_TEXT {
                break;
            }
            plain.push_str(&markup::plain_text(item));
            plain.push('\n');
        }
        text::shorten(plain.trim(), LONGEST_TEXT)
    }

    /// The sites of the page's `reference` items, in order.
    pub fn referenced_sites(&self) -> impl Iterator<Item = &Host> {
        self.story
            .iter()
            .filter(|item| item.kind == "reference")
            .filter_map(|item| item.site.as_ref())
    }

    pub fn rosters(&self) -> impl Iterator<Item = &str> {
        self.story.iter().filter(|item| item.kind == "roster").map(|item| item.text.as_str())
    }

    /// The site that this copy of the page last came from.
    pub fn origin(&self, site: &Host) -> Option<&Host> {
        let sources = self.journal.iter().filter_map(|action| action.forked_from.as_ref());
        sources.rev().find(|source| *source != site)
    }

    /// Returns the date of the last action that has one.
    pub fn last_date(&self) -> Option<Timestamp> {
        self.journal.iter().rev().find_map(|action| action.date)
    }

    /// Whether a reader would see no difference.
    pub fn looks_same_as(&self, other: &Self) -> bool {
        self.title == other.title && self.shown().eq(other.shown())
    }

    /// Returns a hash that is equal for pages whose stories read the same. The hash is stored, so
    /// it must not change.
    pub fn fingerprint(&self) -> i64 {
        text::fingerprint(self.shown().flatten())
    }

    pub(super) fn shown(&self) -> impl Iterator<Item = [&str; 6]> {
        self.story.iter().filter(|item| item.kind != "factory").map(StoryItem::shown)
    }
}

/// Returns as much of the start of a story as is rendered. Each item counts as 100 bytes more than
/// its text.
pub fn drawn(story: &[StoryItem]) -> &[StoryItem] {
    let mut length = 0;
    let fits = |item: &&StoryItem| {
        length += 100 + item.text.len();
        length <= LONGEST_DRAWN
    };
    &story[..story.iter().take_while(fits).count()]
}

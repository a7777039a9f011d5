//! A wiki page, `/SLUG.json`: its title, its story and its journal.

use serde::{Deserialize, Serialize};

use super::{
    journal::Action,
    markup,
    story::{LONGEST_TITLE, RawPage, StoryItem},
};
use crate::{Host, Malformed, json, text};

/// How much of a page can be found by search, in characters.
pub const LONGEST_TEXT: usize = 50_000;
const MOST_ACTIONS: usize = 100_000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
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
        Ok(Self {
            title: raw.title.line(LONGEST_TITLE),
            story: StoryItem::read_all(raw.story),
            journal: raw.journal.elements(MOST_ACTIONS, Action::read),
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

    /// Changes when anything that a reader could see does.
    pub fn fingerprint(&self) -> i64 {
        let last_date = self.journal.iter().rev().find_map(|action| action.date);
        let head = format!(
            "{} {}",
            last_date.unwrap_or_default().0,
            self.title.as_deref().unwrap_or_default()
        );
        let story = self.story.iter().flat_map(|item| [item.kind.as_str(), &item.text]);
        text::fingerprint([head.as_str()].into_iter().chain(story))
    }
}

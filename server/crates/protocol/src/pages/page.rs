//! A wiki page, `/SLUG.json`: its title, its story and its journal.

use serde::{Deserialize, Serialize};

use super::{journal::Action, markup};
use crate::{
    Host, Malformed,
    json::{self, Field},
    text,
};

pub const LONGEST_TITLE: usize = 300;
/// How much of a page can be found by search, in characters.
pub const LONGEST_TEXT: usize = 50_000;
pub(super) const MOST_STORY_ITEMS: usize = 10_000;
const MOST_ACTIONS: usize = 100_000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Page {
    pub title: Option<String>,
    pub story: Vec<StoryItem>,
    pub journal: Vec<Action>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StoryItem {
    pub id: String,
    /// The item's `type`: `paragraph`, `markdown`, and scores of others.
    pub kind: String,
    pub text: String,
    /// The site, slug and title of the page that a `reference` points to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub site: Option<Host>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slug: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// Stands for an image's picture, which is not kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(crate) struct RawPage<'a> {
    title: Field<'a>,
    pub story: Field<'a>,
    pub journal: Field<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(crate) struct RawItem<'a> {
    pub id: Field<'a>,
    pub r#type: Field<'a>,
    text: Field<'a>,
    caption: Field<'a>,
    site: Field<'a>,
    slug: Field<'a>,
    title: Field<'a>,
    pub url: Field<'a>,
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

impl StoryItem {
    pub fn paragraph(text: &str) -> Self {
        Self { kind: "paragraph".into(), text: text.into(), ..Self::default() }
    }

    pub(crate) fn read_all(story: Field<'_>) -> Vec<Self> {
        story.elements(MOST_STORY_ITEMS, Self::read)
    }

    pub(crate) fn read(element: Field<'_>) -> Option<Self> {
        let raw: RawItem = element.object()?;
        let text =
            raw.text.text().filter(|text| !text.trim().is_empty()).or_else(|| raw.caption.text());
        Some(Self {
            id: raw.id.line(64).unwrap_or_default(),
            kind: raw.r#type.line(40).unwrap_or_else(|| "paragraph".into()),
            text: text::shorten(&text.unwrap_or_default(), crate::roster::LONGEST_TEXT),
            site: raw.site.text().and_then(|site| site.parse().ok()),
            slug: raw.slug.line(LONGEST_TITLE),
            title: raw.title.line(LONGEST_TITLE),
            picture: raw.url.text().map(|url| format!("{:x}", text::fingerprint([url.as_str()]))),
        })
    }

    pub fn is_picture(&self) -> bool {
        self.kind == "image"
    }

    /// Whether it is drawn by code that only the wiki runs.
    pub(crate) fn is_a_plugin(&self) -> bool {
        !matches!(
            self.kind.as_str(),
            "paragraph" | "markdown" | "html" | "code" | "reference" | "factory" | "pagefold"
        )
    }

    /// Whether a reader would see no difference.
    pub fn reads_as(&self, other: &Self) -> bool {
        self.shown() == other.shown()
    }

    pub(crate) fn shown(&self) -> [&str; 6] {
        let [title, slug, picture] = [&self.title, &self.slug, &self.picture]
            .map(|part| part.as_deref().unwrap_or_default());
        [
            &self.kind,
            self.text.trim(),
            self.site.as_ref().map_or("", Host::as_str),
            title,
            slug,
            picture,
        ]
    }

    pub fn has_content(&self) -> bool {
        match self.kind.as_str() {
            "factory" | "pagefold" => false,
            "image" => true,
            "reference" => self.site.is_some() || !self.text.trim().is_empty(),
            "html" => !markup::plain_text(self).is_empty(),
            _ => !self.text.trim().is_empty(),
        }
    }
}

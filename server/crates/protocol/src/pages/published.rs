//! Pages that Tributary hands to a wiki's client.
//!
//! The client makes links of brackets without escaping their addresses, and puts the title of a page
//! that is being opened into its HTML as it is. So a wiki's text loses both kinds of bracket here.

use serde::Serialize;
use serde_json::{Value, json};

use super::story::StoryItem;
use crate::{OwnPage, PageName, Slug, Timestamp, text};

const LONGEST_REFERENCE: usize = 160;

#[derive(Clone, Debug)]
pub struct Published {
    pub slug: Slug,
    pub title: String,
    pub story: Vec<StoryItem>,
    /// The time of the last change to the data that this page is made from.
    pub date: Timestamp,
}

/// Returns the slug of the page that shows this roster's river, or `None` if one of Tributary's own
/// pages has that slug.
pub fn river_slug(roster: &str) -> Option<Slug> {
    Slug::parse(&format!("{roster}-river")).filter(|slug| river_of(slug).is_some())
}

/// Returns the slug of the roster whose river the page `slug` would show. That roster may not
/// exist.
pub fn river_of(slug: &Slug) -> Option<Slug> {
    let stem = slug.as_str().strip_suffix("-river").and_then(Slug::parse);
    stem.filter(|_| slug.as_str().parse::<OwnPage>().is_err())
}

/// Returns the rosters that the page `slug` could be made from. The first that exists is used.
pub fn rosters_behind(slug: &Slug) -> impl Iterator<Item = Slug> + use<> {
    [slug.clone()].into_iter().chain(river_of(slug))
}

/// Replaces brackets, so that a client cannot read the text as HTML or links. The text's slug does
/// not change.
pub fn inert(text: &str) -> String {
    let plain = |c| match c {
        '<' => '‹',
        '>' => '›',
        '[' => '(',
        ']' => ')',
        other => other,
    };
    text::printable(text).chars().map(plain).collect()
}

/// Returns a title that leads to `slug`. A client finds a page by its title's slug, so if `title`
/// has a different slug, the words of `slug` are used instead.
pub fn title_leading_to(slug: &Slug, title: &str) -> String {
    if Slug::from_title(title).as_ref() == Some(slug) {
        return inert(title);
    }
    let capitalised = |word: &str| {
        let (first, rest) = word.split_at(word.len().min(1));
        first.to_ascii_uppercase() + rest
    };
    let words = Vec::from_iter(slug.as_str().split('-').map(capitalised)).join(" ");
    // A link's title is read without the spaces at its ends.
    if words.trim() == words { words } else { slug.to_string() }
}

impl Published {
    pub fn new(slug: Slug, title: &str, date: Timestamp) -> Self {
        Self { slug, title: inert(title), story: Vec::new(), date }
    }

    /// Appends a story item. The item keeps its id for as long as it has the same `role` on the
    /// page.
    pub fn with(mut self, role: &str, kind: &str, text: impl Into<String>) -> Self {
        let id = format!("{:016x}", text::fingerprint([self.slug.as_str(), role]));
        self.story.push(StoryItem {
            id,
            kind: kind.into(),
            text: text.into(),
            ..StoryItem::default()
        });
        self
    }

    /// Appends a reference to `page`. `title` and `words` come from that wiki, so they are made
    /// inert.
    pub fn with_reference(self, page: &PageName, title: &str, words: &str) -> Self {
        let leading = title_leading_to(&page.slug, title);
        let words =
            if leading == inert(title) { words.into() } else { format!("{title}: {words}") };
        let words = inert(&text::shorten(&words, LONGEST_REFERENCE));
        let mut whole = self.with(&page.to_string(), "reference", words);
        if let Some(item) = whole.story.last_mut() {
            (item.site, item.slug, item.title) =
                (Some(page.host.clone()), Some(page.slug.to_string()), Some(leading));
        }
        whole
    }

    /// Returns the page's JSON. Its journal is one `create` action that holds the whole story.
    pub fn json(&self) -> serde_json::Result<Vec<u8>> {
        let title = &self.title;
        let story = Vec::from_iter(self.story.iter().map(item));
        let create = json!({ "type": "create", "item": { "title": title, "story": story }, "date": self.date });
        serde_json::to_vec(&json!({ "title": title, "story": story, "journal": [create] }))
    }
}

fn item(StoryItem { id, kind, text, site, slug, title, .. }: &StoryItem) -> Value {
    let mut item =
        json!({ "type": kind, "id": id, "site": site, "slug": slug, "title": title, "text": text });
    if let Value::Object(fields) = &mut item {
        fields.retain(|_, value| !value.is_null());
    }
    item
}

/// Writes the sitemap of these pages. Each entry has `tributary: true`, so another Tributary leaves
/// it out of its river.
pub fn sitemap(pages: &[Published]) -> serde_json::Result<Vec<u8>> {
    #[derive(Serialize)]
    struct Entry<'a> {
        slug: &'a Slug,
        title: &'a str,
        date: Timestamp,
        synopsis: &'a str,
        tributary: bool,
    }
    let entries = pages.iter().map(|Published { slug, title, story, date }| Entry {
        slug,
        title,
        date: *date,
        synopsis: story.first().map_or("", |item| &item.text),
        tributary: true,
    });
    serde_json::to_vec(&Vec::from_iter(entries))
}

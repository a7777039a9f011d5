//! The items of a page's story.

use serde::{Deserialize, Serialize};

use super::picture;
use crate::{Host, json::Field, text};

pub const LONGEST_TITLE: usize = 300;
pub(super) const MOST_STORY_ITEMS: usize = 10_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StoryItem {
    pub id: String,
    /// The id of the item that this one was copied from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alias: Option<String>,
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
    /// A hash of an image's address, which shows when the picture has changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<String>,
    /// The address of an image, or of a diagram's stored drawing. It is not stored with the item.
    #[serde(skip)]
    pub address: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(crate) struct RawPage<'a> {
    pub title: Field<'a>,
    pub story: Field<'a>,
    pub journal: Field<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(crate) struct RawItem<'a> {
    pub id: Field<'a>,
    pub r#type: Field<'a>,
    alias: Field<'a>,
    text: Field<'a>,
    caption: Field<'a>,
    site: Field<'a>,
    slug: Field<'a>,
    title: Field<'a>,
    url: Field<'a>,
    svg: Field<'a>,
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
        let url = raw.url.text();
        let picture = url.as_deref().map(picture::fingerprint);
        let kind = raw.r#type.line(40).unwrap_or_else(|| "paragraph".into());
        let address = match kind.as_str() {
            "image" => url.filter(|url| !url.is_empty()),
            "graphviz" => raw.svg.text().and_then(|svg| picture::address_of_drawing(&svg)),
            _ => None,
        };
        Some(Self {
            id: raw.id.line(64).unwrap_or_default(),
            alias: raw.alias.line(64),
            kind,
            text: text::shorten(&text.unwrap_or_default(), crate::roster::LONGEST_TEXT),
            site: raw.site.text().and_then(|site| site.parse().ok()),
            slug: raw.slug.line(LONGEST_TITLE),
            title: raw.title.line(LONGEST_TITLE),
            picture,
            address,
        })
    }

    pub fn is_picture(&self) -> bool {
        self.kind == "image"
    }

    /// Whether this item points to another page. Early wikis called that a `federatedWiki`.
    pub(crate) fn is_reference(&self) -> bool {
        matches!(self.kind.as_str(), "reference" | "federatedWiki")
    }

    /// Whether this item is drawn by code that only the wiki runs.
    pub(crate) fn is_a_plugin(&self) -> bool {
        !matches!(
            self.kind.as_str(),
            "paragraph" | "markdown" | "html" | "code" | "reference" | "factory" | "pagefold"
        )
    }

    /// Whether a reader would see no difference.
    pub fn looks_same_as(&self, other: &Self) -> bool {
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
}

//! Pictures that are safe to serve from our own origin.

use std::collections::HashSet;

use base64::Engine;
use serde::Deserialize;

use super::story::{RawItem, RawPage};
use crate::{
    Host,
    json::{self, Field},
};

/// The media type of a raster picture, judged by its bytes. SVG is left out: it can hold scripts.
pub fn media_type(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some("image/png"),
        [0xff, 0xd8, 0xff, ..] => Some("image/jpeg"),
        [b'G', b'I', b'F', b'8', ..] => Some("image/gif"),
        [0, 0, 1, 0, ..] => Some("image/x-icon"),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some("image/webp"),
        _ => None,
    }
}

#[derive(Debug, PartialEq)]
pub enum Source {
    Inline(Vec<u8>),
    /// The hash of an inline picture that the archive took out of the page.
    Archived(String),
    /// The picture's URL, which may be relative to the wiki.
    Address(String),
}

/// The picture of the image item with this id, in a page's JSON.
pub fn find(page: &[u8], id: &str) -> Option<Source> {
    let json = json::body_text(page).ok()?;
    let story = json::document::<RawPage>(&json, "a wiki page").ok()?.story;
    let url = story
        .elements(1, |element| {
            let item: RawItem = element.object()?;
            (item.id.line(64).unwrap_or_default() == id && item.r#type.text()? == "image")
                .then(|| item.url.text())?
        })
        .pop()?;
    match url.strip_prefix("data:") {
        Some(inline) => {
            let encoded = inline.split_once(";base64,")?.1.replace(char::is_whitespace, "");
            if let Some((hash, ..)) = super::source::leading_name(&encoded) {
                return Some(Source::Archived(hash.into()));
            }
            base64::engine::general_purpose::STANDARD.decode(encoded).ok().map(Source::Inline)
        }
        None => Some(Source::Address(url)),
    }
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Credit<'a> {
    site: Field<'a>,
    attribution: Field<'a>,
}

/// Returns the other wikis that the journal names, the latest first. A fork does not copy a page's
/// assets, so they are looked for on these wikis too.
pub fn other_holders(page: &[u8]) -> Vec<Host> {
    const MOST: usize = 4;
    let Ok(json) = json::body_text(page) else { return Vec::new() };
    let journal = json::document::<RawPage>(&json, "a wiki page").unwrap_or_default().journal;
    let credited = journal.elements(10_000, |action| {
        let action: Credit = action.object()?;
        let site =
            action.site.text().or_else(|| action.attribution.object::<Credit>()?.site.text())?;
        site.parse().ok().filter(Host::is_on_the_web)
    });
    let mut seen = HashSet::new();
    credited.into_iter().rev().filter(|host| seen.insert(host.clone())).take(MOST).collect()
}

//! One wiki's pages, and the sitemap that the real server would make of them.

use std::collections::BTreeMap;

use bytes::Bytes;
use protocol::{Slug, Timestamp};
use serde_json::{Value, json};

use super::page::Page;

const SYNOPSIS_UTF16_UNITS: usize = 560;

#[derive(Default)]
pub(crate) struct Wiki {
    pages: BTreeMap<String, Listed>,
    /// The cached sitemap, which is made when it is first asked for after a change.
    sitemap: Option<Sitemap>,
    revision: u64,
    pub favicon: Option<Bytes>,
    /// When the sandbox last wrote a page here, by the page's own date.
    pub edited_at: Timestamp,
}

struct Listed {
    /// The page's sitemap entry, as JSON.
    entry: String,
    /// The page's JSON, or `None` for a page that is listed but missing.
    body: Option<Bytes>,
}

#[derive(Clone)]
pub(crate) struct Sitemap {
    pub body: Bytes,
    pub etag: String,
    pub last_modified: String,
}

impl Wiki {
    pub fn page_count(&self) -> usize {
        self.pages.len()
    }

    pub fn slugs(&self) -> impl Iterator<Item = &str> {
        self.pages.keys().map(String::as_str)
    }

    pub fn body(&self, slug: &str) -> Option<Bytes> {
        self.pages.get(slug)?.body.clone()
    }

    pub fn page(&self, slug: &str) -> Option<Page> {
        Page::parse(&self.body(slug)?)
    }

    pub fn save(&mut self, page: Page) {
        self.edited_at = self.edited_at.max(page.last_date());
        let slug = slug_of(&page.title);
        let page = page.into_json();
        self.list(
            &slug,
            &entry(&slug, &page),
            Some(Bytes::copy_from_slice(page.to_string().as_bytes())),
        );
    }

    /// Stores a page byte for byte, however odd it is.
    pub fn put(&mut self, slug: &str, body: Bytes) {
        let page = serde_json::from_slice(&body).unwrap_or_else(|_| salvage(slug, &body));
        self.list(slug, &entry(slug, &page), Some(body));
    }

    /// Lists a page that answers 404, unless there is a page of that name.
    pub fn list_missing(&mut self, slug: &str, entry: &Value) {
        if !self.pages.contains_key(slug) {
            self.list(slug, entry, None);
        }
    }

    fn list(&mut self, slug: &str, entry: &Value, body: Option<Bytes>) {
        self.pages.insert(slug.to_owned(), Listed { entry: entry.to_string(), body });
        self.touch();
    }

    pub fn delete(&mut self, slug: &str) {
        self.pages.remove(slug);
        self.touch();
    }

    /// Gives the sitemap new validators.
    pub fn touch(&mut self) {
        self.revision += 1;
        self.sitemap = None;
    }

    pub fn sitemap(&mut self) -> Sitemap {
        let make = || {
            let entries: Vec<_> = self.pages.values().map(|page| page.entry.as_str()).collect();
            let body = format!("[{}]", entries.join(","));
            let etag = format!("W/\"{:x}-{:x}\"", body.len(), self.revision);
            Sitemap { body: body.into(), etag, last_modified: Timestamp::now().rfc822() }
        };
        self.sitemap.get_or_insert_with(make).clone()
    }
}

pub(crate) fn slug_of(title: &str) -> String {
    Slug::from_title(title).map_or_else(|| "-".to_owned(), |slug| slug.to_string())
}

fn entry(slug: &str, page: &Value) -> Value {
    let mut entry = json!({"slug": slug, "title": page["title"], "synopsis": synopsis(page)});
    let mut journal = page["journal"].as_array().into_iter().flatten();
    if let Some(edit) =
        journal.rfind(|action| action["type"] != "fork" && !action["date"].is_null())
    {
        entry["date"] = edit["date"].clone();
    }
    entry
}

/// Returns the first line of the first paragraph among the first two items, or failing that of any
/// text among them.
fn synopsis(page: &Value) -> String {
    let Some(story) = page["story"].as_array() else {
        return "A page with no story.".to_owned();
    };
    let opening = || story.iter().take(2);
    let mut items = opening().filter(|item| item["type"] == "paragraph").chain(opening());
    let Some(text) = items.find_map(|item| item["text"].as_str().filter(|text| !text.is_empty()))
    else {
        return format!("A page with {} items.", story.len());
    };
    let line = text.trim().lines().next().unwrap_or_default();
    String::from_utf16_lossy(&line.encode_utf16().take(SYNOPSIS_UTF16_UNITS).collect::<Vec<_>>())
}

/// Parses JSON that JavaScript accepts but `serde_json` refuses, such as a lone surrogate.
fn salvage(slug: &str, body: &[u8]) -> Value {
    let defused = String::from_utf8_lossy(body).replace("\\ud", "\\uf").replace("\\uD", "\\uf");
    serde_json::from_str(&defused).unwrap_or_else(|_| json!({"title": slug}))
}

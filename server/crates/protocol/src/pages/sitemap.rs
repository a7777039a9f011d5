//! A wiki's list of its pages, `/system/sitemap.json`.

use std::collections::HashSet;

use serde::Deserialize;

use super::story::LONGEST_TITLE;
use crate::{
    Malformed, Slug, Timestamp,
    json::{self, Field},
    text,
};

/// The most pages that a sitemap may list. The largest public wiki has about 19,000.
pub const MOST_PAGES: usize = 100_000;

/// An owner opts out by making a page with this slug, because a wiki on a farm cannot serve its own
/// `robots.txt`.
const OPT_OUT_SLUG: &str = "not-in-tributary";

#[derive(Debug, PartialEq)]
pub enum Sitemap {
    LoginRequired,
    OptedOut,
    /// The sitemap of another Tributary, whose pages change with every edit anywhere.
    Aggregator,
    Pages {
        entries: Vec<Entry>,
        /// How many entries had no usable slug.
        unusable: usize,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub slug: Slug,
    pub title: String,
    pub date: Option<Timestamp>,
    /// The date exactly as the sitemap gave it, which goes into the item's id.
    pub date_text: Option<String>,
    pub synopsis: String,
    /// A hash that changes when the entry does. It covers more than the date, which may be missing.
    pub fingerprint: i64,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct RawEntry<'a> {
    slug: Field<'a>,
    title: Field<'a>,
    date: Field<'a>,
    synopsis: Field<'a>,
    tributary: Field<'a>,
}

impl Sitemap {
    pub fn parse(body: &[u8]) -> Result<Self, Malformed> {
        let mut entries = Vec::new();
        let mut slugs = HashSet::new();
        let mut unusable = 0;
        let mut wants_login = false;
        let mut is_aggregator = false;
        let mut has_opted_out = false;
        json::for_each(&json::body_text(body)?, "a sitemap", |element| {
            wants_login |= element.raw() == "\"Login Required\"";
            let raw: Option<RawEntry> = element.object();
            is_aggregator |= raw.as_ref().is_some_and(|raw| raw.tributary.raw() == "true");
            match raw.and_then(Entry::read) {
                Some(entry) if entry.slug.as_str().eq_ignore_ascii_case(OPT_OUT_SLUG) => {
                    has_opted_out = true
                }
                Some(entry) if entries.len() <= MOST_PAGES && slugs.insert(entry.slug.clone()) => {
                    entries.push(entry)
                }
                Some(_) => {}
                None => unusable += 1,
            }
        })?;
        match entries.len() {
            _ if is_aggregator => Ok(Self::Aggregator),
            _ if has_opted_out => Ok(Self::OptedOut),
            0 if wants_login => Ok(Self::LoginRequired),
            0 if unusable > 0 => Err(Malformed::Shape("a sitemap")),
            count if count > MOST_PAGES => Err(Malformed::TooLong(MOST_PAGES)),
            _ => Ok(Self::Pages { entries, unusable }),
        }
    }
}

/// Returns a hash that is equal for two sitemaps with the same entries, in any order.
pub fn fingerprint(entries: &[Entry]) -> i64 {
    let of_entry =
        |entry: &Entry| text::fingerprint([entry.slug.as_str(), &entry.fingerprint.to_string()]);
    entries.iter().map(of_entry).fold(0, i64::wrapping_add)
}

impl Entry {
    fn read(raw: RawEntry<'_>) -> Option<Self> {
        let slug = Slug::parse(&raw.slug.text()?)?;
        let title = raw.title.line(LONGEST_TITLE).unwrap_or_else(|| slug.to_string());
        let date_text = raw.date.line(64);
        let synopsis = text::shorten(&raw.synopsis.text().unwrap_or_default(), 600);
        let fingerprint =
            text::fingerprint([&title, date_text.as_deref().unwrap_or_default(), &synopsis]);
        Some(Self { slug, title, date: raw.date.date(), date_text, synopsis, fingerprint })
    }
}

//! Prepares a stored page's JSON for a wiki's client, which imports pages from `{SLUG: page}`.

use std::collections::BTreeMap;

use serde_json::{
    json,
    value::{RawValue, to_raw_value},
};

use super::{
    picture,
    published::{inert, title_leading_to},
    story::RawPage,
};
use crate::{PageName, Slug, Timestamp, json};

/// A wiki's server takes a page of 5 MB at most, and a fork grows as it is sent.
pub const MOST_INLINED: usize = 2_000_000;

/// Sets some fields of a page. Its other fields stay as they were written.
fn with_fields<const N: usize>(page: String, fields: [(&str, String); N]) -> String {
    let amend = || -> serde_json::Result<String> {
        let mut all: BTreeMap<String, &RawValue> = serde_json::from_str(&page)?;
        for (name, value) in &fields {
            all.insert((*name).into(), serde_json::from_str(value)?);
        }
        serde_json::to_string(&all)
    };
    amend().unwrap_or_else(|_| page.clone())
}

pub fn marked_partial(page: String) -> String {
    with_fields(page, [("partial", "true".into())])
}

fn raw(page: &str) -> RawPage<'_> {
    json::document(page, "a wiki page").unwrap_or_default()
}

/// Returns the journal's actions without its brackets.
fn actions<'a>(page: &RawPage<'a>) -> &'a str {
    let list = page.journal.raw().strip_prefix('[').and_then(|list| list.strip_suffix(']'));
    list.unwrap_or_default().trim()
}

/// Mends a page with no title or an empty journal, since one such page stops the client's import.
pub fn importable(page: String, slug: &Slug) -> String {
    let raw = raw(&page);
    let title = raw.title.raw().starts_with('"').then(|| raw.title.raw());
    let is_journal_empty = raw.journal.raw().starts_with('[') && actions(&raw).is_empty();
    if title.is_some() && !is_journal_empty {
        return page;
    }
    let title = title.map_or_else(|| json!(title_leading_to(slug, "")).to_string(), String::from);
    let journal = if actions(&raw).is_empty() { "null" } else { raw.journal.raw() }.to_owned();
    with_fields(page, [("title", title), ("journal", journal)])
}

/// Returns a page that offers `page` for forking, with a fork action that credits its wiki. The
/// `assets`, by their addresses, are put into the story, since that wiki cannot serve them.
pub fn offering(
    page: String,
    name: &PageName,
    title: &str,
    assets: &[(String, Vec<u8>)],
    fetched_at: Timestamp,
) -> serde_json::Result<Vec<u8>> {
    let raw = raw(&page);
    let mut story =
        Some(raw.story.raw()).filter(|it| it.starts_with('[')).unwrap_or("[]").to_owned();
    for (address, bytes) in assets {
        let Some(inline) = picture::inline_address(bytes) else { continue };
        let written = json!(address).to_string();
        let written = written.trim_matches('"');
        for (before, after) in [("\"", "\""), ("src=\\\"", "\\\""), ("src='", "'"), ("](", ")")] {
            let old = [before, written, after].concat();
            if story.len() + story.matches(&old).count() * inline.len() <= MOST_INLINED {
                story = story.replace(&old, &[before, &inline, after].concat());
            }
        }
    }
    let fork = json!({"type": "fork", "site": name.host, "date": fetched_at}).to_string();
    let journal = Vec::from_iter([actions(&raw), &fork].into_iter().filter(|it| !it.is_empty()));
    let journal = format!("[{}]", journal.join(","));
    let title = title_leading_to(&name.slug, title);
    let fields = [("title", json!(title).to_string()), ("story", story), ("journal", journal)];
    let page = RawValue::from_string(with_fields(page, fields))?;
    let advice = format!(
        "{} is not answering. Open the copy below, which Tributary kept, and fork it to make it yours.",
        inert(name.host.as_str())
    );
    let advice = json!({"type": "paragraph", "id": "advice", "text": advice});
    let pages = to_raw_value(&BTreeMap::from([(&name.slug, page)]))?;
    let title = json!(format!("Kept Copy of {title}"));
    let importer = format!(r#"{{"type":"importer","id":"copy","pages":{pages}}}"#);
    Ok(format!(r#"{{"title":{title},"story":[{advice},{importer}],"journal":[]}}"#).into())
}

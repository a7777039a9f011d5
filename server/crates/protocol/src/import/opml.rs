//! OPML, most of which is malformed. Each outline is read by itself, so a broken one costs only itself.

use std::collections::HashMap;

use quick_xml::events::attributes::Attributes;

use super::{ListedSite, SiteList, named_wiki};

pub(super) fn read(text: &str) -> Result<SiteList, String> {
    let text = without_comments(text);
    let lower = text.to_ascii_lowercase();
    if !lower.contains("<opml") && !lower.contains("<outline") {
        return Err("it is XML or HTML, but not OPML: it has no <opml> element".into());
    }
    let starts: Vec<usize> =
        lower.match_indices("<outline").map(|(at, _)| at).chain([text.len()]).collect();
    let mut list = SiteList::default();
    let mut folders: Vec<Option<String>> = Vec::new();
    let mut line = 1 + text[..starts[0]].matches('\n').count();
    for span in starts.windows(2) {
        let piece = &text[span[0]..span[1]];
        let tag = piece.split("</").next().unwrap_or(piece).trim_end().trim_end_matches('>');
        let attributes = attributes(tag.trim_end_matches('/'));
        let field = |name: &str| {
            attributes.get(name).map(|value| value.trim()).filter(|value| !value.is_empty())
        };
        let label = field("text").or(field("title"));
        let has_children = !tag.ends_with('/') && !piece.contains("</");

        let feed = field("xmlurl");
        let ours = feed.filter(|feed| feed.ends_with("/rss.xml"));
        let address = ours.or(field("htmlurl")).or(feed).or(field("url"));
        match address.or(label.filter(|_| !has_children)).map(named_wiki) {
            Some(Ok(host)) => {
                let category = folders.iter().rev().flatten().next().cloned();
                list.sites.push(ListedSite { host, category, kind: None, first_seen: None });
            }
            Some(Err(error)) => list.skip(line, error),
            None if has_children => {}
            None => list.skip(line, "the outline has no address"),
        }
        if !tag.ends_with('/') {
            let name = label.filter(|_| address.is_none());
            folders.push(name.map(|name| name.split_whitespace().collect::<Vec<_>>().join(" ")));
        }
        let closed = lower[span[0]..span[1]].matches("</outline").count();
        folders.truncate(folders.len().saturating_sub(closed));
        line += piece.matches('\n').count();
    }
    Ok(list)
}

fn attributes(tag: &str) -> HashMap<String, String> {
    let mut attributes = Attributes::html(tag, "<outline".len());
    let read = attributes.with_checks(false).take(64).flatten();
    read.map(|found| {
        (
            found.key.as_ref().to_ascii_lowercase(),
            html_escape::decode_html_entities(&found.value).into_owned(),
        )
    })
    .collect()
}

/// Keeps their line ends, so that line numbers stay right.
fn without_comments(text: &str) -> String {
    let mut pieces = text.split("<!--");
    let mut kept = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (comment, rest) = piece.split_once("-->").unwrap_or(("", piece));
        kept.extend(comment.matches('\n').chain([rest]));
    }
    kept
}

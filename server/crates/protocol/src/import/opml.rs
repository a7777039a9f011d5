//! OPML, most of which is malformed. Each outline is read by itself, so a broken one costs only itself.

use std::collections::HashSet;

use super::{ListedSite, SiteList, named_wiki};
use crate::{feeds::opml::category_in, roster::category_name};

pub(super) fn read(text: &str) -> Result<SiteList, String> {
    let text = without_comments(text);
    let lower = text.to_ascii_lowercase();
    if !lower.contains("<opml") && !lower.contains("<outline") {
        return Err("it is XML or HTML, but not OPML: it has no <opml> element".into());
    }
    let starts: Vec<usize> =
        lower.match_indices("<outline").map(|(at, _)| at).chain([text.len()]).collect();
    let (mut list, lists_feeds) = (SiteList::default(), lower.contains("xmlurl"));
    let mut folders: Vec<Option<String>> = Vec::new();
    // How many outlines enclose the one that is commented out, while inside it.
    let mut comment_depth: Option<usize> = None;
    let mut line = 1 + text[..starts[0]].matches('\n').count();
    for span in starts.windows(2) {
        let (piece, lower) = (&text[span[0]..span[1]], &lower[span[0]..span[1]]);
        let ends = ["</outline", "</body", "</opml"].iter().filter_map(|end| lower.find(end));
        let tag = piece[..ends.min().unwrap_or(piece.len())].trim_end().trim_end_matches('>');
        let field = |name| attribute(tag, lower, name);
        let label = field("text").or_else(|| field("title"));
        let is_open = !tag.ends_with('/');

        let feed = field("xmlurl");
        let ours = feed.clone().filter(|feed| feed.ends_with("/rss.xml"));
        let address = ours.or_else(|| field("htmlurl")).or(feed).or_else(|| field("url"));
        let closed = lower.matches("</outline").count();
        let has_children = is_open && closed == 0;
        let says = |name, word| field(name).is_some_and(|value| value.eq_ignore_ascii_case(word));
        comment_depth =
            comment_depth
                .filter(|depth| *depth < folders.len())
                .or(says("iscomment", "true").then_some(folders.len()));
        let is_capitalised = label.as_ref().is_some_and(|label| {
            label.starts_with(char::is_uppercase) && label.ends_with(char::is_lowercase)
        });
        let is_include = says("type", "include")
            || says("type", "link") && field("url").is_some_and(|url| url.ends_with(".opml"));
        match address.as_deref().or(label.as_deref().filter(|_| !has_children)).map(named_wiki) {
            Some(Ok(host)) if comment_depth.is_some() => {
                list.skip(line, format!("{host} is commented out"));
            }
            _ if comment_depth.is_some() => {}
            _ if is_include => {
                list.skip(line, "it includes another OPML file: import that one too")
            }
            Some(Ok(host))
                if address.is_none() && lists_feeds && is_capitalised && !host.looks_whole() =>
            {
                let name = label.as_deref().unwrap_or_default();
                list.skip(
                    line,
                    format!("{name:?} has no address, so it is taken for an empty folder"),
                );
            }
            Some(Ok(host)) => {
                let folder = folders.iter().rev().flatten().next().cloned();
                let category = folder.or_else(|| category_name(&category_in(&field("category")?)?));
                list.sites.push(ListedSite { host, category, kind: None, first_seen: None });
            }
            _ if address.is_none() && (is_open || lists_feeds && label.is_some()) => {}
            Some(Err(error)) => list.skip(line, error),
            None => list.skip(line, "the outline has no address"),
        }
        if is_open {
            folders.push(label.filter(|_| address.is_none()).and_then(|name| category_name(&name)));
        }
        folders.truncate(folders.len().saturating_sub(closed));
        line += piece.matches('\n').count();
    }
    if lower.contains("<opml") && !["</opml", "</body"].iter().any(|end| lower.contains(end)) {
        let why = "the file ends before its </opml>, so it was probably cut short";
        if list.sites.is_empty() {
            return Err(why.into());
        }
        list.skip(text.lines().count(), why);
    }
    // Some readers list a feed both by itself and in its folder.
    let filed = list.sites.iter().filter(|site| site.category.is_some());
    let filed: HashSet<_> = filed.map(|site| site.host.clone()).collect();
    list.sites.retain(|site| site.category.is_some() || !filed.contains(&site.host));
    Ok(list)
}

/// Looks for the one attribute by name, since a stray quote in another would derail an XML parser.
fn attribute(tag: &str, lower_case_tag: &str, name: &str) -> Option<String> {
    let value = lower_case_tag.match_indices(name).find_map(|(at, _)| {
        let starts_a_word = tag.get(..at)?.ends_with([' ', '\t', '\n', '"', '\'']);
        tag.get(at + name.len()..)?.trim_start().strip_prefix('=').filter(|_| starts_a_word)
    })?;
    let value = value.trim_start();
    let value = match value.chars().next()? {
        quote @ ('"' | '\'') => value[1..].split(quote).next()?,
        _ => value.split_whitespace().next()?.trim_end_matches('/'),
    };
    Some(html_escape::decode_html_entities(value).trim().to_owned())
        .filter(|value| !value.is_empty())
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

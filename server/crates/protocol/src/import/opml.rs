//! Reads OPML, much of which is malformed. A broken outline does not spoil the others.

use std::collections::{HashMap, HashSet};

use encoding_rs::Encoding;
use quick_xml::{
    Reader,
    events::{BytesStart, Event},
};

use super::{ListedSite, SiteList, named_wiki};
use crate::{feeds::opml::category_in, roster::category_name};

/// Each repair may scan the rest of the file, so their number bounds the time that a file takes.
const MOST_REPAIRS: usize = 200;

pub(super) fn declared_encoding(file: &[u8]) -> Option<&'static Encoding> {
    match Reader::from_reader(file.trim_ascii_start()).read_event() {
        Ok(Event::Decl(declaration)) => {
            Encoding::for_label(declaration.encoding()?.ok()?.as_bytes())
                .map(Encoding::output_encoding)
        }
        _ => None,
    }
}

#[derive(Default)]
struct Outline {
    line: usize,
    /// The attributes that have a value, by their names in lower case.
    attributes: HashMap<String, String>,
    is_open: bool,
    /// How many outlines end between this one and the next.
    ends: usize,
}

impl Outline {
    fn of(tag: &BytesStart<'_>) -> Self {
        let mut outline = Self::default();
        for attribute in tag.html_attributes().with_checks(false).flatten() {
            let value = html_escape::decode_html_entities(attribute.value.trim()).into_owned();
            if !value.is_empty() {
                outline.attributes.entry(attribute.key.0.to_lowercase()).or_insert(value);
            }
        }
        outline
    }

    /// Recovers what matters from a tag with a quote that never closes. `lower` is the text from the
    /// tag to the next outline, in lower case, which does not change a host.
    fn repaired(lower: &str) -> Self {
        let attribute = |name: &str| {
            let value = lower.split_once(&format!(" {name}="))?.1.trim_start_matches(['"', '\'']);
            Some((name.into(), value.split(['"', '\'', ' ', '>']).next()?.into()))
        };
        Self {
            attributes: ["xmlurl", "htmlurl", "url", "iscomment"]
                .into_iter()
                .flat_map(attribute)
                .collect(),
            is_open: lower.split_once('>').is_some_and(|(tag, _)| !tag.ends_with('/')),
            ends: lower.matches("</outline").count(),
            line: 0,
        }
    }

    fn get(&self, name: &str) -> Option<&str> {
        self.attributes.get(name).map(String::as_str)
    }

    fn says(&self, name: &str, word: &str) -> bool {
        self.get(name).is_some_and(|value| value.eq_ignore_ascii_case(word))
    }

    fn label(&self) -> Option<&str> {
        self.get("text").or(self.get("title"))
    }

    fn address(&self) -> Option<&str> {
        let feed = self.get("xmlurl");
        let ours = feed.filter(|feed| feed.ends_with("/rss.xml"));
        ours.or(self.get("htmlurl")).or(feed).or(self.get("url"))
    }

    fn includes_a_file(&self) -> bool {
        self.says("type", "include")
            || self.says("type", "link")
                && self.get("url").is_some_and(|url| url.ends_with(".opml"))
    }
}

/// Returns the outlines, and whether they are all of them. After a broken tag, parsing starts again
/// at the next outline.
fn outlines(text: &str, lower: &str) -> (Vec<Outline>, bool) {
    let mut outlines: Vec<Outline> = Vec::new();
    let (mut counted_to, mut line) = (0, 1);
    let mut restart = 0;
    for _ in 0..MOST_REPAIRS {
        let mut reader = Reader::from_str(&text[restart..]);
        let config = reader.config_mut();
        config.enable_all_checks(false);
        (config.allow_dangling_amp, config.allow_unmatched_ends) = (true, true);
        let offset = restart;
        while restart == offset {
            let start = offset + reader.buffer_position() as usize;
            let event = reader.read_event();
            let read =
                lower.get(start..offset + reader.buffer_position() as usize).unwrap_or_default();
            let is_outline = lower[start..].starts_with("<outline");
            let outline = match event {
                Ok(Event::Eof) => return (outlines, true),
                Ok(Event::End(_)) if read.starts_with("</outline") => {
                    outlines.last_mut().into_iter().for_each(|last| last.ends += 1);
                    continue;
                }
                Ok(Event::Start(ref tag) | Event::Empty(ref tag))
                    if read.rfind("<outline") == Some(0) =>
                {
                    Outline { is_open: !read.ends_with("/>"), ..Outline::of(tag) }
                }
                Ok(Event::Start(_) | Event::Empty(_)) | Err(_)
                    if event.is_err() || read.contains("<outline") =>
                {
                    let next = lower[start..].match_indices("<outline").find(|(at, _)| *at > 0);
                    restart = next.map_or(text.len(), |(at, _)| start + at);
                    let tag = lower[start..restart].replace(char::is_whitespace, " ");
                    // The address in a tag that the file's end cut short may be incomplete.
                    if !is_outline || next.is_none() && !tag.contains('>') {
                        continue;
                    }
                    Outline::repaired(&tag)
                }
                _ => continue,
            };
            line += text[counted_to..start].matches('\n').count();
            counted_to = start;
            outlines.push(Outline { line, ..outline });
        }
    }
    (outlines, false)
}

pub(super) fn read(text: &str) -> Result<SiteList, String> {
    let lower = text.to_ascii_lowercase();
    if !lower.contains("<opml") && !lower.contains("<outline") {
        return Err("it is XML or HTML, but not OPML: it has no <opml> element".into());
    }
    let (outlines, are_all) = outlines(text, &lower);
    let lists_feeds = lower.contains("xmlurl");
    let mut list = SiteList::default();
    // Each enclosing outline has an entry, which names the folders so far.
    let mut folders: Vec<Option<String>> = Vec::new();
    // While inside an outline that is commented out, this is how many outlines enclose it.
    let mut comment_depth: Option<usize> = None;
    for (index, outline) in outlines.iter().enumerate() {
        let (line, label, address) = (outline.line, outline.label(), outline.address());
        let folder = folders.last().cloned().flatten();
        let has_children = outline.is_open && outline.ends == 0;
        comment_depth = comment_depth
            .filter(|depth| *depth < folders.len())
            .or(outline.says("iscomment", "true").then_some(folders.len()));
        let is_capitalised = label.is_some_and(|label| {
            label.starts_with(char::is_uppercase) && label.ends_with(char::is_lowercase)
        });
        match address.or(label.filter(|_| !has_children)).map(named_wiki) {
            Some(Ok(host)) if comment_depth.is_some() => {
                list.skip(line, format!("{host} is commented out"));
            }
            _ if comment_depth.is_some() => {}
            _ if outline.includes_a_file() => {
                list.skip(line, "it includes another OPML file: import that one too");
            }
            Some(Ok(host))
                if address.is_none() && lists_feeds && is_capitalised && !host.looks_whole() =>
            {
                let name = label.unwrap_or_default();
                list.skip(
                    line,
                    format!("{name:?} has no address, so it is taken for an empty folder"),
                );
            }
            Some(Ok(host)) => {
                let category = folder
                    .clone()
                    .or_else(|| category_name(&category_in(outline.get("category")?)?));
                list.sites.push(ListedSite::new(host, category));
            }
            _ if address.is_none() && (outline.is_open || lists_feeds && label.is_some()) => {}
            Some(Err(error)) => list.skip(line, error),
            None => list.skip(line, "the outline has no address"),
        }
        if outline.is_open {
            // Some readers put each feed alone in a folder of its own name, which files nothing.
            let only_wraps = outlines.get(index + 1).is_some_and(|child| {
                child.label() == label
                    && child.address().is_some()
                    && child.ends > usize::from(child.is_open)
            });
            let own = label.filter(|_| address.is_none() && !only_wraps);
            folders.push(category_name(
                &Vec::from_iter(folder.as_deref().into_iter().chain(own)).join(" / "),
            ));
        }
        folders.truncate(folders.len().saturating_sub(outline.ends));
    }
    if !are_all {
        let why = format!("the rest of the file was not read, after {MOST_REPAIRS} broken tags");
        list.skip(outlines.last().map_or(1, |last| last.line), why);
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

//! Lists of sites as people save them: plain, roster markup, CSV, OPML or JSON, in any usual encoding.

mod cells;
mod dates;
mod lines;
mod opml;
pub mod original;
mod records;
mod table;

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::{
    Host, SiteKind, Timestamp, json,
    page::Page,
    roster::{self, Entry, Include, Outline},
    text::printable,
};

#[derive(Debug, Default, PartialEq)]
pub struct SiteList {
    pub sites: Vec<ListedSite>,
    includes: Vec<ListedInclude>,
    pub skipped: Vec<Skipped>,
    /// Lines of a roster that name a category.
    pub headings: Vec<Skipped>,
}

#[derive(Debug, PartialEq)]
pub struct ListedSite {
    pub host: Host,
    pub category: Option<String>,
    /// Known only where the file has a column that tells.
    pub kind: Option<SiteKind>,
    pub first_seen: Option<Timestamp>,
}

#[derive(Debug, PartialEq)]
struct ListedInclude {
    include: Include,
    category: Option<String>,
    /// How many sites stand above it.
    position: usize,
}

#[derive(Debug, PartialEq)]
pub struct Skipped {
    pub line: usize,
    pub why: String,
}

impl SiteList {
    pub fn parse(file: &[u8]) -> Result<Self, String> {
        if file.starts_with(b"PK\x03\x04")
            || file.starts_with(b"\xd0\xcf\x11\xe0")
            || file.starts_with(b"\x1f\x8b")
        {
            return Err("it is a workbook or an archive, not text: save or unpack it as CSV".into());
        }
        if file.starts_with(b"SQLite format 3\0") {
            return Err("it is a database, not a list: a backup is read with `restore`".into());
        }
        if is_binary(file) {
            return Err("it is not text: give a list, a roster, CSV or OPML".into());
        }
        let text = roster::unix_lines(&decode(file));
        match text.trim_start().chars().next() {
            Some('<') if !text.trim_start().starts_with("<http") => opml::read(&text),
            Some('{' | '[') if let Some(table) = records::as_table(&text) => {
                table::read(&table).ok_or_else(|| "none of its records' fields holds a site".into())
            }
            Some('{') => {
                let page = Page::parse(text.as_bytes()).map_err(|error| error.to_string())?;
                Ok(lines::read(page.rosters()))
            }
            Some('[') if text.trim_start()[1..].trim_start().starts_with(['"', ']']) => {
                let mut names = Vec::new();
                json::for_each(&text, "a list of hosts", |name| names.extend(name.line(300)))
                    .map_err(|error| error.to_string())?;
                Ok(lines::read([names.join("\n").as_str()]))
            }
            _ => Ok(table::read(&text).unwrap_or_else(|| lines::read([text.as_str()]))),
        }
    }

    /// Its `ROSTER` and `REFERENCES` lines.
    pub fn includes(&self) -> Vec<Include> {
        self.includes.iter().map(|listed| listed.include.clone()).collect()
    }

    /// The list as a local roster.
    pub fn outline(&self) -> Outline {
        let includes = self.includes.iter().map(|listed| {
            (listed.position, (listed.category.clone(), Entry::Include(listed.include.clone())))
        });
        let sites =
            self.sites.iter().map(|site| (site.category.clone(), Entry::Site(site.host.clone())));
        let mut entries = Vec::from_iter(includes.chain(sites.enumerate()));
        entries.sort_by_key(|(position, _)| *position);
        entries.into_iter().map(|(_, filed)| filed).collect()
    }

    fn skip(&mut self, line: usize, why: impl ToString) {
        self.skipped.push(Skipped { line, why: why.to_string() });
    }
}

/// Text in UTF-8, UTF-16 (with or without a byte-order mark) or Windows-1252.
pub fn decode(file: &[u8]) -> String {
    printable(&characters(file)).into_owned()
}

/// Text may hold a stray control character, but of compressed bytes one in nine is one.
fn is_binary(file: &[u8]) -> bool {
    let text = characters(file);
    let text = text.trim_end_matches('\0');
    let controls = text.len() - printable(text).len();
    controls > 8 && controls * 25 > text.len()
}

fn characters(file: &[u8]) -> Cow<'_, str> {
    let guess = match file {
        [0, _, ..] => UTF_16BE,
        [_, 0, ..] => UTF_16LE,
        _ if str::from_utf8(file).is_ok() => encoding_rs::UTF_8,
        _ => WINDOWS_1252,
    };
    // A byte-order mark overrules the guess.
    Encoding::decode(guess, file).0
}

/// The wiki that an address names. An aggregator's feed, `…/WIKI/rss.xml`, names the wiki in its path.
pub fn named_wiki(address: &str) -> Result<Host, crate::HostError> {
    // As Markdown links it: `[Title](https://host)`.
    let linked = address.trim().strip_suffix(')').and_then(|rest| rest.rsplit_once("]("));
    let address = linked.map_or(address, |(_, target)| target);
    let in_feed_path =
        address.trim().strip_suffix("/rss.xml").and_then(|rest| rest.rsplit('/').next());
    in_feed_path.and_then(|wiki| Host::parse(wiki).ok()).map_or_else(|| Host::parse(address), Ok)
}

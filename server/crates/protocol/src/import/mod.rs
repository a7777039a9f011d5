//! Lists of sites as people save them: plain, roster markup, CSV, OPML or JSON, in any usual encoding.

mod cells;
mod dates;
mod guess;
mod lines;
mod opml;
pub mod original;
mod records;
mod table;

use std::{collections::HashMap, fmt};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use serde::de::IgnoredAny;

use crate::{
    Host, SiteKind, Timestamp, json,
    page::Page,
    roster::{self, Entry, Include, Outline},
    text::printable,
};

pub use table::{Choice, Table};

#[derive(Debug, Default, PartialEq)]
pub struct SiteList {
    pub sites: Vec<ListedSite>,
    includes: Vec<ListedInclude>,
    pub skipped: Vec<Skipped>,
    /// Lines of a roster that name a category.
    pub headings: Vec<Skipped>,
    /// The encoding that the file was read in, unless that is Unicode.
    pub encoding: Option<&'static str>,
    /// How the file was read, if it is a table of several columns.
    pub table: Option<Table>,
}

#[derive(Debug, PartialEq)]
pub struct ListedSite {
    pub host: Host,
    pub category: Option<String>,
    /// The name of the person who keeps it.
    pub name: Option<String>,
    /// The kind, if the file has a column that gives it.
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
    /// Whether `line` counts JSON records rather than lines.
    pub is_record: bool,
    pub why: String,
}

impl ListedSite {
    fn new(host: Host, category: Option<String>) -> Self {
        Self { host, category, name: None, kind: None, first_seen: None }
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "{} {}: {}",
            if self.is_record { "record" } else { "line" },
            self.line,
            self.why
        )
    }
}

impl SiteList {
    /// Reads a list where nobody can be asked about its columns.
    pub fn parse(file: &[u8]) -> Result<Self, String> {
        let list = Self::read(file, Choice::Nothing)?;
        match list.doubt() {
            Some(doubt) => Err(format!("{doubt}: remove the other one from the file")),
            None => Ok(list),
        }
    }

    pub fn read(file: &[u8], choice: Choice<'_>) -> Result<Self, String> {
        if file.starts_with(b"PK\x03\x04")
            || file.starts_with(b"\xd0\xcf\x11\xe0")
            || file.starts_with(b"\x1f\x8b")
        {
            return Err("it is a workbook or an archive, not text: save or unpack it as CSV".into());
        }
        if file.starts_with(b"SQLite format 3\0") {
            return Err("it is a database, not a list: a backup is read with `restore`".into());
        }
        let (text, encoding) = Self::decode(file)?;
        let start = text.trim_start();
        let list = if start.starts_with('<') && !start.starts_with("<http") {
            opml::read(&text)?
        } else if is_json(start) {
            read_json(&text)?
        } else {
            table::read(&text, choice).unwrap_or_else(|| Ok(lines::read([text.as_str()])))?
        };
        Ok(Self { encoding, ..list })
    }

    /// Returns a file's text, with the name of its encoding unless that is Unicode.
    pub fn decode(file: &[u8]) -> Result<(String, Option<&'static str>), String> {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(file, true);
        let guess = detector.guess(None, Utf8Detection::Allow);
        // Pasted OPML arrives as UTF-8, whatever it declares.
        let declared = opml::declared_encoding(file).filter(|it| ![*it, guess].contains(&UTF_8));
        let (raw, encoding, _) = declared.unwrap_or(guess).decode(file);
        let raw = raw.trim_end_matches('\0');
        let text = printable(raw);
        // Text may hold a stray control character, but one in nine of compressed bytes is one.
        let controls = raw.len() - text.len();
        if controls > 8 && controls * 25 > raw.len() {
            return Err("it is not text: give a list, a roster, CSV or OPML, saved as UTF-8".into());
        }
        if is_json(text.trim_start()) {
            unicode(file)?;
        }
        let legacy = (encoding.output_encoding() != UTF_8).then(|| encoding.name());
        Ok((roster::unix_lines(&text), legacy))
    }

    /// Returns a sentence that names the encoding, if the file was not Unicode.
    pub fn encoding_note(&self) -> Option<String> {
        let name = self.encoding?;
        Some(format!(
            "The file is not UTF-8, and was read as {name}: check names that have accents."
        ))
    }

    /// Says why a person must choose the column with the wikis, if they must.
    pub fn doubt(&self) -> Option<&str> {
        self.table.as_ref()?.doubt.as_deref()
    }

    /// Returns each site that is listed again in another category, which [`Self::outline`] leaves out.
    pub fn filed_again(&self) -> Vec<(&Host, &String)> {
        let mut first = HashMap::new();
        let again = self
            .sites
            .iter()
            .filter(|site| *first.entry(&site.host).or_insert(&site.category) != &site.category);
        again.filter_map(|site| Some((&site.host, site.category.as_ref()?))).collect()
    }

    /// Returns the list's `ROSTER` and `REFERENCES` lines.
    pub fn includes(&self) -> Vec<Include> {
        self.includes.iter().map(|listed| listed.include.clone()).collect()
    }

    /// Returns the list as a local roster.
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
        self.skipped.push(Skipped { line, is_record: false, why: why.to_string() });
    }
}

/// Decodes TOML or JSON, which must be UTF-8 unless a byte-order mark says UTF-16.
pub fn unicode(file: &[u8]) -> Result<String, String> {
    let (text, encoding, is_malformed) = UTF_8.decode(file);
    if is_malformed {
        let line = text.split('\u{fffd}').next().unwrap_or_default().split('\n').count();
        return Err(format!(
            "line {line} is not valid {}: save it as UTF-8",
            Encoding::name(encoding)
        ));
    }
    Ok(text.into_owned())
}

/// A roster's category may begin with a bracket too.
fn is_json(text: &str) -> bool {
    let in_list = text.strip_prefix('[').map(str::trim_start);
    text.starts_with('{') || in_list.is_some_and(|rest| rest.starts_with(['{', '"', ']']))
}

/// Reads a list of records, a wiki page, or a list of names.
fn read_json(text: &str) -> Result<SiteList, String> {
    serde_json::from_str::<IgnoredAny>(text)
        .map_err(|why| format!("the JSON is malformed: {why}"))?;
    if let Some(list) = records::read(text) {
        return list;
    }
    if text.trim_start().starts_with('{') {
        let page = Page::parse(text.as_bytes()).map_err(|error| error.to_string())?;
        return Ok(lines::read(page.rosters()));
    }
    let mut names = Vec::new();
    json::for_each(text, "a list of hosts", |name| names.extend(name.line(300)))
        .map_err(|error| error.to_string())?;
    Ok(lines::read([names.join("\n").as_str()]))
}

/// Returns the wiki that an address names. An aggregator's feed, `…/WIKI/rss.xml`, names the wiki in its path.
pub fn named_wiki(address: &str) -> Result<Host, crate::HostError> {
    // The address may be a Markdown link: `[Title](https://host)`.
    let linked = address.trim().strip_suffix(')').and_then(|rest| rest.rsplit_once("]("));
    let address = linked.map_or(address, |(_, target)| target);
    let in_feed_path =
        address.trim().strip_suffix("/rss.xml").and_then(|rest| rest.rsplit('/').next());
    in_feed_path.and_then(|wiki| Host::parse(wiki).ok()).map_or_else(|| Host::parse(address), Ok)
}

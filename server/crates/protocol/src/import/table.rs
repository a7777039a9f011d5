//! CSV with a header, and everything else that has a site on each line.

use super::{ListedSite, SiteList, Skipped, named_wiki};
use crate::{SiteKind, Timestamp, roster::Line};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// In order of preference, in lower case and without punctuation.
const HOST_COLUMNS: &str = "host hostname domain domainname site wiki instance server url htmlurl websiteurl website address xmlurl";
const DATE_COLUMNS: &str =
    "firstseen firstseenat firstseendate discovered added addedat dateadded created createdat";
/// How far down a header is looked for.
const MOST_TITLE_LINES: usize = 20;

pub(super) fn read(text: &str) -> SiteList {
    let mut offset = 0;
    for (index, line) in text.split_inclusive('\n').take(MOST_TITLE_LINES).enumerate() {
        if let Some(header) = Header::find(line, &text[offset..]) {
            return header.read_rows(&text[offset..], index);
        }
        if matches!(Line::parse(line), Line::Sites(_, None) | Line::Include(_)) {
            break;
        }
        offset += line.len();
    }
    read_lines(text)
}

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).trim(csv::Trim::All).delimiter(delimiter);
    builder.from_reader(text.as_bytes())
}

/// Each row, and how many lines stand above it.
fn rows(table: &str, delimiter: u8) -> Vec<(usize, csv::StringRecord)> {
    // A quote that never closes would swallow every later row.
    if table.matches('"').count() % 2 == 1 {
        let alone = |(index, line)| Some((index, reader(line, delimiter).records().next()?.ok()?));
        return table.lines().enumerate().filter_map(alone).collect();
    }
    let (mut counted_to, mut index) = (0, 0);
    let numbered = |row: csv::StringRecord| {
        // The reader's own position stands before any blank lines.
        let start = row.position().map_or(counted_to, |position| position.byte() as usize);
        let start = table.len() - table[start..].trim_start_matches('\n').len();
        index += table[counted_to..start].matches('\n').count();
        counted_to = start;
        (index, row)
    };
    reader(table, delimiter).records().flatten().map(numbered).collect()
}

/// The line's cells, by whichever delimiter gives the most.
fn cells(line: &str) -> (u8, csv::StringRecord) {
    let split = |delimiter| {
        (delimiter, reader(line, delimiter).records().flatten().next().unwrap_or_default())
    };
    DELIMITERS.into_iter().rev().map(split).max_by_key(|(_, cells)| cells.len()).unwrap_or_default()
}

struct Header {
    delimiter: u8,
    host: usize,
    first_seen: Option<usize>,
    kind: Option<usize>,
    describes_instances: bool,
}

impl Header {
    fn find(line: &str, table: &str) -> Option<Self> {
        let (delimiter, cells) = cells(line);
        if cells.iter().any(|cell| named_wiki(cell).is_ok()) {
            return None;
        }
        let names: Vec<String> = cells
            .iter()
            .map(|cell| cell.to_lowercase().replace(|c: char| !c.is_alphanumeric(), ""))
            .collect();
        let column = |known: &str| {
            known.split(' ').find_map(|name| names.iter().position(|found| found == name))
        };
        // A lone "Wiki" may be a roster's category, or a title above the real header.
        let is_plain =
            |line: &str| cells_count(line) <= 1 && !matches!(Line::parse(line), Line::Include(_));
        if names.len() == 1 && !table.lines().all(is_plain) {
            return None;
        }
        Some(Self {
            delimiter,
            host: column(HOST_COLUMNS)?,
            first_seen: column(DATE_COLUMNS),
            kind: column("kind"),
            describes_instances: column("instance software softwarename users").is_some(),
        })
    }

    fn read_rows(&self, table: &str, lines_above: usize) -> SiteList {
        let mut list = SiteList::default();
        for (index, row) in rows(table, self.delimiter).into_iter().skip(1) {
            let line = lines_above + index + 1;
            if row.iter().all(str::is_empty) || row[0].starts_with('#') {
                continue;
            }
            let cell = |column: Option<usize>| row.get(column?).filter(|cell| !cell.is_empty());
            let host = match named_wiki(cell(Some(self.host)).unwrap_or_default()) {
                Ok(host) => host,
                Err(error) => {
                    list.skip(line, error);
                    continue;
                }
            };
            let first_seen = cell(self.first_seen).and_then(|date| {
                // Smaller numbers are years or a spreadsheet's day counts, not seconds.
                let read = Timestamp::parse(date).filter(|time| time.0 > 500_000_000_000);
                if read.is_none() {
                    list.skip(line, format!("the date {date:?} is unclear, so {host} is taken without it: write 2024-03-31"));
                }
                read
            });
            let stated = cell(self.kind).and_then(|kind| kind.to_lowercase().parse().ok());
            let kind = stated.or(self.describes_instances.then_some(SiteKind::Instance));
            list.sites.push(ListedSite { host, category: None, kind, first_seen });
        }
        list
    }
}

fn cells_count(line: &str) -> usize {
    line.split(|c: char| c.is_ascii() && DELIMITERS.contains(&(c as u8)))
        .filter(|cell| !cell.trim().is_empty())
        .count()
}

fn read_lines(text: &str) -> SiteList {
    let mut list = SiteList::default();
    let mut category = None;
    for (line, content) in (1..).zip(text.lines()) {
        let content = content.split(" #").next().unwrap_or(content).trim();
        if content.starts_with('#') || content.starts_with("sep=") {
            continue;
        }
        let hosts = match Line::parse(content) {
            Line::Blank => continue,
            Line::Include(include) => {
                list.includes.push(include);
                continue;
            }
            Line::Sites(hosts, None) if !content.contains("/rss.xml") => hosts,
            other => {
                // A row without a header: its first site is the one it is about.
                let first = cells(content).1.iter().find_map(|cell| named_wiki(cell).ok());
                match (first, other) {
                    (Some(host), _) => vec![host],
                    (None, Line::Category(name)) => {
                        list.headings
                            .push(Skipped { line, why: format!("{name:?} is not a site's name") });
                        category = Some(name);
                        continue;
                    }
                    (None, Line::Unusable(why)) => {
                        list.skip(line, why);
                        continue;
                    }
                    (None, _) => {
                        list.skip(line, format!("{content:?} names no site"));
                        continue;
                    }
                }
            }
        };
        list.sites.extend(hosts.into_iter().map(|host| ListedSite {
            host,
            category: category.clone(),
            kind: None,
            first_seen: None,
        }));
    }
    list
}

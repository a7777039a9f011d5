//! CSV with a header.

use super::{
    ListedSite, SiteList,
    cells::{cells, cells_count, rows},
    dates::Dates,
    named_wiki,
};
use crate::{
    SiteKind,
    roster::{Line, category_name},
    text::unguarded_cell,
};

/// The usual names of columns, in order of preference, in lower case and without punctuation.
const HOST_COLUMNS: &str = "host hostname domain domainname site wiki instance server url htmlurl websiteurl website address link xmlurl";
const CATEGORY_COLUMNS: &str = "category categories folder group section tag tags";
const DATE_COLUMNS: &str =
    "firstseen firstseenat firstseendate discovered added addedat dateadded created createdat";
/// How far down a header is looked for.
const MOST_TITLE_LINES: usize = 20;

/// How many rows are looked at to tell which column holds the sites.
const SAMPLE: usize = 200;

/// A row's number in its file, and its cells.
type Row = (usize, csv::StringRecord);

/// Returns `None` if the text has no header.
pub(super) fn read(text: &str) -> Option<SiteList> {
    let mut offset = 0;
    for (above, line) in text.split_inclusive('\n').take(MOST_TITLE_LINES).enumerate() {
        let table = &text[offset..];
        if let Some((delimiter, columns)) = header(line, table) {
            let body = rows(table, delimiter).into_iter().skip(1);
            return Some(columns.read(body.map(|(index, row)| (above + index + 1, row)).collect()));
        }
        if matches!(Line::parse(line), Line::Sites(_, None) | Line::Include(_)) {
            break;
        }
        offset += line.len();
    }
    None
}

/// Returns the delimiter and the columns, if `line` is the header of `table`.
fn header(line: &str, table: &str) -> Option<(u8, Columns)> {
    let (delimiter, names) = cells(line);
    // A lone "Wiki" may be a roster's category, or a title above the real header.
    let is_plain =
        |line: &str| cells_count(line) <= 1 && !matches!(Line::parse(line), Line::Include(_));
    if names.iter().any(|name| named_wiki(name).is_ok())
        || names.len() == 1 && !table.lines().all(is_plain)
    {
        return None;
    }
    let sample: String = table.split_inclusive('\n').take(SAMPLE).collect();
    Some((delimiter, Columns::guess(names.iter(), rows(&sample, delimiter).get(1..)?)?))
}

/// Which column holds what.
pub(super) struct Columns {
    host: usize,
    category: Option<usize>,
    first_seen: Option<usize>,
    kind: Option<usize>,
    describes_instances: bool,
}

impl Columns {
    pub fn guess<'a>(names: impl Iterator<Item = &'a str>, body: &[Row]) -> Option<Self> {
        let plain = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let names = Vec::from_iter(names.map(plain));
        let column = |known: &str| {
            known.split(' ').find_map(|name| names.iter().position(|found| found == name))
        };
        let category = column(CATEGORY_COLUMNS).filter(|_| names.len() > 1);
        let filled = body.iter().map(|(_, row)| row).filter(|row| !row.iter().all(str::is_empty));
        Some(Self {
            host: host_column(&names, category, &Vec::from_iter(filled.take(SAMPLE)))?,
            category,
            first_seen: column(DATE_COLUMNS),
            kind: column("kind"),
            describes_instances: column(
                "instance software softwarename users usercount totalusers statsusercount",
            )
            .is_some(),
        })
    }

    pub fn read(&self, rows: Vec<Row>) -> SiteList {
        let mut list = SiteList::default();
        let dates = Dates::like(rows.iter().filter_map(|(_, row)| row.get(self.first_seen?)));
        for (line, row) in rows {
            let is_comment =
                row.get(0).is_some_and(|first| first.starts_with('#')) && self.category != Some(0);
            if row.iter().all(str::is_empty) || is_comment {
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
                let read = dates.read(date);
                if read.is_none() {
                    list.skip(line, format!("the date {date:?} is unclear, so {host} is taken without it: write 2024-03-31"));
                }
                read
            });
            let stated = cell(self.kind).and_then(|kind| kind.to_lowercase().parse().ok());
            let kind = stated.or(self.describes_instances.then_some(SiteKind::Instance));
            let category = cell(self.category).map(unguarded_cell).and_then(category_name);
            list.sites.push(ListedSite { host, category, kind, first_seen });
        }
        list
    }
}

/// Finds the column of sites by what the columns hold. Their names settle a tie, and vouch for a column with faults in it.
fn host_column(
    names: &[String],
    category: Option<usize>,
    body: &[&csv::StringRecord],
) -> Option<usize> {
    let is_site = |cell: &str| named_wiki(cell).is_ok();
    let sites_in =
        |column: usize| body.iter().filter(|row| row.get(column).is_some_and(is_site)).count();
    let fullest =
        |columns: Vec<usize>| columns.into_iter().rev().max_by_key(|column| sites_in(*column));
    let named =
        HOST_COLUMNS.split(' ').filter_map(|name| names.iter().position(|found| found == name));
    let named = fullest(named.collect());
    // A roster's category may have a comma in it too, but then only sites follow.
    let is_table = body.first().is_some_and(|row| {
        row.len() == names.len() && row.iter().any(is_site) && !row.iter().all(is_site)
    }) && names.iter().filter(|name| !name.is_empty()).count() > 1;
    let any = fullest((0..names.len()).filter(|column| Some(*column) != category).collect());
    match (named, any) {
        (Some(named), Some(any)) if sites_in(named) * 2 < sites_in(any) => Some(any),
        (None, any) => any.filter(|any| is_table || category.is_some() && sites_in(*any) > 0),
        (named, _) => named,
    }
}

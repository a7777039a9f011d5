//! CSV and pasted cells, with or without a header.

use csv::StringRecord;

use super::{
    ListedSite, SiteList,
    cells::{cells, cells_count, rows},
    dates::Dates,
    guess::{Guess, guess, is_a_host_heading, is_among, is_surely_a_site},
    named_wiki,
};
use crate::{
    ColumnRole, SiteKind,
    roster::{Line, category_name},
    text::{shorten, unguarded_cell},
};

const DATE_HEADINGS: &str =
    "firstseen firstseenat firstseendate discovered added addedat dateadded created createdat";
const INSTANCE_HEADINGS: &str =
    "instance software softwarename users usercount totalusers statsusercount";
/// What people write for a member who has no wiki, which must not be taken for a heading.
const PLACEHOLDERS: &str = "na none noneyet notyet no nowiki nowikiyet tba tbc tbd";
/// How far down a header is looked for.
const MOST_TITLE_LINES: usize = 20;
/// How many rows are looked at to tell what the columns hold, and how many are shown to a person.
const SAMPLE: usize = 200;
const SHOWN: usize = 5;
const MOST_COLUMNS: usize = 100;

/// A row's number in its file, and its cells.
type Row = (usize, StringRecord);

/// What a person says that the columns hold.
#[derive(Clone, Copy, Debug)]
pub enum Choice<'a> {
    Nothing,
    /// The heading, or the number from 1, of the column with the wikis.
    WikiColumn(&'a str),
    Roles(&'a [ColumnRole]),
}

/// How a table was read.
#[derive(Debug, PartialEq)]
pub struct Table {
    /// The columns' headings, or their numbers if the table has no header.
    pub headings: Vec<String>,
    pub roles: Vec<ColumnRole>,
    pub first_rows: Vec<Vec<String>>,
    /// Why a person must say which column holds the wikis.
    pub doubt: Option<String>,
    pub doubts_groups: bool,
}

/// Returns `None` if the text is no table.
pub(super) fn read(text: &str, choice: Choice<'_>) -> Option<Result<SiteList, String>> {
    let (above, delimiter, columns) = with_header(text).or_else(|| without_header(text))?;
    let body = rows(text, delimiter).into_iter().filter(|(index, _)| *index >= above);
    let body = body.map(|(index, row)| (index + 1, row)).collect();
    Some(columns.chosen(choice).map(|columns| columns.read(body)))
}

fn sample(table: &str, delimiter: u8) -> Vec<Row> {
    rows(&String::from_iter(table.split_inclusive('\n').take(SAMPLE)), delimiter)
}

/// Returns how many lines stand above the body, the delimiter, and the columns.
fn with_header(text: &str) -> Option<(usize, u8, Columns)> {
    let (mut offset, mut follows_a_site) = (0, false);
    for (above, line) in text.split_inclusive('\n').take(MOST_TITLE_LINES).enumerate() {
        let header = header(line, text.split_at(offset));
        if let Some((delimiter, columns)) =
            header.filter(|it| it.1.guess.is_vouched_for || !follows_a_site)
        {
            return Some((above + 1, delimiter, columns));
        }
        match Line::parse(line) {
            Line::Sites(_, None) | Line::Include(_) => break,
            Line::Sites(..) => follows_a_site = true,
            _ => {}
        }
        offset += line.len();
    }
    None
}

/// Returns the delimiter and the columns, if `line` is the header of `table`, and `above` only
/// its title.
fn header(line: &str, (above, table): (&str, &str)) -> Option<(u8, Columns)> {
    let (delimiter, headings) = cells(line);
    // A lone "Wiki" may be a roster's category, or a title above the real header.
    let is_plain =
        |line: &str| cells_count(line) <= 1 && !matches!(Line::parse(line), Line::Include(_));
    let is_alone = cells_count(line) <= 1;
    if headings.iter().any(|heading| named_wiki(heading).is_ok())
        || is_alone && !table.lines().all(is_plain)
    {
        return None;
    }
    let sample = sample(table, delimiter);
    let body = sample.get(1..)?;
    let columns = Columns::guess(headings.iter(), body)?;
    let wikis = columns.with(ColumnRole::Wiki).next()?;
    let first = body.first().filter(|(_, row)| row.len() > 1).and_then(|(_, row)| row.get(wikis));
    // A roster's category may have a comma in it too, but then a space follows.
    let is_prose = line.contains(", ") && !body.iter().any(|(_, row)| is_mixed(row));
    let is_a_member = is_among(PLACEHOLDERS, &plain(&headings[wikis]))
        || rows(above, delimiter)
            .iter()
            .any(|(_, row)| is_mixed(row) && row.get(wikis).is_some_and(is_surely_a_site));
    let is_a_header = match columns.guess.is_vouched_for {
        _ if is_a_member => false,
        true if is_alone => is_a_host_heading(&plain(&headings[wikis])),
        true => !is_prose,
        false => {
            !is_alone
                && !is_prose
                && !headings[wikis].is_empty()
                && first.is_some_and(|cell| cell.is_empty() || named_wiki(cell).is_ok())
        }
    };
    is_a_header.then_some((delimiter, columns))
}

fn is_mixed(row: &StringRecord) -> bool {
    row.iter().any(is_surely_a_site)
        && row.iter().any(|cell| !cell.is_empty() && !is_surely_a_site(cell))
}

/// Finds a table in lines that mostly have several cells, and not only sites.
fn without_header(text: &str) -> Option<(usize, u8, Columns)> {
    let lines = text.lines().take(SAMPLE).filter(|line| !line.starts_with('#')).map(cells);
    let (delimiter, _) = lines.into_iter().find(|(_, row)| is_mixed(row))?;
    let body = sample(text, delimiter);
    let width = body.iter().map(|(_, row)| row.len()).max()?;
    let with_sites = || body.iter().filter(|(_, row)| row.iter().any(is_surely_a_site));
    if 2 * with_sites().filter(|(_, row)| is_mixed(row)).count() <= with_sites().count() {
        return None;
    }
    Some((0, delimiter, Columns::guess(std::iter::repeat_n("", width), &body)?))
}

/// Which column holds what.
pub(super) struct Columns {
    headings: Vec<String>,
    guess: Guess,
    first_seen: Option<usize>,
    kind: Option<usize>,
    describes_instances: bool,
}

fn plain(heading: &str) -> String {
    heading.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}

impl Columns {
    pub fn guess<'a>(headings: impl Iterator<Item = &'a str>, body: &[Row]) -> Option<Self> {
        let headings = Vec::from_iter(headings.take(MOST_COLUMNS));
        let names = Vec::from_iter(headings.iter().copied().map(plain));
        let column = |known: &str| {
            known.split(' ').find_map(|name| names.iter().position(|found| found == name))
        };
        let filled = body.iter().map(|(_, row)| row).filter(|row| !row.iter().all(str::is_empty));
        let or_number = |(heading, number): (&str, usize)| match heading {
            "" => format!("Column {number}"),
            heading => heading.into(),
        };
        Some(Self {
            guess: guess(&names, &Vec::from_iter(filled.take(SAMPLE)))?,
            first_seen: column(DATE_HEADINGS),
            kind: column("kind"),
            describes_instances: column(INSTANCE_HEADINGS).is_some(),
            headings: headings.into_iter().zip(1..).map(or_number).collect(),
        })
    }

    fn chosen(mut self, choice: Choice<'_>) -> Result<Self, String> {
        let roles = &mut self.guess.roles;
        match choice {
            Choice::Nothing => return Ok(self),
            Choice::Roles(chosen) => {
                roles.iter_mut().zip(chosen).for_each(|(role, chosen)| *role = *chosen)
            }
            Choice::WikiColumn(asked) => {
                let is_it = |(heading, number): (&String, usize)| {
                    plain(heading) == plain(asked) || asked.parse() == Ok(number)
                };
                let lacking =
                    || format!("it has no column {asked:?}, only {}", self.headings.join(", "));
                let index = self.headings.iter().zip(1..).position(is_it).ok_or_else(lacking)?;
                roles
                    .iter_mut()
                    .filter(|it| **it == ColumnRole::Wiki)
                    .for_each(|it| *it = ColumnRole::Unused);
                roles[index] = ColumnRole::Wiki;
            }
        }
        (self.guess.rivals, self.guess.doubts_groups) = (None, false);
        Ok(self)
    }

    fn with(&self, role: ColumnRole) -> impl Iterator<Item = usize> {
        (0..self.headings.len()).filter(move |index| self.guess.roles[*index] == role)
    }

    fn table(&self, rows: &[Row]) -> Table {
        let shown = |(_, row): &Row| {
            (0..self.headings.len())
                .map(|index| shorten(row.get(index).unwrap_or_default(), 60))
                .collect()
        };
        let rivals = self.guess.rivals.filter(|_| !self.describes_instances);
        Table {
            headings: self.headings.iter().map(|heading| shorten(heading, 60)).collect(),
            roles: self.guess.roles.clone(),
            first_rows: rows.iter().take(SHOWN).map(shown).collect(),
            doubt: rivals.map(|rivals| {
                let [one, other] = rivals.map(|index| shorten(&self.headings[index], 60));
                format!("both “{one}” and “{other}” could hold the wikis")
            }),
            doubts_groups: self.guess.doubts_groups,
        }
    }

    pub fn read(&self, mut rows: Vec<Row>) -> SiteList {
        let is_a_comment = |row: &StringRecord| {
            let first = row.get(0).unwrap_or_default();
            first.starts_with("sep=")
                || first.starts_with('#')
                    && !matches!(self.guess.roles[0], ColumnRole::Group | ColumnRole::MergedGroup)
        };
        rows.retain(|(_, row)| !row.iter().all(str::is_empty) && !is_a_comment(row));
        let table = (self.headings.len() > 1).then(|| self.table(&rows));
        let mut list = SiteList { table, ..SiteList::default() };
        let dates = Dates::like(rows.iter().filter_map(|(_, row)| row.get(self.first_seen?)));
        let wiki_columns = Vec::from_iter(self.with(ColumnRole::Wiki));
        let has_a_column_a_group = wiki_columns.len() > 1;
        let mut merged = None;
        for column in wiki_columns {
            for (line, row) in &rows {
                let cell = |column: Option<usize>| row.get(column?).filter(|cell| !cell.is_empty());
                if has_a_column_a_group && cell(Some(column)).is_none() {
                    continue;
                }
                let text = |role, glue| {
                    let parts = self.with(role).filter_map(|column| cell(Some(column)));
                    category_name(&Vec::from_iter(parts.map(unguarded_cell)).join(glue))
                };
                merged = text(ColumnRole::MergedGroup, " / ").or(merged);
                let name = text(ColumnRole::Name, " ");
                let host = match (cell(Some(column)).map(named_wiki), &name) {
                    (Some(Ok(host)), _) => host,

                    (None, name) => {
                        let who = name.as_deref().or(row.iter().find(|cell| !cell.is_empty()));
                        list.skip(
                            *line,
                            format!("{} has no wiki", shorten(who.unwrap_or_default(), 60)),
                        );
                        continue;
                    }
                    (Some(Err(error)), name) => {
                        let whose =
                            name.as_ref().map(|name| format!("for {}, ", shorten(name, 60)));
                        list.skip(*line, format!("{}{error}", whose.unwrap_or_default()));
                        continue;
                    }
                };
                let first_seen = cell(self.first_seen).and_then(|date| {
                    let read = dates.read(date);
                    if read.is_none() {
                        list.skip(*line, format!("the date {date:?} is unclear, so {host} is taken without it: write 2024-03-31"));
                    }
                    read
                });
                let stated = cell(self.kind).and_then(|kind| kind.to_lowercase().parse().ok());
                let kind = stated.or(self.describes_instances.then_some(SiteKind::Instance));
                let heading = has_a_column_a_group.then(|| category_name(&self.headings[column]));
                let category =
                    text(ColumnRole::Group, " / ").or(merged.clone()).or(heading.flatten());
                list.sites.push(ListedSite { host, category, name, kind, first_seen });
            }
        }
        list
    }
}

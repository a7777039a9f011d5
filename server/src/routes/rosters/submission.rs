//! The editor's form as it arrives, with whatever was pasted or uploaded.

use app::data::rosters::{Row, TableChoice};
use axum::{
    extract::{
        Multipart,
        multipart::{MultipartError, MultipartRejection},
    },
    http::StatusCode,
};
use bytes::Bytes;
use protocol::{
    ColumnRole,
    import::{Choice, SiteList},
    roster::{self, LONGEST_TEXT, MOST_MEMBERS, Outline, category_name},
    text::{counted, shorten},
};
use service::{
    Secret,
    rosters::{Draft, Names},
};

use crate::http::admission::LARGEST_BODY_MB;
use crate::{
    http::failure::{Failure, sentence},
    views::roster_preview::outline_of,
};

/// The most lines in a pasted or uploaded list, which bounds the time to parse it. This is far
/// above a roster's own limit, so that text which is too long can still be handed back.
const MOST_LINES: usize = 25_000;
const MOST_NAMED: usize = 12;

#[derive(Default)]
pub(super) struct Submission {
    pub draft: Draft,
    pub revision: Option<i64>,
    pub form: Option<Secret>,
    /// Whether the editor was opened by the operator, whose session may since have ended.
    pub as_operator: bool,
    /// The names that tables have brought since the last save.
    pub names: Names,
    /// A table that is not added until somebody has checked its columns.
    pub table: Option<TableChoice>,
    /// What somebody says that a table's columns hold.
    columns: Vec<ColumnRole>,
    /// Whether a table is only to be shown, however plain its columns are.
    only_shows: bool,
    /// The editor's rows as JSON, which stand in for the markup.
    rows: Option<Bytes>,
    addition: Option<Addition>,
    /// The category for added entries that have none.
    into: Option<String>,
}

enum Addition {
    Markup(String),
    Pasted(Bytes),
    File(Bytes),
}

impl Submission {
    pub fn new(draft: Draft, revision: Option<i64>) -> Self {
        Self { draft, revision, ..Self::default() }
    }

    pub async fn read(form: Result<Multipart, MultipartRejection>) -> Result<Self, Failure> {
        let mut form = form.map_err(|why| {
            Failure::new(why.status(), format!("the form could not be read: {why}"))
        })?;
        let mut submission = Self::default();
        while let Some(field) = form.next_field().await.map_err(unreadable)? {
            let name = field.name().unwrap_or_default().to_owned();
            let has_file = field.file_name().is_some_and(|name| !name.is_empty());
            let bytes = field.bytes().await.map_err(unreadable)?;
            let text = || String::from_utf8_lossy(&bytes);
            match name.as_str() {
                "title" => submission.draft.title = text().into(),
                "text" => submission.draft.text = roster::unix_lines(&text()),
                "revision" => submission.revision = text().parse().ok(),
                "form" => submission.form = Secret::parse(&text()),
                "as_operator" => submission.as_operator = true,
                "into" => submission.into = category_name(&text()),
                "rows" => submission.rows = Some(bytes),
                "added" if !bytes.is_empty() => {
                    submission.addition = Some(Addition::Markup(text().into()))
                }
                "names" if !bytes.is_empty() => {
                    submission.names =
                        serde_json::from_slice(&bytes).map_err(Failure::bad_request)?
                }
                "column" => submission.columns.push(text().parse().map_err(Failure::bad_request)?),
                "show" => submission.only_shows = true,
                "pasted" | "table" => submission.addition = Some(Addition::Pasted(bytes)),
                "file" if has_file => {
                    // Any columns so far are those of an earlier table.
                    submission.columns.clear();
                    submission.addition = Some(Addition::File(bytes))
                }
                _ => {}
            }
        }
        Ok(submission)
    }

    pub fn names_json(&self) -> String {
        serde_json::to_string(&self.names).unwrap_or_default()
    }

    /// Merges the rows and any addition into the markup. Returns sentences on what was added and
    /// left out.
    pub fn settle(&mut self) -> Result<String, Failure> {
        if let Some(rows) = self.rows.take() {
            let rows: Vec<Row> = serde_json::from_slice(&rows).map_err(|error| {
                Failure::bad_request(format!("the editor's rows could not be read: {error}"))
            })?;
            self.draft.text = outline_of(&rows).markup();
        }
        let Some(addition) = self.addition.take() else { return Ok(String::new()) };
        self.draft.check_size()?;
        let (added, skipped) = match addition {
            Addition::Markup(text) => {
                let added = Draft { text, ..Draft::default() };
                added.check_size()?;
                (Outline::read(&added.text), String::new())
            }
            Addition::Pasted(list) => self.read_list(&list, "what was pasted")?,
            Addition::File(list) => self.read_list(&list, "the file")?,
        };
        if self.table.is_some() {
            return Ok(String::new());
        }
        let mut outline = Outline::read(&self.draft.text);
        let before = outline.len();
        let offered = added.len();
        let only =
            added.entries().next().filter(|_| offered == 1).map(|(_, entry)| entry.to_string());
        outline.take_in(added, self.into.as_deref());
        let new = outline.len() - before;
        if new > 0 {
            self.draft.text = outline.markup();
        }
        Ok(match (only, offered - new) {
            (Some(entry), 0) => format!("Added {entry}.{skipped}"),
            (Some(entry), _) => format!("{entry} is here already.{skipped}"),
            (None, 0) => format!("Added {}.{skipped}", counted(new, "wiki")),
            (None, known) => {
                format!("Added {}, and had {known} already.{skipped}", counted(new, "wiki"))
            }
        })
    }

    /// Parses a pasted or uploaded list. Also returns sentences on what was left out.
    fn read_list(&mut self, bytes: &[u8], name: &str) -> Result<(Outline, String), Failure> {
        let refusal = |why| Failure::bad_request(format!("{name} could not be used: {why}"));
        if b"\n\r".iter().any(|end| bytes.iter().filter(|byte| *byte == end).count() > MOST_LINES) {
            return Err(refusal(format!(
                "it has over {MOST_LINES} lines, and a roster holds {MOST_MEMBERS} sites"
            )));
        }
        let choice =
            if self.columns.is_empty() { Choice::Nothing } else { Choice::Roles(&self.columns) };
        let mut list = SiteList::read(bytes, choice).map_err(refusal)?;
        let (outline, notes) = (list.outline(), notes(&list));
        let names =
            list.sites.iter().filter_map(|site| Some((site.host.clone(), site.name.clone()?)));
        let names = Names::from_iter(names);
        if let Some(table) =
            list.table.take_if(|it| self.only_shows || it.doubt.is_some() || it.doubts_groups)
        {
            let adds = [(outline.categories().len(), "group"), (names.len(), "name")];
            let adds = adds
                .into_iter()
                .filter(|it| it.0 > 0)
                .map(|(count, noun)| format!(", {}", counted(count, noun)));
            self.table = Some(TableChoice {
                text: SiteList::decode(bytes).map_err(refusal)?.0,
                outcome: format!(
                    "This gives {}{}.{notes}",
                    counted(outline.len(), "wiki"),
                    String::from_iter(adds)
                ),
                doubt: table
                    .doubt
                    .map(|doubt| sentence(&doubt))
                    .or(table.doubts_groups.then(|| "Check which column holds the groups.".into())),
                headings: table.headings,
                roles: table.roles,
                first_rows: table.first_rows,
            });
        } else if outline.is_empty() {
            let first = list.skipped.first().map(|first| format!(" ({first})"));
            return Err(refusal(format!("it names no site{}", first.unwrap_or_default())));
        } else {
            self.names.extend(names);
        }
        Ok((outline, notes))
    }
}

/// Joins the first few of these, and counts the rest.
pub(super) fn some_of(all: impl ExactSizeIterator<Item = String>) -> String {
    let more = all.len().checked_sub(MOST_NAMED + 1).map(|rest| format!("and {} more", rest + 1));
    Vec::from_iter(all.take(MOST_NAMED).map(|it| shorten(&it, 160)).chain(more)).join("; ")
}

fn notes(list: &SiteList) -> String {
    let mut notes = String::new();
    if !list.skipped.is_empty() {
        let skipped = some_of(list.skipped.iter().map(ToString::to_string));
        notes += &format!(" Skipped {}: {skipped}.", counted(list.skipped.len(), "line"));
    }
    let again = list.filed_again();
    if !again.is_empty() {
        let again = some_of(
            again.into_iter().map(|(host, category)| format!("{host} is not also in “{category}”")),
        );
        notes += &format!(" A wiki has one category, so {again}.");
    }
    notes + &list.encoding_note().map(|note| format!(" {note}")).unwrap_or_default()
}

fn unreadable(error: MultipartError) -> Failure {
    let why = match error.status() {
        StatusCode::PAYLOAD_TOO_LARGE => format!(
            "the form is over {LARGEST_BODY_MB} MB, and a roster holds {} KB: go back and shorten it",
            LONGEST_TEXT / 1000
        ),
        _ => format!("the form could not be read: {}", error.body_text()),
    };
    Failure::new(error.status(), why)
}

//! The editor's form as it arrives, with whatever was pasted or uploaded.

use app::data::rosters::Row;
use axum::{
    extract::{
        Multipart,
        multipart::{MultipartError, MultipartRejection},
    },
    http::StatusCode,
};
use bytes::Bytes;
use protocol::{
    import::SiteList,
    roster::{self, LONGEST_TEXT, MOST_MEMBERS, Outline, category_name},
    text::counted,
};
use service::{Secret, rosters::Draft};

use crate::http::admission::LARGEST_BODY_MB;
use crate::{http::failure::Failure, views::roster_preview::outline_of};

/// The most lines in a pasted or uploaded list, which bounds the time to parse it. This is far
/// above a roster's own limit, so that text which is too long can still be handed back.
const MOST_LINES: usize = 25_000;

#[derive(Default)]
pub(super) struct Submission {
    pub draft: Draft,
    pub revision: Option<i64>,
    pub form: Option<Secret>,
    /// Whether the editor was opened by the operator, whose session may since have ended.
    pub as_operator: bool,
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
                "pasted" => submission.addition = Some(Addition::Pasted(bytes)),
                "file" if has_file => submission.addition = Some(Addition::File(bytes)),
                _ => {}
            }
        }
        Ok(submission)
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
            Addition::Pasted(list) => read_list(&list, "what was pasted")?,
            Addition::File(list) => read_list(&list, "the file")?,
        };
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
}

/// Parses a pasted or uploaded list. Also returns a sentence on the lines that were skipped.
fn read_list(bytes: &[u8], name: &str) -> Result<(Outline, String), Failure> {
    let refusal = |why| Failure::bad_request(format!("{name} could not be used: {why}"));
    if b"\n\r".iter().any(|end| bytes.iter().filter(|byte| *byte == end).count() > MOST_LINES) {
        return Err(refusal(format!(
            "it has over {MOST_LINES} lines, and a roster holds {MOST_MEMBERS} sites"
        )));
    }
    let list = SiteList::parse(bytes).map_err(refusal)?;
    let outline = list.outline();
    if outline.is_empty() {
        let first = list.skipped.first().map(|first| format!(" ({first})"));
        return Err(refusal(format!("it names no site{}", first.unwrap_or_default())));
    }
    let skipped = list.skipped.first().map(|first| {
        format!(" Skipped {}, first on {first}.", counted(list.skipped.len(), "line"))
    });
    let encoding = list.encoding_note().map(|note| format!(" {note}"));
    Ok((outline, skipped.into_iter().chain(encoding).collect()))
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

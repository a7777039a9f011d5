//! The editor's form as it arrives, with its uploaded file.

use std::collections::HashSet;

use axum::{
    extract::{Multipart, multipart::MultipartError},
    http::StatusCode,
};
use bytes::Bytes;
use protocol::{
    import::SiteList,
    roster::{self, LONGEST_TEXT, Line},
};

use crate::http::failure::Failure;

/// Far above a roster's own limit, so that text which is too long can still be handed back.
pub(super) const LARGEST_MB: usize = 8;

#[derive(Default)]
pub(super) struct Submission {
    pub title: String,
    pub text: String,
    pub revision: Option<i64>,
    file: Option<Bytes>,
}

impl Submission {
    pub fn new(title: String, text: String, revision: Option<i64>) -> Self {
        Self { title, text, revision, file: None }
    }

    pub async fn read(mut form: Multipart) -> Result<Self, Failure> {
        let mut submission = Self::default();
        while let Some(field) = form.next_field().await.map_err(unreadable)? {
            let name = field.name().unwrap_or_default().to_owned();
            let has_file = field.file_name().is_some_and(|name| !name.is_empty());
            let bytes = field.bytes().await.map_err(unreadable)?;
            let text = || String::from_utf8_lossy(&bytes);
            match name.as_str() {
                "title" => submission.title = text().into(),
                "text" => submission.text = roster::unix_lines(&text()),
                "revision" => submission.revision = text().parse().ok(),
                "file" if has_file => submission.file = Some(bytes),
                _ => {}
            }
        }
        Ok(submission)
    }

    /// Appends what the file lists and the text lacks. Returns a sentence on what it left out.
    pub fn take_in_file(&mut self) -> Result<String, Failure> {
        let Some(file) = self.file.take() else { return Ok(String::new()) };
        let refusal = |why| Failure::bad_request(format!("the file could not be used: {why}"));
        let mut list = SiteList::parse(&file).map_err(refusal)?;
        if list.sites.is_empty() && list.includes.is_empty() {
            return Err(refusal("it names no site".into()));
        }
        let (mut hosts, mut includes) = (HashSet::new(), HashSet::new());
        for line in roster::parse(&self.text) {
            match line {
                Line::Sites(listed, _) => hosts.extend(listed),
                Line::Include(include) => includes.extend([include]),
                _ => {}
            }
        }
        list.sites.retain(|site| !hosts.contains(&site.host));
        list.includes.retain(|include| !includes.contains(include));
        self.text = format!("{}\n\n{}", self.text.trim(), list.markup()).trim().to_owned();
        Ok(list.skipped.first().map_or_else(String::new, |first| {
            let count = list.skipped.len();
            format!(
                " Skipped {count} of the file’s entries, first on line {}: {}.",
                first.line, first.why
            )
        }))
    }
}

fn unreadable(error: MultipartError) -> Failure {
    let why = match error.status() {
        StatusCode::PAYLOAD_TOO_LARGE => format!(
            "the form is over {LARGEST_MB} MB, and a roster holds {} KB: go back and shorten it",
            LONGEST_TEXT / 1000
        ),
        _ => format!("the form could not be read: {}", error.body_text()),
    };
    Failure::new(error.status(), why)
}

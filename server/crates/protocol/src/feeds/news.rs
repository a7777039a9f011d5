//! An entry's body: who did what to a page, and what is new on it.

use html_escape::{encode_double_quoted_attribute as attribute, encode_text};

use crate::{
    Host, ItemKind, SafeHtml,
    changes::Change,
    diff::{Diff, Fate},
    text::{counted, printable, shorten},
};

/// How many of an item's changes its entry shows.
pub const MOST_TOLD: usize = 8;
/// How many characters are shown of new words, and on each side of them.
const LONGEST_NEW: usize = 1000;
const CONTEXT: usize = 200;

pub struct News<'a> {
    pub kind: ItemKind,
    pub site: &'a Host,
    pub forked_from: Option<&'a Host>,
    pub opening: &'a SafeHtml,
    /// The paragraph that was written last.
    pub excerpt: Option<&'a SafeHtml>,
    /// The URL of the picture that the item quotes.
    pub picture: Option<String>,
    /// What the key of one of the page's pictures is appended to.
    pub pictures: String,
    pub diff: Option<String>,
}

fn picture(url: &str) -> String {
    format!("<p><img src=\"{}\" alt=\"A picture on the page\"></p>", attribute(url))
}

/// Draws a paragraph as it is now. What was removed is left out, since a feed reader would keep it
/// for ever.
fn paragraph(diff: &Diff) -> String {
    let run = |(index, (fate, words)): (usize, &(Fate, String))| {
        let length = words.chars().count();
        let end = || String::from_iter(words.chars().skip(length - CONTEXT));
        match fate {
            Fate::Deleted => String::new(),
            Fate::Inserted if diff.len() == 1 => encode_text(&shorten(words, LONGEST_NEW)).into(),
            Fate::Inserted => format!("<ins>{}</ins>", encode_text(&shorten(words, LONGEST_NEW))),
            Fate::Kept if length <= 2 * CONTEXT => encode_text(words).into(),
            Fate::Kept if index == 0 => format!("…{}", encode_text(&end())),
            Fate::Kept if index + 1 == diff.len() => encode_text(&shorten(words, CONTEXT)).into(),
            Fate::Kept => encode_text(&(shorten(words, CONTEXT) + &end())).into(),
        }
    };
    format!("<p>{}</p>", String::from_iter(diff.iter().enumerate().map(run)))
}

impl News<'_> {
    /// Puts the line that says what happened above `body`, and the link to the diff below it.
    pub fn around(&self, body: &SafeHtml) -> SafeHtml {
        let site = self.site;
        let what = match (self.kind, self.forked_from) {
            (ItemKind::Created, _) => format!("Created on {site}"),
            (ItemKind::Edited, None) => format!("Edited on {site}"),
            (ItemKind::Edited, Some(source)) => {
                format!("Edited on {site}, after a fork from {source}")
            }
            (ItemKind::Forked, None) => format!("Forked to {site}"),
            (ItemKind::Forked, Some(source)) => format!("Forked to {site} from {source}"),
        };
        let link = |url| format!("<p><a href=\"{}\">What changed</a></p>", attribute(url));
        let link = self.diff.as_ref().map(link).unwrap_or_default();
        SafeHtml::from_escaped(format!("{}{link}", body.as_str())).under(&what)
    }

    /// `diffs` has one diff for each of the first `changes`.
    pub fn html(&self, changes: &[Change], diffs: &[Diff]) -> SafeHtml {
        let mut parts = Vec::new();
        let mut has_picture = false;
        // A new page's first paragraph is better shown as its opening, which keeps its links.
        let mut awaits_opening = self.kind == ItemKind::Created;
        for (change, diff) in changes.iter().zip(diffs) {
            parts.push(match change {
                Change::Added { .. } if std::mem::take(&mut awaits_opening) => {
                    self.opening.as_str().into()
                }
                Change::Added { .. } | Change::Changed { .. } => paragraph(diff),
                Change::Picture { after: Some(key), .. } => {
                    has_picture = true;
                    picture(&format!("{}{key}", self.pictures))
                }
                _ => continue,
            });
        }
        let untold =
            changes.iter().map(|it| if let Change::More { count } = it { *count } else { 1 });
        let untold = untold.sum::<usize>() - parts.len();
        if parts.is_empty() {
            parts.push(self.excerpt.unwrap_or(self.opening).as_str().into());
        } else if untold > 0 {
            parts.push(format!("<p>And {}.</p>", counted(untold, "more change")));
        }
        parts.extend(self.picture.as_deref().filter(|_| !has_picture).map(picture));
        self.around(&SafeHtml::from_escaped(printable(&parts.concat()).into()))
    }
}

//! Works out how a paragraph changed, word by word.

use std::time::{Duration, Instant};

use similar::{Algorithm, ChangeTag, capture_diff_slices_deadline};
use unicode_normalization::char::is_combining_mark;

use super::{changes::Change, links::without_links};
use crate::text::is_spaceless;

/// Only this many changed paragraphs in a list are compared word by word. The rest are shown as
/// replaced whole.
const MOST_COMPARED: usize = 40;

pub type Diff = Vec<(Fate, String)>;

/// Returns one diff for each change. Links are shown as their labels, unless that would hide the
/// change.
pub fn diffs(changes: &[Change]) -> Vec<Diff> {
    let mut compared = 0;
    let diff = |change: &Change| match change {
        Change::Added { text } => vec![(Fate::Inserted, without_links(text))],
        Change::Moved { text } => vec![(Fate::Kept, without_links(text))],
        Change::Removed { text } => vec![(Fate::Deleted, without_links(text))],
        Change::More { .. } | Change::Picture { .. } => Vec::new(),
        Change::Link { before, after } => {
            vec![(Fate::Deleted, before.clone()), (Fate::Inserted, after.clone())]
        }
        Change::Changed { before, after } => {
            compared += 1;
            match (without_links(before), without_links(after)) {
                (old, new) if compared > MOST_COMPARED => {
                    vec![(Fate::Deleted, old), (Fate::Inserted, new)]
                }
                (old, new) if old == new => word_diff(before, after),
                (old, new) => word_diff(&old, &new),
            }
        }
    };
    changes.iter().map(diff).collect()
}

/// Splits a text into words, runs of spaces, and single other characters.
pub(super) fn tokens(mut text: &str) -> Vec<&str> {
    let is_in_a_word = |c: char| c.is_alphanumeric() && !is_spaceless(c) || is_combining_mark(c);
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let belongs = |c: char| match first {
            _ if first.is_whitespace() => c.is_whitespace(),
            _ if is_in_a_word(first) => is_in_a_word(c),
            _ => is_combining_mark(c),
        };
        let end = text
            .char_indices()
            .skip(1)
            .find(|(_, c)| !belongs(*c))
            .map_or(text.len(), |(at, _)| at);
        tokens.push(&text[..end]);
        text = &text[end..];
    }
    tokens
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Kept,
    Inserted,
    Deleted,
}

/// Returns runs of words that were kept, inserted or deleted. Without the inserted runs they spell
/// `before`, and without the deleted runs they spell `after`.
pub fn word_diff(before: &str, after: &str) -> Vec<(Fate, String)> {
    let (before, after) = (tokens(before), tokens(after));
    let deadline = Instant::now() + Duration::from_millis(50);
    let steps = capture_diff_slices_deadline(Algorithm::Myers, &before, &after, Some(deadline));
    let mut runs: Vec<(Fate, String)> = Vec::new();
    let (mut deleted, mut inserted, mut gap) = (String::new(), String::new(), String::new());
    for change in steps.iter().flat_map(|step| step.iter_changes(&before, &after)) {
        let in_rewrite = !(deleted.is_empty() && inserted.is_empty());
        match change.tag() {
            // A lone space between two changed words belongs to the rewrite.
            ChangeTag::Equal if in_rewrite && change.value().trim().is_empty() => {
                gap.push_str(change.value())
            }
            ChangeTag::Equal => {
                flush(&mut runs, [&mut deleted, &mut inserted, &mut gap]);
                match runs.last_mut() {
                    Some((Fate::Kept, run)) => run.push_str(change.value()),
                    _ => runs.push((Fate::Kept, change.value().to_owned())),
                }
            }
            tag => {
                deleted.push_str(&gap);
                inserted.push_str(&std::mem::take(&mut gap));
                if tag == ChangeTag::Delete { &mut deleted } else { &mut inserted }
                    .push_str(change.value());
            }
        }
    }
    flush(&mut runs, [&mut deleted, &mut inserted, &mut gap]);
    runs
}

fn flush(runs: &mut Vec<(Fate, String)>, pending: [&mut String; 3]) {
    let fates = [Fate::Deleted, Fate::Inserted, Fate::Kept];
    runs.extend(
        fates.into_iter().zip(pending.map(std::mem::take)).filter(|(_, run)| !run.is_empty()),
    );
}

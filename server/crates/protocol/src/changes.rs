//! What a burst of edits did to a story, paragraph by paragraph and word by word.

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use serde::{Deserialize, Serialize};
use similar::{ChangeTag, TextDiff};

use crate::{
    journal::{Burst, Edit},
    markup,
    page::{Page, StoryItem},
    text,
};

const MOST_CHANGES: usize = 40;
const LONGEST_PARAGRAPH: usize = 4000;

/// An item's share of the journal. This is a storage format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "change", rename_all = "lowercase")]
pub enum Change {
    Added {
        text: String,
    },
    Changed {
        before: String,
        after: String,
    },
    Moved {
        text: String,
    },
    Removed {
        text: String,
    },
    /// Stands for the changes past the cap.
    More {
        count: usize,
    },
}

#[derive(Debug, Default)]
pub struct Changes<'a> {
    pub list: Vec<Change>,
    /// The story item that the burst wrote last.
    pub last_written: Option<&'a StoryItem>,
}

impl Page {
    /// In story order, removals last. Empty when the journal cannot be trusted.
    pub fn changes(&self, burst: &Burst) -> Changes<'_> {
        if !burst.in_order {
            return Changes::default();
        }
        let before = self.items_before(burst.start);
        let (mut written, mut moved, mut removed) = (Vec::new(), HashSet::new(), Vec::new());
        for action in self.journal.iter().skip(burst.start) {
            match &action.edit {
                Edit::Create { story } => written.extend(story.iter().map(|item| item.id.as_str())),
                Edit::Write { item } => written.push(&item.id),
                Edit::Move { id } => _ = moved.insert(id.as_str()),
                Edit::Remove { id } => removed.push(id.as_str()),
                Edit::Fork | Edit::Nothing => {}
            }
        }
        let turn_of: HashMap<&str, usize> = written.into_iter().zip(0..).collect();

        let (mut list, mut rewritten) = (Vec::new(), Vec::new());
        let mut accounted = HashSet::from([""]);
        for item in
            self.story.iter().filter(|item| accounted.insert(&item.id) && item.has_content())
        {
            let earlier = before.get(item.id.as_str()).filter(|earlier| earlier.has_content());
            match (turn_of.get(item.id.as_str()), earlier) {
                (Some(turn), earlier)
                    if earlier.is_none_or(|earlier| earlier.text.trim() != item.text.trim()) =>
                {
                    rewritten.push((turn, item));
                    list.push(match earlier {
                        Some(earlier) => rewrite(earlier, item),
                        None => Change::Added { text: capped(&wording(item)) },
                    });
                }
                _ if moved.contains(item.id.as_str()) => {
                    list.push(Change::Moved { text: text::shorten(&wording(item), 200) })
                }
                _ => {}
            }
        }
        let gone =
            removed.into_iter().filter(|id| accounted.insert(id)).filter_map(|id| before.get(id));
        list.extend(
            gone.filter(|item| item.has_content())
                .map(|item| Change::Removed { text: capped(&wording(item)) }),
        );
        if list.len() > MOST_CHANGES {
            let count = list.split_off(MOST_CHANGES).len();
            list.push(Change::More { count });
        }
        Changes {
            list,
            last_written: rewritten.into_iter().max_by_key(|(turn, _)| *turn).map(|(_, item)| item),
        }
    }
}

/// The text as its author typed it, so that a changed link shows as a change.
fn wording(item: &StoryItem) -> String {
    let text = match item.kind.as_str() {
        "reference" | "html" => markup::plain_text(item),
        "paragraph" | "markdown" => item.text.clone(),
        kind => format!("({kind}) {}", item.text),
    };
    text.trim().to_owned()
}

fn capped(text: &str) -> String {
    text::shorten(text, LONGEST_PARAGRAPH)
}

/// Where the cap could cut off the first difference, the start that both share goes instead.
fn rewrite(earlier: &StoryItem, item: &StoryItem) -> Change {
    const CONTEXT: usize = 200;
    let words = (wording(earlier), wording(item));
    // With the same words, the difference is in the markup.
    let (before, after) =
        if words.0 == words.1 { (&earlier.text, &item.text) } else { (&words.0, &words.1) };
    let shared = before.bytes().zip(after.bytes()).take_while(|(a, b)| a == b).count();
    if shared < LONGEST_PARAGRAPH / 2 || before.len().max(after.len()) <= LONGEST_PARAGRAPH {
        return Change::Changed { before: capped(before), after: capped(after) };
    }
    let near = before.floor_char_boundary(shared - CONTEXT);
    let start =
        before[..near].rfind(' ').filter(|at| near - at < CONTEXT).map_or(near, |at| at + 1);
    let rest = |text: &str| format!("… {}", capped(&text[start..]));
    Change::Changed { before: rest(before), after: rest(after) }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Kept,
    Inserted,
    Deleted,
}

/// Runs of words. Without the inserted ones they spell `before`, without the deleted ones `after`.
pub fn word_diff(before: &str, after: &str) -> Vec<(Fate, String)> {
    let diff = TextDiff::configure().timeout(Duration::from_millis(50)).diff_words(before, after);
    let mut runs: Vec<(Fate, String)> = Vec::new();
    let (mut deleted, mut inserted, mut gap) = (String::new(), String::new(), String::new());
    for change in diff.iter_all_changes() {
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

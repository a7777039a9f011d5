//! Works out how a story changed, paragraph by paragraph.

use std::{
    collections::{HashMap, HashSet},
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};
use similar::{Algorithm, capture_diff_slices_deadline};

use super::{journal::Edit, links::without_links, markup, page::Page, picture, story::StoryItem};
use crate::text;

/// The most changes that one river item lists.
pub const MOST_CHANGES: usize = 40;
const LONGEST_PARAGRAPH: usize = 4000;

/// One change to a story, as a river item reports it. This is a storage format.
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
    /// A picture was added, replaced or removed. Each is named by its address's fingerprint, or by
    /// its hash.
    Picture {
        before: Option<String>,
        after: Option<String>,
    },
    /// A link leads to another address.
    Link {
        before: String,
        after: String,
    },
    /// The number of further changes that were left out because of the cap.
    More {
        count: usize,
    },
}

#[derive(Debug, Default)]
pub struct Changes<'a> {
    pub list: Vec<Change>,
    /// The story item that was written last.
    pub last_written: Option<&'a StoryItem>,
}

impl Page {
    /// Returns the changes made by the journal's actions from index `start` on, in story order with
    /// removals last.
    pub fn changes(&self, start: usize) -> Changes<'_> {
        let before = self.story_after(start);
        if before.iter().copied().eq(&self.story) {
            return Changes::default();
        }
        let before: HashMap<&str, &StoryItem> =
            before.into_iter().map(|item| (item.id.as_str(), item)).collect();
        let mut written = Vec::new();
        let mut moved = HashSet::new();
        let mut removed = Vec::new();
        for action in self.journal.iter().skip(start) {
            match &action.edit {
                Edit::Create { story } => written.extend(story.iter().map(|item| item.id.as_str())),
                Edit::Write { item, .. } => written.push(&item.id),
                Edit::Move { id, .. } => _ = moved.insert(id.as_str()),
                Edit::Remove { id } => removed.push(id.as_str()),
                Edit::Fork | Edit::Nothing => {}
            }
        }
        let turn_of: HashMap<&str, usize> = written.into_iter().zip(0..).collect();

        let mut list = Vec::new();
        let mut rewritten = Vec::new();
        let mut accounted = HashSet::from([""]);
        for item in
            self.story.iter().filter(|item| accounted.insert(&item.id) && item.has_content())
        {
            let earlier = before.get(item.id.as_str()).filter(|earlier| earlier.has_content());
            match (turn_of.get(item.id.as_str()), earlier) {
                (Some(turn), earlier)
                    if earlier.is_none_or(|earlier| !earlier.looks_same_as(item)) =>
                {
                    rewritten.push((turn, item));
                    list.extend(described(earlier.copied(), Some(item)));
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
            gone.filter(|item| item.has_content()).flat_map(|item| described(Some(item), None)),
        );
        Changes {
            list: at_most(MOST_CHANGES, list),
            last_written: rewritten.into_iter().max_by_key(|(turn, _)| *turn).map(|(_, item)| item),
        }
    }
}

/// Returns the changes that turn the story `before` into `after`, in order. Here `last_written` is
/// the first item that was added or rewritten.
pub fn between<'a>(before: &[&StoryItem], after: &[&'a StoryItem], most: usize) -> Changes<'a> {
    let before: Vec<&StoryItem> =
        before.iter().copied().filter(|item| item.has_content()).collect();
    let after: Vec<&StoryItem> = after.iter().copied().filter(|item| item.has_content()).collect();
    // Items are matched by id. An item whose id the other story lacks is matched by its content
    // instead.
    let ids = |story: &[&StoryItem]| {
        story.iter().map(|item| text::fingerprint([item.id.as_str()])).collect::<HashSet<i64>>()
    };
    let shared = &ids(&before) & &ids(&after);
    let key = |item: &&StoryItem| match text::fingerprint([item.id.as_str()]) {
        id if shared.contains(&id) && !item.id.is_empty() => id,
        _ => text::fingerprint(item.shown()),
    };
    let (old, new): (Vec<i64>, Vec<i64>) =
        (before.iter().map(key).collect(), after.iter().map(key).collect());
    let earlier: HashMap<_, _> = old.iter().zip(&before).collect();
    let stays: HashSet<_> = new.iter().collect();
    let steps = capture_diff_slices_deadline(
        Algorithm::Myers,
        &old,
        &new,
        Some(Instant::now() + Duration::from_millis(50)),
    );
    let mut list = Vec::new();
    let mut last_written = None;
    for step in steps.iter().flat_map(|step| step.iter_changes(&old, &new)) {
        match (step.old_index(), step.new_index().map(|at| after[at]), earlier.get(&step.value())) {
            (Some(at), None, _) if !stays.contains(&step.value()) => {
                list.extend(described(Some(before[at]), None))
            }
            (None, Some(item), None) => {
                last_written.get_or_insert(item);
                list.extend(described(None, Some(item)));
            }
            (at, Some(item), Some(&&former)) => match at.map_or(former, |at| before[at]) {
                former if !former.looks_same_as(item) => {
                    last_written.get_or_insert(item);
                    list.extend(described(Some(former), Some(item)));
                }
                _ if at.is_none() => {
                    list.push(Change::Moved { text: text::shorten(&wording(item), 200) })
                }
                _ => {}
            },
            _ => {}
        }
    }
    Changes { list: at_most(most, list), last_written }
}

/// Describes an item that was added, rewritten or removed: its words, its links and its pictures.
fn described(before: Option<&StoryItem>, after: Option<&StoryItem>) -> Vec<Change> {
    let pictures = replaced(before, after, |item| match &item.picture {
        Some(fingerprint) if item.is_picture() => vec![fingerprint.clone()],
        _ if item.kind == "graphviz" => Vec::new(),
        _ => item.picture_addresses().iter().map(|it| picture::fingerprint(it)).collect(),
    });
    let mut others = Vec::new();
    if before.is_some() && after.is_some() {
        others.extend(replaced(before, after, addresses).into_iter().filter_map(
            |(before, after)| {
                Some(Change::Link { before: capped(&before?), after: capped(&after?) })
            },
        ));
    }
    others.extend(pictures.into_iter().map(|(before, after)| Change::Picture { before, after }));
    let words = |item: Option<&StoryItem>| item.map(|item| without_links(&wording(item)));
    // A picture alone has no words, and a new address may be all that changed.
    let says_nothing =
        !others.is_empty() && words(before).unwrap_or_default() == words(after).unwrap_or_default();
    let text = match (before, after) {
        _ if says_nothing => None,
        (Some(before), Some(after)) => Some(rewrite(before, after)),
        (None, Some(item)) => Some(Change::Added { text: capped(&wording(item)) }),
        (item, None) => item.map(|item| Change::Removed { text: capped(&wording(item)) }),
    };
    text.into_iter().chain(others).collect()
}

/// Returns the addresses that an item links to, other than by a page's title.
fn addresses(item: &StoryItem) -> Vec<String> {
    const OWN: &str = "http://this.wiki.invalid";
    if !item.is_reference() && !item.text.contains('/') {
        return Vec::new();
    }
    let html = markup::quote(item, &format!("{OWN}/page"), LONGEST_PARAGRAPH);
    let pictures = item.picture_addresses();
    let addresses = html.addresses().map(|it| it.trim_start_matches(OWN).to_owned());
    addresses.filter(|it| !it.starts_with("/page") && !pictures.contains(it)).collect()
}

/// Pairs the parts that only `before` has with those that only `after` has, in order.
fn replaced(
    before: Option<&StoryItem>,
    after: Option<&StoryItem>,
    parts: impl Fn(&StoryItem) -> Vec<String>,
) -> Vec<(Option<String>, Option<String>)> {
    let [old, new] = [before, after].map(|item| item.map(&parts).unwrap_or_default());
    let only_in = |one: &[String], other: &[String]| {
        let other: HashSet<&String> = other.iter().collect();
        Vec::from_iter(one.iter().filter(|part| !other.contains(part)).cloned())
    };
    let (old, new) = (only_in(&old, &new), only_in(&new, &old));
    (0..old.len().max(new.len())).map(|at| (old.get(at).cloned(), new.get(at).cloned())).collect()
}

fn at_most(most: usize, mut list: Vec<Change>) -> Vec<Change> {
    if list.len() > most {
        let count = list.split_off(most).len();
        list.push(Change::More { count });
    }
    list
}

/// Returns the text by which an item's changes are shown. A paragraph keeps its links as they were
/// typed, so a changed link shows as a change.
pub(super) fn wording(item: &StoryItem) -> String {
    let text = match item.kind.as_str() {
        "reference" | "html" | "markdown" => markup::plain_text(item),
        "paragraph" if item.text.contains('<') => markup::plain_text(item),
        "paragraph" => item.text.clone(),
        kind => format!("({kind}) {}", item.text),
    };
    text.trim().to_owned()
}

fn capped(text: &str) -> String {
    text::shorten(text, LONGEST_PARAGRAPH)
}

/// Describes a rewritten item. If the length cap could cut off the first difference, the start that
/// both versions share is dropped instead.
fn rewrite(earlier: &StoryItem, item: &StoryItem) -> Change {
    const CONTEXT: usize = 200;
    let words = (wording(earlier), wording(item));
    // If the words are the same, the difference is in the markup.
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

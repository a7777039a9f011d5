//! Merging two edits of one roster, so that both keep their changes.

use std::{
    collections::{HashMap, HashSet},
    hash::Hash,
    time::{Duration, Instant},
};

use similar::{Algorithm, DiffOp, capture_diff_slices_deadline};

use super::outline::{Entry, Outline};

/// The time allowed for comparing two orders. After it, some entries that did not move may count as
/// moved.
const DIFF_TIMEOUT: Duration = Duration::from_millis(200);

/// Checking that a move was kept takes a pass over its list.
const MOST_MOVES_CHECKED: usize = 100;

type Category = Option<String>;

/// One version of the roster. A category that appears twice is treated as one.
#[derive(Default)]
struct Side {
    categories: Vec<Category>,
    entries: HashMap<Category, Vec<Entry>>,
    category_of: HashMap<Entry, Category>,
}

impl Side {
    fn new(outline: &Outline, new_names: &HashMap<Category, Category>) -> Self {
        let mut side = Self::default();
        for group in outline.groups() {
            let category = new_names.get(&group.category).unwrap_or(&group.category);
            if !side.has(category) {
                side.categories.push(category.clone());
            }
            side.entries.entry(category.clone()).or_default().extend(group.entries.clone());
            side.category_of
                .extend(group.entries.iter().map(|entry| (entry.clone(), category.clone())));
        }
        side
    }

    fn has(&self, category: &Category) -> bool {
        self.entries.contains_key(category)
    }

    /// Maps each category that `edit` renamed to its new name. A category counts as renamed if it
    /// is gone, and a new one has more of its entries than any other new one, or else stands in its
    /// place while one of the two is empty.
    fn renamed_in(&self, edit: &Self) -> HashMap<Category, Category> {
        let new_name = |(index, old): (usize, &Category)| {
            let mut counts: HashMap<&Category, usize> = HashMap::new();
            let targets = self.entries[old].iter().filter_map(|entry| edit.category_of.get(entry));
            targets
                .filter(|new| !self.has(new))
                .for_each(|new| *counts.entry(new).or_default() += 1);
            let in_its_place = edit.categories.get(index).filter(|new| !self.has(new));
            let fullest = counts
                .into_iter()
                .max_by_key(|(new, count)| (*count, Some(*new) == in_its_place, *new));
            let is_unclaimed = |new: &&Category| {
                let entries = &edit.entries[*new];
                entries.is_empty()
                    || self.entries[old].is_empty()
                        && entries.iter().all(|it| !self.category_of.contains_key(it))
            };
            let new = fullest.map(|(new, _)| new).or(in_its_place.filter(is_unclaimed))?;
            Some((old.clone(), new.clone()))
        };
        self.categories
            .iter()
            .enumerate()
            .filter(|(_, old)| !edit.has(old))
            .filter_map(new_name)
            .collect()
    }
}

fn as_written(outline: &Outline) -> Side {
    Side::new(outline, &HashMap::new())
}

pub struct Merged {
    pub outline: Outline,
    /// The changes that could not be kept, each in a few words.
    pub lost: Vec<String>,
}

fn quoted(category: &Category) -> String {
    category.as_ref().map_or("no category".into(), |name| format!("“{name}”"))
}

/// Merges two edits of `base`. The result has what either edit added, and lacks what either
/// removed. Where both moved or renamed the same thing, `mine` wins.
pub fn merge(base: &Outline, mine: &Outline, theirs: &Outline) -> Merged {
    let mut lost = Vec::new();
    let [before, my_edit, their_edit] = [base, mine, theirs].map(as_written);
    let mut new_names = before.renamed_in(&their_edit);
    for (old, new) in before.renamed_in(&my_edit) {
        let other = new_names.insert(old.clone(), new.clone());
        if let Some(other) = other.filter(|other| !my_edit.has(other)) {
            lost.push(format!("their renaming of {} to {}", quoted(&old), quoted(&other)));
            new_names.insert(other, new);
        }
    }
    let sides = [base, mine, theirs].map(|outline| Side::new(outline, &new_names));
    let categories_of = |entry: &Entry| sides.each_ref().map(|side| side.category_of.get(entry));
    let merged_category = |entry: &Entry| match categories_of(entry) {
        [Some(_), None, _] | [Some(_), _, None] => None,
        [was, mine, theirs] if mine == was => theirs,
        [_, mine, _] => mine,
    };
    for (whose, side, outline) in [("your", 1, mine), ("their", 2, theirs)] {
        for (_, entry) in outline.entries() {
            let all = categories_of(entry);
            if let Some(to) =
                all[side].filter(|_| all[side] != all[0] && all[side] != merged_category(entry))
            {
                lost.push(format!("{whose} filing of {entry} under {}", quoted(to)));
            }
        }
    }
    let mut outline = Outline::default();
    let categories = sides.each_ref().map(|side| side.categories.iter().collect());
    for category in merge_order(categories, quoted, &mut lost) {
        let entries = sides.each_ref().map(|side| {
            let own = side.entries.get(category).into_iter().flatten();
            own.filter(|entry| merged_category(entry) == Some(category)).collect()
        });
        let entries = merge_order(entries, Entry::to_string, &mut lost);
        let [was_there, in_mine, in_theirs] = sides.each_ref().map(|side| side.has(category));
        let is_removed = was_there && !(in_mine && in_theirs);
        if is_removed && !entries.is_empty() {
            lost.push(format!("the removal of {}, which has gained wikis", quoted(category)));
        }
        if let Some(name) = category.clone().filter(|_| !is_removed || !entries.is_empty()) {
            outline.open(name);
        }
        entries.into_iter().for_each(|entry| outline.push(entry.clone()));
    }
    Merged { outline, lost }
}

/// Orders everything that is in either edit. What neither edit moved keeps its order, and the rest
/// goes after whichever of those it follows in the edit that added or moved it.
fn merge_order<'a, T: Eq + Hash>(
    [base, mine, theirs]: [Vec<&'a T>; 3],
    name: fn(&T) -> String,
    lost: &mut Vec<String>,
) -> Vec<&'a T> {
    let still = [&mine, &theirs].map(|edit| unmoved(&base, edit));
    let in_theirs: HashSet<&T> = theirs.iter().copied().collect();
    let mut followers = HashMap::new();
    let mut placed = HashSet::new();
    let mut anchor = None;
    for &it in &mine {
        if !still[0].contains(it) || !in_theirs.contains(it) {
            followers.entry(anchor).or_insert_with(Vec::new).push(it);
            placed.insert(it);
        } else if still[1].contains(it) {
            anchor = Some(it);
        }
    }
    let mut merged = followers.remove(&None).unwrap_or_default();
    for &it in theirs.iter().filter(|it| !placed.contains(*it)) {
        merged.push(it);
        merged.extend(followers.remove(&Some(it)).unwrap_or_default());
    }
    let [was, is] = [&base, &merged].map(|list| positions(list));
    for (whose, edit, [own, other]) in [("your", &mine, [0, 1]), ("their", &theirs, [1, 0])] {
        let meant = positions(edit);
        let moved = edit.iter().filter(|it| was.contains_key(*it) && !still[own].contains(*it));
        for it in moved.take(MOST_MOVES_CHECKED) {
            let precedes =
                |order: &HashMap<&T, usize>, next: &T| Some(order.get(it)? < order.get(next)?);
            let passed = base.iter().filter(|next| {
                precedes(&meant, next).is_some_and(|order| Some(order) != precedes(&was, next))
            });
            let (kept, undone): (Vec<&T>, Vec<&T>) =
                passed.partition(|next| precedes(&is, next) == precedes(&meant, next));
            if undone.iter().any(|next| kept.is_empty() || still[other].contains(next)) {
                lost.push(format!("{whose} move of {}", name(it)));
            }
        }
    }
    merged
}

fn positions<'a, T: Eq + Hash>(list: &[&'a T]) -> HashMap<&'a T, usize> {
    list.iter().copied().zip(0..).collect()
}

/// Returns the largest set of values that have the same order in both lists.
fn unmoved<T: Copy + Eq + Hash>(before: &[T], after: &[T]) -> HashSet<T> {
    let deadline = Some(Instant::now() + DIFF_TIMEOUT);
    let steps = capture_diff_slices_deadline(Algorithm::Myers, before, after, deadline);
    let kept = steps.iter().filter(|step| matches!(step, DiffOp::Equal { .. }));
    kept.flat_map(|step| &after[step.new_range()]).copied().collect()
}

impl Outline {
    /// Returns the old and new name of each category that a `later` version renamed.
    pub fn renamed_in(&self, later: &Self) -> Vec<(String, String)> {
        let renamed = as_written(self).renamed_in(&as_written(later));
        renamed.into_iter().filter_map(|(old, new)| old.zip(new)).collect()
    }

    /// Returns the entries that keep their category in a `later` version, but not their position.
    pub fn reordered_in<'a>(&'a self, later: &'a Self) -> Vec<&'a Entry> {
        let [before, after] = [self, later].map(|outline| Vec::from_iter(outline.entries()));
        let present = HashSet::<_>::from_iter(before.iter().copied());
        let unmoved = unmoved(&before, &after);
        after
            .into_iter()
            .filter(|filed| present.contains(filed) && !unmoved.contains(filed))
            .map(|(_, entry)| entry)
            .collect()
    }
}

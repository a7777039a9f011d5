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
    /// is gone and all its remaining entries are under one new name.
    fn renamed_in(&self, edit: &Self) -> HashMap<Category, Category> {
        let new_name = |old: &Category| {
            let mut targets =
                self.entries[old].iter().filter_map(|entry| edit.category_of.get(entry));
            let new = targets.next().filter(|new| !self.has(new))?;
            targets.all(|target| target == new).then(|| (old.clone(), new.clone()))
        };
        self.categories.iter().filter(|old| !edit.has(old)).filter_map(new_name).collect()
    }
}

/// Merges two edits of `base`. The result has what either edit added, and lacks what either
/// removed. If both moved an entry, `mine` wins.
pub fn merge(base: &Outline, mine: &Outline, theirs: &Outline) -> Outline {
    let as_written = |outline| Side::new(outline, &HashMap::new());
    let before = as_written(base);
    let mut new_names = before.renamed_in(&as_written(theirs));
    new_names.extend(before.renamed_in(&as_written(mine)));
    let sides = [base, mine, theirs].map(|outline| Side::new(outline, &new_names));
    let merged_category =
        |entry: &Entry| match sides.each_ref().map(|side| side.category_of.get(entry)) {
            [Some(_), None, _] | [Some(_), _, None] => None,
            [was, mine, theirs] if mine == was => theirs,
            [_, mine, _] => mine,
        };
    let mut merged = Outline::default();
    for category in merge_order(sides.each_ref().map(|side| side.categories.iter().collect())) {
        let entries = merge_order(sides.each_ref().map(|side| {
            let own = side.entries.get(category).into_iter().flatten();
            own.filter(|entry| merged_category(entry) == Some(category)).collect()
        }));
        let [was_there, in_mine, in_theirs] = sides.each_ref().map(|side| side.has(category));
        let is_removed = was_there && !(in_mine && in_theirs) && entries.is_empty();
        if let Some(name) = category.clone().filter(|_| !is_removed) {
            merged.open(name);
        }
        entries.into_iter().for_each(|entry| merged.push(entry.clone()));
    }
    merged
}

/// Orders everything that is in either edit. The order is that of `theirs`, except that whatever
/// `mine` added or moved comes after what it follows in `mine`.
fn merge_order<T: Eq + Hash>([base, mine, theirs]: [Vec<&T>; 3]) -> Vec<&T> {
    let unmoved = unmoved(&base, &mine);
    let in_theirs: HashSet<&T> = theirs.iter().copied().collect();
    let mut followers = HashMap::new();
    let mut placed = HashSet::new();
    let mut anchor = None;
    for &it in &mine {
        if unmoved.contains(it) && in_theirs.contains(it) {
            anchor = Some(it);
        } else {
            followers.entry(anchor).or_insert_with(Vec::new).push(it);
            placed.insert(it);
        }
    }
    let mut merged = followers.remove(&None).unwrap_or_default();
    for it in theirs.into_iter().filter(|it| !placed.contains(it)) {
        merged.push(it);
        merged.extend(followers.remove(&Some(it)).unwrap_or_default());
    }
    merged
}

/// Returns the largest set of values that have the same order in both lists.
fn unmoved<T: Copy + Eq + Hash>(before: &[T], after: &[T]) -> HashSet<T> {
    let deadline = Some(Instant::now() + DIFF_TIMEOUT);
    let steps = capture_diff_slices_deadline(Algorithm::Myers, before, after, deadline);
    let kept = steps.iter().filter(|step| matches!(step, DiffOp::Equal { .. }));
    kept.flat_map(|step| &after[step.new_range()]).copied().collect()
}

impl Outline {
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

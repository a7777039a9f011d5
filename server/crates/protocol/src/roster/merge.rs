//! Merging two edits of one roster, so that both keep their changes.

use std::{
    collections::{HashMap, HashSet},
    hash::Hash,
    time::{Duration, Instant},
};

use similar::{Algorithm, DiffOp, capture_diff_slices_deadline};

use super::outline::{Entry, Outline};

/// Past this, more entries count as moved than were.
const TIME_FOR_ORDER: Duration = Duration::from_millis(200);

type Category = Option<String>;

/// One version of the roster. A category that stands twice is taken as one.
#[derive(Default)]
struct Side {
    categories: Vec<Category>,
    entries: HashMap<Category, Vec<Entry>>,
    homes: HashMap<Entry, Category>,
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
            side.homes.extend(group.entries.iter().map(|entry| (entry.clone(), category.clone())));
        }
        side
    }

    fn has(&self, category: &Category) -> bool {
        self.entries.contains_key(category)
    }

    /// A category is renamed if it has gone, and all that is left of it stands under one new name.
    fn renamed_in(&self, edit: &Self) -> HashMap<Category, Category> {
        let new_name = |old: &Category| {
            let mut homes = self.entries[old].iter().filter_map(|entry| edit.homes.get(entry));
            let new = homes.next().filter(|new| !self.has(new))?;
            homes.all(|home| home == new).then(|| (old.clone(), new.clone()))
        };
        self.categories.iter().filter(|old| !edit.has(old)).filter_map(new_name).collect()
    }
}

/// What either added is there, and what either removed is gone. Where both moved an entry, `mine` stands.
pub fn merge(base: &Outline, mine: &Outline, theirs: &Outline) -> Outline {
    let as_written = |outline| Side::new(outline, &HashMap::new());
    let before = as_written(base);
    let mut new_names = before.renamed_in(&as_written(theirs));
    new_names.extend(before.renamed_in(&as_written(mine)));
    let sides = [base, mine, theirs].map(|outline| Side::new(outline, &new_names));
    let home = |entry: &Entry| match sides.each_ref().map(|side| side.homes.get(entry)) {
        [Some(_), None, _] | [Some(_), _, None] => None,
        [was, mine, theirs] if mine == was => theirs,
        [_, mine, _] => mine,
    };
    let mut merged = Outline::default();
    for category in merge_order(sides.each_ref().map(|side| side.categories.iter().collect())) {
        let entries = merge_order(sides.each_ref().map(|side| {
            let own = side.entries.get(category).into_iter().flatten();
            own.filter(|entry| home(entry) == Some(category)).collect()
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

/// All that is in either edit, in their order, but with what I added or moved behind what it follows in mine.
fn merge_order<T: Eq + Hash>([base, mine, theirs]: [Vec<&T>; 3]) -> Vec<&T> {
    let unmoved = unmoved(&base, &mine);
    let in_theirs: HashSet<&T> = theirs.iter().copied().collect();
    let (mut followers, mut placed, mut anchor) = (HashMap::new(), HashSet::new(), None);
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

/// The most that stand in the same order in both.
fn unmoved<T: Copy + Eq + Hash>(before: &[T], after: &[T]) -> HashSet<T> {
    let deadline = Some(Instant::now() + TIME_FOR_ORDER);
    let steps = capture_diff_slices_deadline(Algorithm::Myers, before, after, deadline);
    let kept = steps.iter().filter(|step| matches!(step, DiffOp::Equal { .. }));
    kept.flat_map(|step| &after[step.new_range()]).copied().collect()
}

impl Outline {
    /// The entries that keep their category in a `later` version, but not their place.
    pub fn reordered_in<'a>(&'a self, later: &'a Self) -> Vec<&'a Entry> {
        let [before, after] = [self, later].map(|outline| Vec::from_iter(outline.entries()));
        let (present, unmoved) =
            (HashSet::<_>::from_iter(before.iter().copied()), unmoved(&before, &after));
        after
            .into_iter()
            .filter(|filed| present.contains(filed) && !unmoved.contains(filed))
            .map(|(_, entry)| entry)
            .collect()
    }
}

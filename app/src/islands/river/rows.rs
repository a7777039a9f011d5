//! Laying out a list of items in rows, with days, wiki headings and folds.

use std::sync::Arc;

use crate::{
    data::item::Item,
    ui::time::{DAY, date},
};

/// A longer run from one wiki on one day is a burst, and folds into one line.
const LONGEST_RUN: usize = 4;
/// Untouched forks of one page that are this close in time are merged into one entry.
const FORKS_MERGE_WITHIN: i64 = 7 * DAY;

#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Entry {
    pub item: Arc<Item>,
    /// Earlier forks of the same text, by other wikis.
    pub other_forks: Vec<Arc<Item>>,
}

/// Rows are flat rather than nested, so that a new one leaves the others' elements alone.
#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Row {
    Day(String),
    /// A wiki's heading. The oldest item under it tells it apart from the wiki's other headings.
    Heading {
        site: String,
        oldest: i64,
    },
    Entry(Entry),
    Fold(Vec<Entry>),
}

pub struct Layout<'a> {
    pub muted: &'a [String],
    /// The positions across which nothing is folded or merged.
    pub cuts: &'a [i64],
    pub headings: bool,
    pub folds: bool,
    /// Shifts a moment into the time zone by which days are divided.
    pub local: &'a dyn Fn(i64) -> i64,
}

/// Estimates how many entries and folds these items make.
pub fn lines(items: &[Item]) -> usize {
    let runs =
        items.chunk_by(|a, b| a.site == b.site && a.positioned_ms / DAY == b.positioned_ms / DAY);
    runs.map(|run| if run.len() > LONGEST_RUN { 1 } else { run.len() }).sum()
}

impl Layout<'_> {
    fn slice_of(&self, item: &Item) -> usize {
        self.cuts.iter().filter(|cut| item.position < **cut).count()
    }

    pub fn rows(&self, items: &[Arc<Item>]) -> Vec<Row> {
        let day = |entry: &Entry| {
            let ms = entry.item.positioned_ms;
            (ms > 0).then(|| (self.local)(ms).div_euclid(DAY))
        };
        let entries = self.entries(items);
        let runs = entries.chunk_by(|a, b| {
            a.item.site == b.item.site
                && day(a) == day(b)
                && self.slice_of(&a.item) == self.slice_of(&b.item)
        });
        let mut rows = Vec::new();
        let mut above = None::<&Entry>;
        for run in runs {
            let (first, last) = (&run[0], &run[run.len() - 1]);
            if above.map(day) != Some(day(first)) {
                rows.push(Row::Day(day(first).map_or("Undated".into(), |day| date(day * DAY))));
            }
            let carries_on = above.is_some_and(|above| {
                above.item.site == first.item.site && day(above) == day(first)
            });
            if self.headings && !carries_on {
                rows.push(Row::Heading { site: first.item.site.clone(), oldest: last.item.number });
            }
            match self.folds && run.len() > LONGEST_RUN {
                true => rows.push(Row::Fold(run.to_vec())),
                false => rows.extend(run.iter().cloned().map(Row::Entry)),
            }
            above = Some(last);
        }
        rows
    }

    fn entries(&self, items: &[Arc<Item>]) -> Vec<Entry> {
        let mut entries: Vec<Entry> = Vec::new();
        for item in items.iter().filter(|item| !self.muted.contains(&item.site)) {
            let is_same_fork = |entry: &&mut Entry| {
                item.untouched.is_some()
                    && entry.item.untouched == item.untouched
                    && entry.item.slug == item.slug
                    && entry.item.site != item.site
                    && self.slice_of(&entry.item) == self.slice_of(item)
                    && entry.item.positioned_ms - item.positioned_ms < FORKS_MERGE_WITHIN
            };
            match entries.iter_mut().find(is_same_fork) {
                Some(entry) => entry.other_forks.push(item.clone()),
                None => entries.push(Entry { item: item.clone(), other_forks: Vec::new() }),
            }
        }
        entries
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAIN: Layout =
        Layout { muted: &[], cuts: &[], headings: true, folds: true, local: &|ms| ms };

    fn outline(layout: &Layout, items: impl IntoIterator<Item = Item>) -> String {
        let items: Vec<_> = items.into_iter().map(Arc::new).collect();
        let words = layout.rows(&items).into_iter().map(|row| match row {
            Row::Day(day) => format!("[{day}]"),
            Row::Heading { site, .. } => format!("{site}:"),
            Row::Entry(entry) => {
                format!("{}{}", entry.item.number, "+".repeat(entry.other_forks.len()))
            }
            Row::Fold(entries) => format!("({})", entries.len()),
        });
        words.collect::<Vec<_>>().join(" ")
    }

    fn undated(number: i64, site: &str) -> Item {
        Item { positioned_ms: 0, ..Item::example(number, site) }
    }

    #[test]
    fn fifty_in_a_row_fold_into_one_line() {
        let items = (1..=50).rev().map(|number| undated(number, "a"));
        assert_eq!(outline(&PLAIN, items), "[Undated] a: (50)");
    }

    #[test]
    fn only_untouched_forks_of_one_text_are_one_entry() {
        let fork = |number, site, text: Option<&str>| Item {
            untouched: text.map(String::from),
            slug: "tides".into(),
            ..undated(number, site)
        };
        let items = [
            fork(6, "a", Some("x")),
            undated(5, "b"),
            fork(4, "c", Some("x")),
            fork(3, "d", None),
            fork(2, "e", Some("y")),
            fork(1, "f", Some("x")),
        ];
        assert_eq!(outline(&PLAIN, items), "[Undated] a: 6++ b: 5 d: 3 e: 2");
    }

    #[test]
    fn older_items_change_no_row_above_them_and_a_muted_wiki_divides_no_run() {
        let layout = Layout { muted: &["b".into()], cuts: &[6], ..PLAIN };
        let items =
            (1..=9).rev().map(|number| undated(number, if number == 8 { "b" } else { "a" }));
        assert_eq!(outline(&layout, items), "[Undated] a: 9 7 6 (5)");
    }

    #[test]
    fn days_are_divided_at_the_readers_midnight() {
        let items = [2, 1].map(|n| Item { positioned_ms: DAY + n * 10, ..Item::example(n, "a") });
        assert_eq!(outline(&PLAIN, items.clone()), "[Friday 2 January 1970] a: 2 1");
        assert_eq!(
            outline(&Layout { local: &|ms| ms - 15, ..PLAIN }, items),
            "[Friday 2 January 1970] a: 2 [Thursday 1 January 1970] a: 1"
        );
    }
}

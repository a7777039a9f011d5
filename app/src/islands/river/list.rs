//! The items that a tab holds: those shown, and new ones held back until the reader returns to the
//! top.

use std::{cmp::Reverse, sync::Arc};

use crate::data::item::Item;

/// The most items that live updates may accumulate, shown or waiting.
const MOST_LIVE: usize = 300;
/// Beyond this many items, "Older" loads a new page instead of lengthening this one.
pub const MOST_PAGED: usize = 600;

/// A river's items. Both `shown` and `waiting` are newest first.
#[derive(Debug, Default)]
pub struct List {
    pub shown: Vec<Arc<Item>>,
    pub next: Option<i64>,
    /// The position at which each press of "Older" continued the list. Nothing is folded across a
    /// cut, so the rows above it stay as they are.
    pub cuts: Vec<i64>,
    waiting: Vec<Arc<Item>>,
    /// How many items were dropped from the end of `waiting`. The reader finds them again by
    /// paging.
    spilled: usize,
}

impl List {
    pub fn new(items: Vec<Item>, next: Option<i64>) -> Self {
        Self { shown: items.into_iter().map(Arc::new).collect(), next, ..Self::default() }
    }

    pub fn news(&self, muted: &[String]) -> usize {
        self.spilled + self.waiting.iter().filter(|item| !muted.contains(&item.site)).count()
    }

    pub fn has_room(&self) -> bool {
        self.shown.len() < MOST_PAGED
    }

    /// Takes in a live item. One that keeps its position is updated at once, and one that would
    /// move others waits.
    pub fn arrive(&mut self, item: Item) {
        let same = |held: &&mut Arc<Item>| held.id == item.id && held.position == item.position;
        if let Some(held) = self.shown.iter_mut().find(same) {
            *held = item.into();
        } else if self.next.is_none_or(|next| item.position > next) {
            self.waiting.retain(|held| held.id != item.id);
            let index = self.waiting.partition_point(|held| held.position > item.position);
            self.waiting.insert(index, item.into());
            self.spilled += self.waiting.len().saturating_sub(MOST_LIVE);
            self.waiting.truncate(MOST_LIVE);
        }
    }

    pub fn remove(&mut self, id: &str) {
        self.shown.retain(|item| item.id != id);
        self.waiting.retain(|item| item.id != id);
    }

    /// Shows the waiting items, and drops the oldest if there are too many.
    pub fn release(&mut self) {
        let mut items = std::mem::take(&mut self.waiting);
        let has_gap = std::mem::take(&mut self.spilled) > 0;
        if !has_gap {
            self.shown.retain(|old| items.iter().all(|new| new.id != old.id));
            items.append(&mut self.shown);
            items.sort_unstable_by_key(|item| Reverse(item.position));
        }
        if has_gap || items.len() > MOST_LIVE {
            items.truncate(MOST_LIVE);
            self.next = items.last().map(|item| item.position);
        }
        self.shown = items;
    }

    /// Appends the page below the position `before`. Returns false if the list no longer ends
    /// there.
    pub fn append(&mut self, before: i64, mut items: Vec<Item>, next: Option<i64>) -> bool {
        if self.next != Some(before) {
            return false;
        }
        items.retain(|older| self.shown.iter().all(|held| held.id != older.id));
        self.shown.extend(items.into_iter().map(Arc::new));
        self.next = next;
        self.cuts.push(before);
        true
    }

    /// Starts again from a first page fetched at `seq`, keeping what the stream has brought since.
    pub fn restart(&mut self, items: Vec<Item>, next: Option<i64>, seq: i64) {
        let former = std::mem::replace(self, Self::new(items, next));
        for item in former.shown.into_iter().chain(former.waiting).filter(|item| item.seq > seq) {
            self.arrive(Arc::unwrap_or_clone(item));
        }
        self.release();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbers(list: &List) -> Vec<i64> {
        list.shown.iter().map(|item| item.number).collect()
    }

    #[test]
    fn an_item_edited_again_waits_and_then_moves_to_the_top() {
        let mut list = List::new(vec![Item::example(2, "a"), Item::example(1, "a")], None);
        list.arrive(Item { position: 3, ..Item::example(1, "a") });
        assert_eq!((numbers(&list), list.news(&[])), (vec![2, 1], 1));
        assert_eq!(list.news(&["a".into()]), 0);
        list.release();
        assert_eq!(numbers(&list), [1, 2]);
    }

    #[test]
    fn ten_thousand_items_leave_a_bounded_list_that_pages_on_without_a_gap() {
        for release_every in [7, 10_000] {
            let mut list = List::new(vec![Item::example(0, "a")], None);
            for number in 1..=10_000 {
                list.arrive(Item::example(number, "a"));
                assert!(list.shown.len() <= MOST_LIVE && list.waiting.len() <= MOST_LIVE);
                if number % release_every == 0 {
                    assert_eq!(list.news(&[]), release_every as usize);
                    list.release();
                }
            }
            list.release();
            assert_eq!(numbers(&list), (9_701..=10_000).rev().collect::<Vec<_>>());
            assert_eq!(list.next, Some(9_701));
        }
    }

    #[test]
    fn a_slow_first_page_does_not_undo_what_the_stream_brought_meanwhile() {
        let mut list = List::new(vec![Item::example(1, "a")], None);
        list.arrive(Item::example(3, "a"));
        list.restart(vec![Item::example(2, "a")], None, 2);
        assert_eq!(numbers(&list), [3, 2]);
    }
}

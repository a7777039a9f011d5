//! Replays a journal to get the page's story at any point in its history.

use std::collections::{HashMap, HashSet};

use super::{journal::Edit, page::Page, story::StoryItem};

impl Page {
    /// The story as the journal's first `end` actions leave it.
    pub fn story_after(&self, end: usize) -> Vec<&StoryItem> {
        let written: HashSet<&str> = (self.journal.iter())
            .flat_map(|action| action.edit.items())
            .map(|item| item.id.as_str())
            .collect();
        // Items that no action wrote were there before the journal began.
        let unwritten = || {
            self.story
                .iter()
                .filter(|item| !written.contains(item.id.as_str()) && !item.id.is_empty())
        };
        let mut story = Replay::of(unwritten());
        // A creation starts afresh, so nothing before the last one matters.
        let actions = &self.journal[..end.min(self.journal.len())];
        let created = actions.iter().rposition(|action| matches!(action.edit, Edit::Create { .. }));
        for action in &actions[created.unwrap_or(0)..] {
            match &action.edit {
                Edit::Create { story: items } => {
                    story = Replay::of(items.iter().chain(unwritten()))
                }
                Edit::Write { item, after: Some(after) } => story.put_after(item, after),
                Edit::Write { item, after: None } => {
                    match story.nodes_by_id.get(item.id.as_str()) {
                        Some(&node) => story.nodes[node].0 = Some(item),
                        None => story.insert(item, story.last),
                    }
                }
                Edit::Move { id, after } => {
                    if let Some(item) = story.remove(id) {
                        story.put_after(item, after);
                    }
                }
                Edit::Remove { id } => _ = story.remove(id),
                Edit::Fork | Edit::Nothing => {}
            }
        }
        let order = std::iter::successors(Some(0), |&node| story.nodes[node].1);
        order.filter_map(|node| story.nodes[node].0).collect()
    }
}

/// A story that is being replayed. It is a linked list, because a journal can hold 100,000 actions
/// on as many items.
struct Replay<'a> {
    /// Each node holds an item, unless that was removed, and the index of the next node. Node 0
    /// stands for the top of the page.
    nodes: Vec<(Option<&'a StoryItem>, Option<usize>)>,
    nodes_by_id: HashMap<&'a str, usize>,
    last: usize,
}

impl<'a> Replay<'a> {
    fn of(items: impl Iterator<Item = &'a StoryItem>) -> Self {
        let mut story = Self { nodes: vec![(None, None)], nodes_by_id: HashMap::new(), last: 0 };
        items.for_each(|item| story.insert(item, story.last));
        story
    }

    /// Puts `item` after the item with the id `after`, or at the top if there is no such item.
    fn put_after(&mut self, item: &'a StoryItem, after: &str) {
        self.remove(&item.id);
        self.insert(item, self.nodes_by_id.get(after).copied().unwrap_or(0));
    }

    fn insert(&mut self, item: &'a StoryItem, after: usize) {
        let node = self.nodes.len();
        let next = self.nodes[after].1.replace(node);
        self.nodes.push((Some(item), next));
        if !item.id.is_empty() {
            self.nodes_by_id.insert(&item.id, node);
        }
        if next.is_none() {
            self.last = node;
        }
    }

    fn remove(&mut self, id: &str) -> Option<&'a StoryItem> {
        self.nodes[self.nodes_by_id.remove(id)?].0.take()
    }
}

//! A page's past, from its journal: its sittings, and its story after any of them.

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use super::{journal::Edit, page::Page, story::StoryItem};
use crate::{Host, ItemKind, Timestamp};

/// A run of actions with no long pause, on one wiki.
#[derive(Clone, Debug, PartialEq)]
pub struct Sitting {
    /// Of its last dated action.
    pub at: Timestamp,
    pub kind: ItemKind,
    /// Where it happened.
    pub site: Host,
    pub forked_from: Option<Host>,
    /// How many of its actions changed the story.
    pub edits: usize,
    /// The index just past its last action.
    pub end: usize,
}

impl Page {
    /// Oldest first, for the page as `site` has it. A pause of `gap`, or a fork, begins a new one.
    pub fn sittings(&self, site: &Host, gap: Duration) -> Vec<Sitting> {
        let mut sittings: Vec<Sitting> = Vec::new();
        for (action, end) in self.journal.iter().zip(1..) {
            let follows_a_pause = |last: &Sitting| {
                action.date.is_some_and(|date| date.since(last.at).max(last.at.since(date)) >= gap)
            };
            if action.forked_from.is_some() || sittings.last().is_none_or(follows_a_pause) {
                let is_creation = matches!(action.edit, Edit::Create { .. });
                sittings.push(Sitting {
                    at: Timestamp::UNDATED,
                    kind: if is_creation { ItemKind::Created } else { ItemKind::Edited },
                    site: site.clone(),
                    forked_from: action.forked_from.clone(),
                    edits: 0,
                    end,
                });
            }
            if let Some(sitting) = sittings.last_mut() {
                (sitting.at, sitting.end) = (action.date.unwrap_or(sitting.at), end);
                sitting.edits += usize::from(!matches!(
                    action.edit,
                    Edit::Create { .. } | Edit::Fork | Edit::Nothing
                ));
            }
        }
        // A journal names only where the page came from, so where it was is known from the end.
        let mut here = site.clone();
        for sitting in sittings.iter_mut().rev() {
            sitting.site = here.clone();
            sitting.forked_from.take_if(|source| *source == here);
            if let Some(source) = &sitting.forked_from {
                (sitting.kind, here) = (ItemKind::Forked, source.clone());
            }
        }
        sittings
    }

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
        for action in self.journal.iter().take(end) {
            match &action.edit {
                Edit::Create { story: items } => {
                    story = Replay::of(items.iter().chain(unwritten()))
                }
                Edit::Write { item, after: Some(after) } => story.place(item, after),
                Edit::Write { item, after: None } => {
                    match story.nodes_by_id.get(item.id.as_str()) {
                        Some(&node) => story.nodes[node].0 = Some(item),
                        None => story.insert(item, story.last),
                    }
                }
                Edit::Move { id, after } => {
                    if let Some(item) = story.remove(id) {
                        story.place(item, after);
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

/// A linked list, since a journal can hold 100,000 actions on as many items.
struct Replay<'a> {
    /// An item, unless it was removed, and the node that follows. The first is the top of the page.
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

    /// At the top, if no item has the id `after`.
    fn place(&mut self, item: &'a StoryItem, after: &str) {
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

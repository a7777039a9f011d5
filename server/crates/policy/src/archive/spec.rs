//! What an item says of its page, and where it stands in the river.

use protocol::{
    Host, ItemKind, Timestamp,
    changes::{Changes, MOST_CHANGES, between},
    page::Page,
    story::StoryItem,
};

use super::known::KnownItem;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// It is news: it goes to the top, and live readers are told.
    Top,
    /// It stays, and live readers get the page in place of the synopsis that they were shown.
    Refreshed,
    Unmoved,
    /// It goes quietly to its own time.
    OwnTime,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ItemSpec {
    /// The item that is rewritten, and keeps its guid. It is `None` for a new one.
    pub item: Option<i64>,
    pub placement: Placement,
    pub kind: ItemKind,
    pub forked_from: Option<Host>,
    pub at: Timestamp,
    /// The position in the journal of the first action that it tells.
    pub first_action: usize,
    pub last_action_at: Option<Timestamp>,
    /// The story before it, where the journal cannot tell that: after a fork over the page, a save
    /// from the browser's storage, or an edit that left no action.
    pub base: Option<Vec<StoryItem>>,
}

impl ItemSpec {
    /// Tells the actions from `start` on, but none before a fork or a creation, since those made another page.
    pub(super) fn of(page: &Page, site: &Host, start: usize, at: Timestamp) -> Self {
        let mut spec = Self {
            item: None,
            placement: Placement::OwnTime,
            kind: ItemKind::Edited,
            forked_from: None,
            at,
            first_action: start,
            last_action_at: page.last_date(),
            base: None,
        };
        for (index, action) in page.journal.iter().enumerate().skip(start).rev() {
            spec.forked_from = action.forked_from.clone().filter(|source| source != site);
            spec.kind = match spec.forked_from {
                Some(_) => ItemKind::Forked,
                None if action.creates() => ItemKind::Created,
                None => continue,
            };
            spec.first_action = index;
            break;
        }
        spec
    }

    pub(super) fn take_kind_of(&mut self, item: &KnownItem) {
        self.kind = item.kind;
        self.forked_from = item.forked_from.clone();
    }

    pub fn changes<'a>(&self, page: &'a Page) -> Changes<'a> {
        match &self.base {
            Some(base) => {
                between(&Vec::from_iter(base), &Vec::from_iter(&page.story), MOST_CHANGES)
            }
            None => page.changes(self.first_action),
        }
    }
}

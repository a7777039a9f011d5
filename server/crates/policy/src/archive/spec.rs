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
    /// The item is news. It goes to the top, and live readers are notified.
    Top,
    /// The item keeps its position, and live readers get the page instead of the synopsis that they
    /// were shown.
    Refreshed,
    Unmoved,
    /// The item goes to the position for its own date, and nobody is notified.
    OwnTime,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ItemSpec {
    /// The id of the item that is rewritten and keeps its guid, or `None` for a new item.
    pub item: Option<i64>,
    pub placement: Placement,
    pub kind: ItemKind,
    pub forked_from: Option<Host>,
    pub at: Timestamp,
    /// The index in the journal of the first action that the item reports.
    pub first_action: usize,
    pub last_action_at: Option<Timestamp>,
    /// The story before this item, when the journal cannot reconstruct it: after a fork over the
    /// page, a save from the browser's storage, or an edit that left no action.
    pub base: Option<Vec<StoryItem>>,
}

impl ItemSpec {
    /// Describes the actions from `start` on. Actions before a fork or a creation are left out,
    /// because they belong to another page.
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

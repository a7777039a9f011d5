//! A page's journal: what its latest burst of edits was, and how the story stood before it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::page::{MOST_STORY_ITEMS, Page, RawPage, StoryItem};
use crate::{Host, ItemKind, Timestamp, json::Field};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Action {
    pub date: Option<Timestamp>,
    /// The site that the page was copied from, by a `fork` action or along with another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forked_from: Option<Host>,
    pub edit: Edit,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Edit {
    Create {
        story: Vec<StoryItem>,
    },
    /// An `add` or an `edit`.
    Write {
        item: Box<StoryItem>,
        /// For an `add`: the id of the item before it, which at the top is empty.
        #[serde(skip_serializing_if = "Option::is_none")]
        after: Option<String>,
    },
    Remove {
        id: String,
    },
    Move {
        id: String,
        after: String,
    },
    Fork,
    /// An action that we do not know, or that lacks a part.
    Nothing,
}

impl Edit {
    /// Those that it writes.
    pub(super) fn items(&self) -> &[StoryItem] {
        match self {
            Self::Create { story } => story,
            Self::Write { item, .. } => std::slice::from_ref(item),
            _ => &[],
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct RawAction<'a> {
    r#type: Field<'a>,
    date: Field<'a>,
    id: Field<'a>,
    item: Field<'a>,
    site: Field<'a>,
    fork: Field<'a>,
    after: Field<'a>,
    order: Field<'a>,
}

impl Action {
    pub(crate) fn read(element: Field<'_>) -> Option<Self> {
        let raw: RawAction = element.object()?;
        let kind = raw.r#type.text()?;
        let id = raw.id.line(64);
        let item = || {
            let item = StoryItem::read(raw.item)?;
            Some(Box::new(StoryItem { id: id.clone().unwrap_or(item.id), ..item }))
        };
        let edit = match kind.as_str() {
            "create" => {
                let page = raw.item.object::<RawPage>().unwrap_or_default();
                Some(Edit::Create { story: StoryItem::read_all(page.story) })
            }
            "add" => item().map(|item| Edit::Write {
                item,
                after: Some(raw.after.line(64).unwrap_or_default()),
            }),
            "edit" => item().map(|item| Edit::Write { item, after: None }),
            "remove" => id.map(|id| Edit::Remove { id }),
            "move" => id.map(|id| {
                let order = raw.order.elements(MOST_STORY_ITEMS, |id| id.line(64));
                let after = order.windows(2).find(|pair| pair[1] == id).map(|pair| pair[0].clone());
                Edit::Move { id, after: after.unwrap_or_default() }
            }),
            "fork" => Some(Edit::Fork),
            _ => None,
        };
        let source = if kind == "fork" { raw.site } else { raw.fork };
        Some(Self {
            date: raw.date.date(),
            forked_from: source.text().and_then(|site| site.parse().ok()),
            edit: edit.unwrap_or(Edit::Nothing),
        })
    }
}

/// The run of actions at the end of a journal that makes one item in the river.
#[derive(Clone, Debug, PartialEq)]
pub struct Burst {
    /// The index of its first action.
    pub start: usize,
    pub started_at: Timestamp,
    pub ended_at: Timestamp,
    pub kind: ItemKind,
    pub forked_from: Option<Host>,
    /// False when its dates run backwards, so that its start is a guess.
    pub in_order: bool,
}

impl Page {
    /// Reaches back over pauses shorter than `gap`, and over everything after `unseen_after`.
    /// It stops at a fork: what came before happened on another wiki. `None` without dated actions.
    pub fn latest_burst(
        &self,
        site: &Host,
        gap: Duration,
        unseen_after: Option<Timestamp>,
    ) -> Option<Burst> {
        let ended_at = self.journal.iter().rev().find_map(|action| action.date)?;
        let start = self.journal.len();
        let mut burst = Burst {
            start,
            started_at: ended_at,
            ended_at,
            kind: ItemKind::Edited,
            forked_from: None,
            in_order: true,
        };
        let mut reached_a_date = false;
        for (index, action) in self.journal.iter().enumerate().rev() {
            match action.date {
                // Browsers' clocks differ a little. Much more than that is another story.
                Some(date) if date.since(burst.started_at) >= gap.max(Duration::from_secs(60)) => {
                    burst.in_order = false;
                    break;
                }
                Some(date) => {
                    let unseen = unseen_after.is_some_and(|seen| date > seen);
                    if reached_a_date && !unseen && burst.started_at.since(date) >= gap {
                        break;
                    }
                    burst.started_at = burst.started_at.min(date);
                    reached_a_date = true;
                }
                None if reached_a_date => break,
                None => {}
            }
            burst.start = index;
            if let Some(source) = action.forked_from.as_ref().filter(|source| *source != site) {
                burst.kind = ItemKind::Forked;
                burst.forked_from = Some(source.clone());
                break;
            }
            if matches!(action.edit, Edit::Create { .. }) {
                burst.kind = ItemKind::Created;
                break;
            }
        }
        Some(burst)
    }

    /// The site that this copy of the page last came from.
    pub fn origin(&self, site: &Host) -> Option<&Host> {
        self.journal
            .iter()
            .rev()
            .filter_map(|action| action.forked_from.as_ref())
            .find(|source| *source != site)
    }
}

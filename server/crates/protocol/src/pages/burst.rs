//! What a page's latest burst of edits was, and where the page came from.

use std::time::Duration;

use super::{journal::Edit, page::Page};
use crate::{Host, ItemKind, Timestamp};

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

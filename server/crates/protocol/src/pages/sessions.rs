//! A journal's edit sessions, and how much each of them changed.

use std::{ops::Range, time::Duration};

use foldhash::{HashMap, HashMapExt};

use super::{
    changes::wording,
    journal::{Action, Edit},
    page::Page,
    size::Size,
    story::StoryItem,
};
use crate::{Host, ItemKind, Timestamp};

/// A page that is edited without a pause still has a new session each day.
pub const LONGEST_SESSION: Duration = Duration::from_hours(24);

/// A run of actions with no long pause, on one wiki.
#[derive(Clone, Debug, PartialEq)]
pub struct EditSession {
    /// The indexes of the session's actions in the journal.
    pub actions: Range<usize>,
    /// The date of the session's first action. `at` is the date of its last dated action.
    pub began_at: Timestamp,
    pub at: Timestamp,
    pub kind: ItemKind,
    /// The wiki on which the session happened.
    pub site: Host,
    pub forked_from: Option<Host>,
    /// How many of its actions changed the story.
    pub edits: usize,
}

impl EditSession {
    fn is_ended_by(&self, action: &Action, gap: Duration) -> bool {
        let is_apart = |date: Timestamp| {
            date.since(self.at).max(self.at.since(date)) >= gap
                || date.since(self.began_at) >= LONGEST_SESSION
        };
        action.forked_from.is_some() || action.creates() || action.date.is_some_and(is_apart)
    }
}

impl Page {
    /// Returns the edit sessions of the page as `site` has it, oldest first. A pause of `gap`, or a
    /// fork, begins a new session.
    pub fn edit_sessions(&self, site: &Host, gap: Duration) -> Vec<EditSession> {
        let mut sessions: Vec<EditSession> = Vec::new();
        for (index, action) in self.journal.iter().enumerate() {
            if sessions.last().is_none_or(|last| last.is_ended_by(action, gap)) {
                sessions.push(EditSession {
                    actions: index..index,
                    began_at: action.date.unwrap_or_default(),
                    at: Timestamp::UNDATED,
                    kind: if action.creates() { ItemKind::Created } else { ItemKind::Edited },
                    site: site.clone(),
                    forked_from: action.forked_from.clone(),
                    edits: 0,
                });
            }
            if let Some(session) = sessions.last_mut() {
                session.at = action.date.unwrap_or(session.at);
                session.actions.end = index + 1;
                session.edits += usize::from(!matches!(
                    action.edit,
                    Edit::Create { .. } | Edit::Fork | Edit::Nothing
                ));
            }
        }
        // A fork names only the wiki that the page came from, so each session's wiki is worked out
        // backwards from the last.
        let mut here = site.clone();
        for session in sessions.iter_mut().rev() {
            session.site = here.clone();
            session.forked_from.take_if(|source| *source == here);
            if let Some(source) = &session.forked_from {
                (session.kind, here) = (ItemKind::Forked, source.clone());
            }
        }
        sessions
    }

    /// The dated sessions that happened on `site`, each with its size. An edit that changed nothing is left out.
    pub fn own_sessions(&self, site: &Host, gap: Duration) -> Vec<(EditSession, Size)> {
        let mut story: HashMap<&str, &StoryItem> =
            self.story_after(0).into_iter().map(|item| (item.id.as_str(), item)).collect();
        let mut own = Vec::new();
        for session in self.edit_sessions(site, gap) {
            let actions = &self.journal[session.actions.clone()];
            let mut before: HashMap<&str, Option<&StoryItem>> = HashMap::new();
            for action in actions {
                for item in action.edit.items() {
                    before.entry(&item.id).or_insert(story.insert(&item.id, item));
                }
                if let Edit::Remove { id } = &action.edit {
                    before.entry(id).or_insert(story.remove(id.as_str()));
                }
            }
            if session.site != *site || session.at == Timestamp::UNDATED {
                continue;
            }
            let sizes: Vec<Size> = before
                .into_iter()
                .filter_map(|(id, before)| size_of_change(before, story.get(id).copied()))
                .collect();
            let has_moved = actions.iter().any(|action| matches!(action.edit, Edit::Move { .. }));
            if session.kind != ItemKind::Edited || has_moved || !sizes.is_empty() {
                own.push((session, sizes.into_iter().sum()));
            }
        }
        own
    }
}

/// Returns the size of one item's change, or `None` if a reader would see no change.
fn size_of_change(before: Option<&StoryItem>, after: Option<&StoryItem>) -> Option<Size> {
    let [before, after] = [before, after].map(|item| item.filter(|item| item.has_content()));
    let words = |item: Option<&StoryItem>| item.map(wording).unwrap_or_default();
    (before.map(StoryItem::shown) != after.map(StoryItem::shown))
        .then(|| Size::between(&words(before), &words(after)))
}

//! Compares a fetched page's journal with what is already known of the page.

use std::collections::HashMap;

use protocol::{Completeness, Timestamp, journal::Action, page::Page};

use super::known::{Known, KnownItem, Listed};
use crate::settings::MINUTE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Relation {
    /// The page has every action of the stored one, and perhaps more.
    Continues,
    /// The page is another wiki's copy, forked over the stored one.
    ForkedOver,
    /// The page lacks actions of the stored one. It was rolled back, and perhaps edited since, or
    /// it is a different page.
    LostActions,
}

pub(super) struct History<'a> {
    known: &'a Known,
    journal: &'a [Action],
    actions: Vec<i64>,
    /// For each date in the journal, the index after the last action with that date.
    ends: HashMap<Timestamp, usize>,
    /// How many leading actions the page shares with the stored page.
    pub shared: usize,
    /// The index of the page's first action that we have never seen.
    pub unseen_from: usize,
    pub relation: Relation,
}

/// Returns how many leading actions two journals share.
fn shared_start(one: &[i64], other: &[i64]) -> usize {
    one.iter().zip(other).take_while(|(one, other)| one == other).count()
}

/// Whether a journal has only undated creations. Any page may begin with one, so it identifies no
/// page.
fn is_generic(journal: &[Action]) -> bool {
    journal.iter().all(|action| action.date.is_none() && action.creates())
}

/// Returns a page's trace: the fingerprints of its actions, or that of its story if the journal is
/// generic. A page contains another if its trace begins with the other's.
pub(super) fn trace(page: &Page) -> Vec<i64> {
    match is_generic(&page.journal) {
        true => vec![page.fingerprint()],
        false => page.journal.iter().map(Action::fingerprint).collect(),
    }
}

impl<'a> History<'a> {
    pub fn new(known: &'a Known, page: &'a Page, listed: Listed<'_>, now: Timestamp) -> Self {
        let journal = page.journal.as_slice();
        let dates = journal.iter().zip(1..).filter_map(|(action, end)| Some((action.date?, end)));
        let mut history = Self {
            known,
            journal,
            actions: journal.iter().map(Action::fingerprint).collect(),
            ends: dates.collect(),
            shared: 0,
            unseen_from: 0,
            relation: Relation::Continues,
        };
        if history.ends.is_empty() {
            // The sitemap's date is then the only one that the page has.
            history.ends.extend(listed.date.map(|date| (date, 0)));
        }
        let continues = match known.whole().filter(|stored| !stored.journal.is_empty()) {
            Some(stored) => history.compare_journals(stored),
            None => history.compare_dates(page, listed, now),
        };
        let of_earlier =
            |actions: &[i64]| history.distinctive_length(shared_start(actions, &history.actions));
        let earlier = known.earlier.iter().map(|earlier| of_earlier(&earlier.trace)).max();
        let reported =
            known.items.iter().filter(|item| item.is_lost || history.shared == 0 && !continues);
        let reported = reported.filter_map(|item| history.end_of(item)).max();
        history.unseen_from = history.unseen_from.max(earlier.max(reported).unwrap_or(0));

        let is_a_new_fork = |action: &Action| {
            action.forked_from.as_ref().is_some_and(|source| source != listed.site)
                && action.date.is_none_or(|date| known.latest().is_none_or(|item| date >= item.at))
        };
        let is_forked =
            !known.is_withheld && journal[history.unseen_from..].iter().any(is_a_new_fork);
        history.relation = match (continues, is_forked) {
            (true, _) => Relation::Continues,
            (false, true) => Relation::ForkedOver,
            (false, false) => Relation::LostActions,
        };
        history
    }

    /// Returns `shared`, the length of a shared start, or 0 if those actions are generic.
    fn distinctive_length(&self, shared: usize) -> usize {
        if is_generic(&self.journal[..shared]) { 0 } else { shared }
    }

    /// Returns whether the page continues the stored one.
    fn compare_journals(&mut self, stored: &Page) -> bool {
        let actions = Vec::from_iter(stored.journal.iter().map(Action::fingerprint));
        let shared = shared_start(&actions, &self.actions);
        let continues = shared == actions.len()
            && (!self.known.is_withheld || self.distinctive_length(shared) > 0);
        self.shared = if continues { shared } else { self.distinctive_length(shared) };
        self.unseen_from = self.shared;
        continues
    }

    /// Returns whether the page continues a stored one that has no journal to compare. The latest
    /// item's date then shows how much was seen. If the stored page has all its text, or is a
    /// summary from an earlier release, the fetched page counts as an edit of it, unless it was
    /// withheld.
    fn compare_dates(&mut self, page: &Page, listed: Listed<'_>, now: Timestamp) -> bool {
        let known = self.known;
        let journal = self.journal;
        let Some(latest) = known.latest() else { return true };
        let end_of_last = |test: &dyn Fn(Timestamp) -> bool| {
            journal.iter().rposition(|action| action.date.is_some_and(test)).map_or(0, |at| at + 1)
        };
        let has_its_action = self.end_of(latest).is_some();
        let has_same_words = || {
            let stored = known.stored.as_ref().filter(|_| page.first_content().is_some());
            stored.is_some_and(|stored| stored.page.plain_text() == page.plain_text())
        };
        let continues = match known.completeness() {
            // Only the text distinguishes a withheld page that returns from another with the same
            // slug.
            Some(Completeness::Whole | Completeness::LacksPictures) => {
                !known.is_withheld || has_same_words()
            }
            Some(Completeness::Summary) => {
                !known.is_withheld || has_its_action && !journal.is_empty() || has_same_words()
            }
            Some(Completeness::LeftOut) if known.is_withheld => {
                has_its_action && !journal.is_empty()
            }
            _ if listed.date == known.date => true,
            _ => {
                has_its_action
                    || !known.is_withheld && (journal.is_empty() || latest.last_action_at.is_none())
            }
        };
        if !continues {
            return false;
        }
        self.unseen_from =
            self.end_of(latest).unwrap_or_else(|| end_of_last(&|date| date <= latest.at));
        if listed.date == known.date {
            // The sitemap's date is unchanged, so only actions since our last check can be new.
            let looked_at = latest.found_at.max(listed.checked_at - MINUTE);
            let is_fresh =
                |date| date > looked_at && date <= now + MINUTE && Some(date) != listed.date;
            self.unseen_from = self.unseen_from.max(end_of_last(&|date| !is_fresh(date)));
            if journal[self.unseen_from..].iter().all(|action| action.date.is_none()) {
                self.unseen_from = journal.len();
            }
        }
        true
    }

    /// Returns the index after the last action that the item reports, if the page has that action.
    pub fn end_of(&self, item: &KnownItem) -> Option<usize> {
        self.ends.get(&item.last_action_at?).copied()
    }

    pub fn has_date(&self, date: Timestamp) -> bool {
        self.ends.contains_key(&date)
    }

    /// The items that may be shown with the fetched page.
    pub fn shown_items(&self) -> Vec<&'a KnownItem> {
        let stored = self.known.whole().map_or(&[][..], |stored| &stored.journal[self.shared..]);
        let lost_from = stored.iter().filter_map(|action| action.date).min();
        let shared_until = self.journal[..self.shared].iter().rev().find_map(|action| action.date);
        // Such items describe a page that a fork replaced, or actions that have no date.
        let is_from_before = |item: &KnownItem| {
            self.shared > 0
                && item.last_action_at <= shared_until
                && lost_from.is_none_or(|from| item.last_action_at < Some(from))
        };
        let is_shown = |item: &&KnownItem| {
            let has_its_action = self.end_of(item).is_some() && !self.journal.is_empty();
            has_its_action
                || !item.is_lost && (self.relation != Relation::LostActions || is_from_before(item))
        };
        self.known.items.iter().filter(is_shown).collect()
    }
}

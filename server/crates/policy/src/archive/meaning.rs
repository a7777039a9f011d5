//! What a fetched page means: what to store, what to show and what to announce.

use std::{collections::HashSet, ops::Range};

use protocol::{
    Completeness, ItemKind, Timestamp,
    page::Page,
    sessions::{EditSession, LONGEST_SESSION},
    story::StoryItem,
};

use super::{
    history::{History, Relation, trace},
    known::{Known, KnownItem, Listed},
    spec::{ItemSpec, Placement},
};
use crate::settings::River;

/// A page that is still behind its sitemap after this many fetches is taken as it is.
const MOST_LAGGING_ATTEMPTS: i32 = 6;
/// How many of the pages that a page replaced are kept for the operator.
const MOST_EARLIER_PAGES: usize = 5;

#[derive(Clone, Debug, PartialEq)]
pub struct Meaning {
    /// What to change, or `None` if everything stays as it is.
    pub decision: Option<Decision>,
    /// Whether the page is behind its sitemap's date, and so must be fetched again.
    pub is_lagging: bool,
}

/// The changes that go with storing and showing a fetched page.
#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    /// Whether the replaced page is kept for the operator.
    pub keeps_stored: bool,
    /// The earlier pages that are no longer kept.
    pub dropped_pages: Vec<i64>,
    /// The items that are withheld, because the page has lost their actions.
    pub lost_items: Vec<i64>,
    /// The items that are shown again, because the page has their actions again.
    pub returned_items: Vec<i64>,
    /// The item that is removed, because its edits were undone.
    pub undone_item: Option<i64>,
    /// Whether the page has lost actions, so that nothing is carried over from the stored one.
    pub starts_afresh: bool,
    pub item: ItemPlan,
}

/// Which item stands for the page.
#[derive(Clone, Debug, PartialEq)]
pub enum ItemPlan {
    /// The item with this id stands for the page, unchanged.
    Keep(i64),
    Write(ItemSpec),
}

pub fn meaning(
    known: &Known,
    page: &Page,
    listed: Listed<'_>,
    rules: &River,
    now: Timestamp,
) -> Meaning {
    let history = History::new(known, page, listed, now);
    let sessions = page.edit_sessions(listed.site, rules.merge_edits_within);
    let shown = history.shown_items();
    let fetch = Fetch { known, page, listed, history, sessions, shown, rules, now };
    let is_lagging = fetch.is_lagging();
    // A page that may be stale is better than none, but it must not replace a stored page or bring
    // back a withheld one.
    let waits = is_lagging && (known.stored.is_some() || known.is_withheld);
    Meaning { decision: (!waits).then(|| fetch.decide()), is_lagging }
}

struct Fetch<'a> {
    known: &'a Known,
    page: &'a Page,
    listed: Listed<'a>,
    history: History<'a>,
    sessions: Vec<EditSession>,
    /// The items that may be shown with the page.
    shown: Vec<&'a KnownItem>,
    rules: &'a River,
    now: Timestamp,
}

impl Fetch<'_> {
    fn is_lagging(&self) -> bool {
        let Some((listed, last)) = self.listed.date.zip(self.page.last_date()) else {
            return false;
        };
        let has_not_moved =
            self.history.relation == Relation::Continues && self.unseen().is_empty();
        self.listed.attempts < MOST_LAGGING_ATTEMPTS
            && !self.history.has_date(listed)
            && (listed > last || has_not_moved && self.listed.date != self.known.date)
    }

    fn decide(&self) -> Decision {
        let (item, undone_item) = self.plan();
        let reused = if let ItemPlan::Write(spec) = &item { spec.item } else { None };
        let shown: HashSet<i64> = self.shown.iter().map(|item| item.id).chain(reused).collect();
        let items = |is_lost: bool| {
            let changed =
                |item: &&KnownItem| item.is_lost == is_lost && shown.contains(&item.id) == is_lost;
            self.known.items.iter().filter(changed).map(|item| item.id).collect()
        };
        let keeps_stored = self.keeps_stored();
        Decision {
            keeps_stored,
            dropped_pages: self.dropped_pages(keeps_stored),
            lost_items: items(false),
            returned_items: items(true),
            undone_item,
            starts_afresh: self.history.relation == Relation::LostActions,
            item,
        }
    }

    /// A replaced page is kept unless the fetched one, or an earlier one, contains it.
    fn keeps_stored(&self) -> bool {
        let Some(stored) = &self.known.stored else { return false };
        let stored_trace = trace(&stored.page);
        match (stored.completeness, self.history.relation) {
            (Completeness::Synopsis | Completeness::LeftOut, _) => false,
            (_, Relation::Continues) => match stored.page.last_date() {
                Some(date) => !self.history.has_date(date),
                None => self.listed.date < self.known.date || self.was_made_anew(),
            },
            _ => !self.known.earlier.iter().any(|earlier| earlier.trace.starts_with(&stored_trace)),
        }
    }

    /// Whether a page with no dated action was replaced by a newly created one. That happens when a
    /// page is deleted and made again between two checks.
    fn was_made_anew(&self) -> bool {
        self.page.journal.first().is_some_and(|first| first.creates() && first.date.is_some())
            && self.known.whole().is_some_and(|stored| !stored.looks_same_as(self.page))
    }

    fn dropped_pages(&self, keeps_stored: bool) -> Vec<i64> {
        let fetched = trace(self.page);
        let (contained, kept): (Vec<_>, Vec<_>) =
            self.known.earlier.iter().partition(|earlier| fetched.starts_with(&earlier.trace));
        let surplus = (kept.len() + usize::from(keeps_stored)).saturating_sub(MOST_EARLIER_PAGES);
        contained.into_iter().chain(kept.into_iter().take(surplus)).map(|page| page.id).collect()
    }

    /// Returns the plan for the page's item, and the id of any item whose edits were undone.
    fn plan(&self) -> (ItemPlan, Option<i64>) {
        let latest = self.latest(None);
        if !self.has_news(latest) {
            return (self.without_news(latest), None);
        }
        let news = self.news(latest);
        if news.kind != ItemKind::Edited || !news.changes(self.page).list.is_empty() {
            return (ItemPlan::Write(news), None);
        }
        match (news.item, self.latest(news.item)) {
            (undone, Some(earlier)) => (ItemPlan::Keep(earlier.id), undone),
            // A page always has one item.
            (_, None) => (ItemPlan::Write(self.rewritten(latest)), None),
        }
    }

    /// Returns the shown item that reports the latest actions, other than `except`.
    fn latest(&self, except: Option<i64>) -> Option<&KnownItem> {
        let own =
            || self.shown.iter().copied().filter(|it| !it.is_of_an_alias && Some(it.id) != except);
        let has_returned = own().any(|item| item.is_lost);
        let current = own().find(|item| Some(item.id) == self.known.latest && !has_returned);
        current.or_else(|| {
            own().max_by_key(|item| (self.history.end_of(item), item.positioned_at, item.id))
        })
    }

    fn unseen(&self) -> Range<usize> {
        self.history.unseen_from..self.page.journal.len()
    }

    /// The date of the page's last unseen action, or else the sitemap's.
    fn date_of_news(&self) -> Option<Timestamp> {
        let unseen = &self.page.journal[self.unseen()];
        unseen.iter().rev().find_map(|action| action.date).or(self.listed.date)
    }

    fn has_news(&self, latest: Option<&KnownItem>) -> bool {
        let Some(former) = self.known.latest() else { return true };
        let is_old = self.date_of_news().is_some_and(|date| date < former.at);
        let reads_the_same =
            || self.known.whole().is_some_and(|stored| stored.looks_same_as(self.page));
        let continues = self.history.relation == Relation::Continues;
        if self.page.journal.is_empty() {
            let was_reported = latest.is_some_and(|item| item.last_action_at == self.listed.date);
            return (self.listed.date != self.known.date || !continues)
                && !(is_old || was_reported || reads_the_same());
        }
        let unseen = &self.page.journal[self.unseen()];
        let is_forked = unseen.iter().any(|action| action.forked_from.is_some());
        match self.history.relation {
            _ if unseen.is_empty() => false,
            Relation::Continues => is_forked || !reads_the_same(),
            Relation::ForkedOver => true,
            // New actions that are older than the lost ones come from a backup, and are not news.
            Relation::LostActions => !is_old,
        }
    }

    /// Describes the unseen actions as news. They are merged into `latest` if they continue its
    /// edit session.
    fn news(&self, latest: Option<&KnownItem>) -> ItemSpec {
        let page = self.page;
        let site = self.listed.site;
        let gap = self.rules.merge_edits_within;
        let at = self.date_of_news().map_or(self.now, |date| date.min(self.now));
        let session = self.sessions.last().filter(|session| session.at != Timestamp::UNDATED);
        let began_at = session.map_or(at, |session| session.began_at.min(at));
        let merged = latest.filter(|item| {
            let first = item.first_action.and_then(|first| page.journal.get(first)?.date);
            let opened_at = first.map_or(item.found_at, |first| first.min(item.found_at));
            began_at.since(item.at) < gap
                && item.at.since(at) < gap
                && at.since(opened_at) < LONGEST_SESSION
        });
        let unseen_from = self.history.unseen_from;
        let start = match merged {
            Some(item) => self.start_of(item).min(unseen_from),
            None => unseen_from,
        };
        let mut spec = ItemSpec::of(page, site, start, at);
        spec.item = merged.map(|item| item.id);
        spec.placement = Placement::Top;
        spec.last_action_at = page.last_date().or(self.listed.date);
        match (spec.kind, merged) {
            (ItemKind::Edited, Some(item)) => spec.take_kind_of(item),
            (ItemKind::Edited, None) if latest.is_none() && self.history.shared == 0 => {
                spec.kind = ItemKind::Created
            }
            _ => {}
        }
        spec.base = self.base(&spec, latest);
        spec
    }

    /// Returns the story to compare the page with, when the journal cannot show what changed.
    fn base(&self, news: &ItemSpec, latest: Option<&KnownItem>) -> Option<Vec<StoryItem>> {
        // What was withheld or hidden must not come back in a diff.
        let latest = latest.filter(|item| Some(item.id) == self.known.latest && !item.is_hidden)?;
        let stored = self
            .known
            .stored
            .as_ref()
            .filter(|_| self.history.relation != Relation::LostActions)?;
        if news.item == Some(latest.id) && stored.base.is_some() {
            return stored.base.clone();
        }
        let unseen = &self.page.journal[self.unseen()];
        let is_replaced = unseen.iter().any(|action| action.replaces_the_story());
        let is_unrecorded = self.page.changes(self.history.unseen_from).list.is_empty();
        let is_comparable = match stored.completeness {
            Completeness::Summary => !stored.page.is_plain_text(stored.completeness),
            other => other.has_all_text(),
        };
        (is_comparable && (is_replaced || is_unrecorded)).then(|| stored.page.story.clone())
    }

    fn without_news(&self, latest: Option<&KnownItem>) -> ItemPlan {
        let shown: HashSet<i64> = self.shown.iter().map(|item| item.id).collect();
        let own = self.known.items.iter().filter(|item| !item.is_lost && !item.is_of_an_alias);
        let lost = own.filter(|item| !shown.contains(&item.id));
        let oldest_lost = lost.min_by_key(|item| (item.positioned_at, item.id));
        // A new guid would be unread in feed readers, so an item that the page has lost is rewritten instead.
        let shortened = oldest_lost.filter(|item| self.has_the_start_of(item));
        let Some(item) = shortened.or(latest) else {
            return ItemPlan::Write(self.rewritten(oldest_lost));
        };
        let is_out_of_date = match self.known.completeness() {
            _ if shortened.is_some() => true,
            _ if Some(item.id) != self.known.latest => false,
            // Replacing a summary that an earlier release stored must not change any item.
            Some(Completeness::Summary) => false,
            _ if self.history.relation != Relation::Continues => false,
            _ => self.known.whole().is_none_or(|stored| !stored.looks_same_as(self.page)),
        };
        if is_out_of_date {
            ItemPlan::Write(self.rewritten(Some(item)))
        } else {
            ItemPlan::Keep(item.id)
        }
    }

    fn has_the_start_of(&self, item: &KnownItem) -> bool {
        item.first_action.is_some_and(|first| first < self.history.shared)
    }

    /// Returns the index of the first action that an item reports. If that is unknown or no longer
    /// valid, returns the start of the last edit session.
    fn start_of(&self, item: &KnownItem) -> usize {
        let of_session = self.sessions.last().map_or(0, |session| session.actions.start);
        let is_valid = self.history.relation == Relation::Continues || self.has_the_start_of(item);
        item.first_action.filter(|_| is_valid).unwrap_or(of_session)
    }

    /// Makes `item`, or a new item, describe the page as it now is, without announcing it as news.
    fn rewritten(&self, item: Option<&KnownItem>) -> ItemSpec {
        let found_at = item.map_or(self.now, |item| item.found_at);
        let continues = self.history.relation == Relation::Continues;
        let date = match self.page.last_date() {
            None if continues => item.map(|item| item.at),
            date => date.or(self.listed.date),
        };
        // A date in the future counts as the time at which it was first seen, unless its item was sent to the river's end.
        let found_at =
            item.map(|item| item.at).filter(|at| *at == Timestamp::UNDATED).unwrap_or(found_at);
        let at =
            date.map_or(Timestamp::UNDATED, |date| if date <= self.now { date } else { found_at });
        let is_rewritten = continues
            && self.known.whole().is_some()
            && self.history.shared == self.page.journal.len();
        let same = item.filter(|item| {
            is_rewritten
                || item.positioned_at >= item.found_at && (continues || self.has_the_start_of(item))
        });
        let of_session = self.sessions.last().map_or(0, |session| session.actions.start);
        let start = same.map_or(of_session, |item| self.start_of(item));
        let mut spec = ItemSpec::of(self.page, self.listed.site, start, at);
        spec.item = item.map(|item| item.id);
        spec.last_action_at = self.page.last_date().or(self.listed.date);
        let Some(same) = same else { return spec };
        if spec.kind == ItemKind::Edited {
            spec.take_kind_of(same);
        }
        spec.placement = match self.known.completeness() {
            Some(Completeness::Synopsis) => Placement::Refreshed,
            _ => Placement::Unmoved,
        };
        if is_rewritten {
            (spec.at, spec.last_action_at) = (same.at, same.last_action_at);
            spec.base = self.known.stored.as_ref().and_then(|stored| stored.base.clone());
        }
        spec
    }
}

//! The river's rules: what a reading of a page does to its items.

use std::time::Duration;

use protocol::{
    Host, ItemKind, SafeHtml, Timestamp, burst::Burst, changes::Changes, journal::Edit, kept::Kept,
    page::Page, story::StoryItem,
};

use crate::settings::{MINUTE, River};

/// A page's latest item.
#[derive(Clone, Copy, Debug)]
pub struct Latest<'a> {
    pub kind: ItemKind,
    pub forked_from: Option<&'a Host>,
    pub at: Timestamp,
}

/// What an item says happened.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub kind: ItemKind,
    pub forked_from: Option<Host>,
    pub at: Timestamp,
    /// Whether it carries on the latest item rather than starting a new one.
    pub continues: bool,
    pub burst: Option<Burst>,
}

/// Where a page stands in the archive, from its sitemap entry alone.
pub fn archive_time(listed: Option<Timestamp>, first_seen: Timestamp) -> Timestamp {
    listed.map_or(Timestamp::UNDATED, |date| date.min(first_seen))
}

/// A page is often made empty and written in afterwards, and a feed reader keeps what it saw first.
/// So an item without text waits for `settle`, unless it is old already.
pub fn may_enter_feeds(
    opening: &SafeHtml,
    is_news: bool,
    at: Timestamp,
    settle: Duration,
    now: Timestamp,
) -> bool {
    !opening.as_str().is_empty() || !is_news && at + settle <= now
}

impl River {
    /// A page that was there at first sight, now read. `listed_at` is its `archive_time`.
    pub fn archived(
        &self,
        page: &Page,
        site: &Host,
        listed_at: Timestamp,
        first_seen: Timestamp,
    ) -> Event {
        let burst = page.latest_burst(site, self.merge_edits_within, None);
        let (kind, forked_from) = match &burst {
            Some(burst) => (burst.kind, burst.forked_from.clone()),
            None => (ItemKind::Edited, None),
        };
        let at = burst.as_ref().map_or(listed_at, |burst| burst.ended_at.min(first_seen));
        Event { kind, forked_from, at, continues: true, burst }
    }

    /// A page whose sitemap entry changed, but not its date. Unless its journal has grown too, as
    /// by a fork, its text was only rewritten on the server, and its latest item stands.
    /// `unread_since` is when the item was found, if the page has never been read.
    pub fn rewritten(
        &self,
        page: &Page,
        site: &Host,
        latest: Latest<'_>,
        unread_since: Option<Timestamp>,
        now: Timestamp,
    ) -> Option<Event> {
        let burst = page.latest_burst(site, self.merge_edits_within, None);
        let is_unseen = |at: Timestamp| {
            // A date centuries ahead was stored as the time it was first seen.
            at <= now + MINUTE && unread_since.map_or(at != latest.at, |since| at > since)
        };
        if burst.as_ref().is_some_and(|burst| is_unseen(burst.ended_at)) {
            return None;
        }
        Some(match unread_since {
            Some(first_seen) => self.archived(page, site, latest.at, first_seen),
            None => {
                let Latest { kind, forked_from, at } = latest;
                Event { kind, forked_from: forked_from.cloned(), at, continues: true, burst }
            }
        })
    }

    /// A page that is new or has changed since the site was last seen.
    pub fn changed(
        &self,
        page: &Page,
        site: &Host,
        latest: Option<Latest<'_>>,
        now: Timestamp,
    ) -> Event {
        let gap = self.merge_edits_within;
        let last_run = page.latest_burst(site, gap, None);
        let dated = last_run.map(|run| (run.started_at.min(now), run.ended_at.min(now)));
        let (started_at, at) = dated.unwrap_or((now, now));
        let carried_on =
            latest.filter(|latest| started_at.since(latest.at) < gap && latest.at.since(at) < gap);
        // All that is unseen is news, and all of a new page, back to its creation or its fork.
        let seen = latest.map_or(Timestamp::UNDATED, |latest| latest.at);
        let mut burst = page.latest_burst(site, gap, Some(seen));
        if carried_on.is_none()
            && at > seen
            && burst.as_ref().is_some_and(|burst| burst.started_at <= seen)
        {
            // A new item does not tell again what the last one told.
            burst = page.latest_burst(site, Duration::ZERO, Some(seen));
        }
        let (kind, forked_from) = match (&burst, carried_on) {
            (Some(burst), _) if burst.kind != ItemKind::Edited => {
                (burst.kind, burst.forked_from.clone())
            }
            (_, Some(latest)) => (latest.kind, latest.forked_from.cloned()),
            _ if latest.is_none() => (ItemKind::Created, None),
            _ => (ItemKind::Edited, None),
        };
        Event { kind, forked_from, at, continues: carried_on.is_some(), burst }
    }
}

/// The story against which an item's changes are worked out, if its journal cannot tell them: after
/// a fork over the page, a save from the browser's storage, or an edit that left no action.
/// `had` is the page as it was last read, `told` what the journal tells, and `last_at` the latest item's time.
pub fn base<'a>(
    event: &Event,
    page: &Page,
    had: &'a Kept,
    told: &Changes<'_>,
    last_at: Option<Timestamp>,
    is_news: bool,
) -> Option<&'a [StoryItem]> {
    let burst =
        page.journal.iter().skip(event.burst.as_ref().map_or(usize::MAX, |burst| burst.start));
    let is_replaced = burst
        .filter(|action| action.date > last_at)
        .any(|action| matches!(action.edit, Edit::Fork) || action.forked_from.is_some());
    let is_untold = told.list.is_empty() && !(event.continues && event.burst.is_some());
    match &had.base {
        Some(base) if event.continues => Some(base),
        _ => {
            (is_news && !had.is_cut_short && (is_replaced || is_untold)).then_some(&had.page.story)
        }
    }
}

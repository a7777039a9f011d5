//! One reader's live stream.

use std::{sync::Arc, time::Duration};

use policy::schedule::watching;
use protocol::{
    Concern, Host, Timestamp,
    search::{self, Query},
    text::fingerprint,
};
use store::{Filter, Versions};
use tokio::{sync::watch, time::Instant};

use super::{RiverQuery, Rivers, quiet::Quiet};
use crate::{
    base::{ClientPermit, Result, Viewer},
    live::Event,
};

const KEEP_ALIVE: Duration = Duration::from_secs(15);
/// A reader who missed more events than this is told to start afresh.
const MOST_REPLAYED: usize = 2000;

/// A message to a reader. Each `i64` is the sequence number that the reader has now reached.
pub enum News {
    Item(Arc<Event>, Option<Concern>),
    /// The item with this guid no longer belongs in the reader's river.
    Gone(String, i64),
    /// The reader missed too much, and must start afresh.
    Reset(i64),
    /// Something changed that is not a new item, such as an old page being archived.
    Archive(i64),
    Nothing(i64),
}

pub struct Subscription {
    rivers: Arc<Rivers>,
    query: RiverQuery,
    /// The river's filter. Its `sites` are the hosts that are shown, sorted for binary search.
    filter: Filter,
    versions: watch::Receiver<Versions>,
    /// The versions that the reader has reached.
    seen: Versions,
    /// This is `Some` if the reader wants to hear of changes that are not new items.
    quiet: Option<Quiet>,
    notice: Option<Arc<str>>,
    watched_at: Timestamp,
    _permit: ClientPermit,
}

impl Rivers {
    /// Opens a stream of the changes after the sequence number `after`, or else from now on.
    pub async fn subscribe(
        self: Arc<Self>,
        viewer: Viewer,
        query: RiverQuery,
        after: Option<i64>,
        wants_quiet: bool,
    ) -> Result<Subscription> {
        let permit = self.base.limits.open_stream(viewer)?;
        let versions = self.live.versions();
        self.live.catch_up_with_own_commits().await;
        if after > Some(versions.borrow().river) {
            self.live.catch_up().await;
        }
        let current = *versions.borrow();
        self.prepare(viewer, &query).await?;
        let mut subscription = Subscription {
            filter: sorted(self.scope(&query).await?.filter),
            seen: Versions { river: after.unwrap_or(current.river), ..current },
            quiet: wants_quiet.then(Quiet::default),
            notice: self.live.notice(),
            rivers: self,
            query,
            versions,
            watched_at: Timestamp::UNDATED,
            _permit: permit,
        };
        Box::pin(subscription.watch()).await;
        Ok(subscription)
    }
}

fn sorted(mut filter: Filter) -> Filter {
    filter.sites = filter.sites_shown();
    if let Some(sites) = &mut filter.sites {
        sites.sort();
    }
    filter
}

impl Subscription {
    pub fn seq(&self) -> i64 {
        self.seen.river
    }

    pub fn search(&self) -> Option<&Query> {
        self.filter.query.as_ref()
    }

    /// Tells the crawler, now and then, that a roster's or a wiki's river is open.
    async fn watch(&mut self) {
        let Rivers { base, watched, .. } = &*self.rivers;
        let (schedule, now) = (&base.crawling.schedule, base.now());
        let renewal = watching::renewal(&schedule.wikis);
        let is_watching = self.query.roster.is_some() || self.query.sites.len() == 1;
        let is_live = self.query.span.until.is_none_or(|until| until.0 > now);
        let Some(hosts) = self.filter.sites.as_ref().filter(|_| is_watching && is_live) else {
            return;
        };
        if now.since(self.watched_at) < renewal {
            return;
        }
        self.watched_at = now;
        let key = fingerprint(hosts.iter().map(Host::as_str));
        if watched.get(&key).await.is_none_or(|at| now.since(at) >= renewal / 2) {
            watched.insert(key, now).await;
            // A database that cannot be written can still serve the stream.
            let _noted_next_time = base.store.watch(hosts, schedule, now).await;
        }
    }

    /// Waits for the next messages. `None` ends the stream, and the reader then reconnects with its
    /// last id and misses nothing.
    pub async fn next(&mut self) -> Option<Vec<News>> {
        Box::pin(self.watch()).await;
        let keep_alive = Instant::now() + KEEP_ALIVE;
        loop {
            self.versions.mark_unchanged();
            let news = Box::pin(self.pending()).await.ok()?;
            if !news.is_empty() {
                return Some(news);
            }
            let quiet_due =
                self.quiet.as_ref().and_then(Quiet::due_at).filter(|at| *at < keep_alive);
            tokio::select! {
                changed = self.versions.changed() => changed.ok()?,
                () = tokio::time::sleep_until(quiet_due.unwrap_or(keep_alive)) => {
                    if quiet_due.is_none() {
                        // The keep-alive carries the sequence number. Otherwise a reader whose
                        // filter matches nothing would fall ever further behind.
                        return Some(vec![News::Nothing(self.seen.river)]);
                    }
                }
                () = self.rivers.base.stop.cancelled() => return None,
            }
        }
    }

    /// Returns what has happened since the reader was last told, without waiting for more.
    pub async fn pending(&mut self) -> Result<Vec<News>> {
        let notice = std::mem::replace(&mut self.notice, self.rivers.live.notice());
        let mut is_urgent = notice != self.notice;
        let (current, events) = self.rivers.live.since(self.seen.river);
        let has_list = self.query.roster.is_some() || self.query.peers.is_some();
        if has_list && current.lists != self.seen.lists || current.aliases != self.seen.aliases {
            let filter = sorted(self.rivers.scope(&self.query).await?.filter);
            is_urgent |= filter.sites != self.filter.sites;
            self.filter = filter;
        }
        let is_resumable = (current.reset..=current.river).contains(&self.seen.river);
        let events = match events {
            _ if !is_resumable => None,
            Some(events) => Some(events),
            None => {
                let missed = self
                    .rivers
                    .base
                    .store
                    .announced(self.seen.river, current.river, MOST_REPLAYED + 1)
                    .await?;
                (missed.len() <= MOST_REPLAYED)
                    .then(|| missed.into_iter().map(Event::new).collect())
            }
        };
        let seen = std::mem::replace(&mut self.seen, current);
        let Some(events) = events else { return Ok(vec![News::Reset(current.river)]) };
        let mut news = Vec::new();
        let ids =
            events.iter().map(|event| event.item.id).filter(|_| self.filter.concerning.is_some());
        let concerns = self.rivers.base.store.concerns(&self.filter, ids.collect()).await?;
        for event in &events {
            let concern = concerns.get(&event.item.id).copied();
            let passes = self.is_on_its_sites(event)
                && self.filter.lets_through(&event.item)
                && (self.filter.concerning.is_none() || concern.is_some());
            let item = passes.then(|| News::Item(event.clone(), concern));
            match &self.filter.query {
                Some(query) if event.item.hidden == 0 && self.is_on_its_sites(event) => {
                    let found = self.search_news(query, event, item).await?;
                    // Only the store can say which of the page's other items now pass the filter.
                    is_urgent |= self.filter.picks_among_items();
                    news.extend(found);
                }
                _ => news.extend(item),
            }
        }
        // An announcement takes two sequence numbers: the item's and its site's.
        let has_quiet_change =
            current.lists != seen.lists || current.river - seen.river > 2 * events.len() as i64;
        if let Some(quiet) = &mut self.quiet {
            if has_quiet_change || is_urgent {
                quiet.note_change(is_urgent, Instant::now());
            }
            news.extend(quiet.take(Instant::now()).then_some(News::Archive(current.river)));
        }
        Ok(news)
    }

    /// Turns an event into messages for a search, which lists a page once and only while it
    /// matches. `item` is the event's item, if that passes the other filters.
    async fn search_news(
        &self,
        query: &Query,
        event: &Event,
        item: Option<News>,
    ) -> Result<Vec<News>> {
        let changed = &event.item;
        let store = &self.rivers.base.store;
        let (earlier, is_outdated) =
            event.around.get_or_try_init(|| store.items_around(changed)).await?;
        let entry = || search::Entry::new(&changed.title, &changed.page_text.plain());
        let is_found = query.matches(event.entry.get_or_init(entry));
        let stands_for_its_page = !self.filter.picks_among_items();
        let item = item.filter(|_| is_found && !(*is_outdated && stands_for_its_page));
        let was_sent_before = changed.positioned_at() != changed.found_at;
        let own = (item.is_none() && was_sent_before).then_some(&changed.guid);
        let earlier = earlier.iter().filter(|_| stands_for_its_page || !is_found);
        // Removals carry the previous sequence number, so that a stream which breaks among them
        // gets the event again.
        let gone = earlier.chain(own).map(|guid| News::Gone(guid.clone(), event.seq() - 1));
        Ok(gone.chain(item).collect())
    }

    fn is_on_its_sites(&self, event: &Event) -> bool {
        self.filter.sites.as_ref().is_none_or(|sites| sites.binary_search(&event.item.host).is_ok())
    }
}

//! One reader's server-sent events.

use std::{convert::Infallible, time::Duration};

use axum::{
    body::Body,
    extract::{RawQuery, State},
    http::{HeaderMap, header},
    response::{IntoResponse, Response},
};
use bytes::Bytes;
use protocol::search;
use store::{Filter, RiverItem, Versions};
use tokio::{sync::watch, time::Instant};

use super::Event;
use crate::{
    context::Context,
    failure::Failure,
    limits::StreamSlot,
    reader::item_view,
    scope::{RiverQuery, parameter},
    visitor::Visitor,
};

const KEEP_ALIVE: Duration = Duration::from_secs(15);
const QUIET_EVERY: Duration = Duration::from_secs(1);
/// A reader who missed more than this is told to start afresh.
const MOST_REPLAYED: usize = 2000;

struct Stream {
    context: Context,
    query: RiverQuery,
    /// Its sites are those that are shown, sorted.
    filter: Filter,
    versions: watch::Receiver<Versions>,
    /// What the reader has been brought up to.
    seen: Versions,
    /// `Some` if the reader wants to hear of changes that are no news: when it may next be told.
    quiet_from: Option<Instant>,
    has_quiet_change: bool,
    _slot: StreamSlot,
}

pub(crate) async fn events(
    State(context): State<Context>,
    visitor: Visitor,
    query: RiverQuery,
    RawQuery(raw): RawQuery,
    headers: HeaderMap,
) -> Result<Response, Failure> {
    let (slot, raw) = (context.limits.open_stream(visitor)?, raw.unwrap_or_default());
    let last_id =
        headers.get("last-event-id").and_then(|id| id.to_str().ok()).filter(|id| !id.is_empty());
    // An id that is not ours is as good as too old.
    let after = last_id.map(|id| id.trim().parse().unwrap_or(-1)).or(parameter(&raw, "after")?);
    context.live.catch_up_with_own_commits(&context.store).await;
    if after > Some(context.live.versions.borrow().river) {
        context.live.catch_up(&context.store).await;
    }
    let versions = context.live.versions.subscribe();
    let current = *versions.borrow();
    let stream = Stream {
        filter: sorted(context.scope(&query, visitor).await?.filter),
        seen: Versions { river: after.unwrap_or(current.river), ..current },
        quiet_from: parameter::<String>(&raw, "quiet")?.map(|_| Instant::now()),
        has_quiet_change: false,
        context,
        query,
        versions,
        _slot: slot,
    };
    let ready =
        Bytes::from([&b"retry: 2000\n"[..], &frame("ready", stream.seen.river, "{}")].concat());
    let frames = futures::stream::unfold(stream, async |mut stream| {
        stream.next().await.map(|bytes| (bytes, stream))
    });
    let body = futures::StreamExt::map(
        futures::StreamExt::chain(futures::stream::iter([ready]), frames),
        Ok::<_, Infallible>,
    );
    let headers =
        [(header::CONTENT_TYPE, "text/event-stream"), (header::CACHE_CONTROL, "no-store")];
    // Without this, nginx holds events back until its buffer is full.
    Ok((headers, [("x-accel-buffering", "no")], Body::from_stream(body)).into_response())
}

fn sorted(mut filter: Filter) -> Filter {
    filter.sites = filter.sites_shown();
    if let Some(sites) = &mut filter.sites {
        sites.sort();
    }
    filter
}

/// `data` is compact JSON, which has no line ends.
fn frame(event: &str, id: i64, data: &str) -> Bytes {
    format!("event: {event}\nid: {id}\ndata: {data}\n\n").into()
}

fn item_frame(item: &RiverItem, query: Option<&search::Query>) -> Bytes {
    let (event, data) = match item.hidden {
        0 => ("item", serde_json::to_string(&item_view(item, query)).unwrap_or_default()),
        _ => ("remove", serde_json::json!({ "id": item.guid }).to_string()),
    };
    frame(event, item.seq.unwrap_or_default(), &data)
}

impl Stream {
    /// `None` ends the stream. The reader then connects again with its last id, and misses nothing.
    async fn next(&mut self) -> Option<Bytes> {
        let keep_alive = Instant::now() + KEEP_ALIVE;
        loop {
            self.versions.mark_unchanged();
            let frames = Box::pin(self.pending()).await.ok()?;
            if !frames.is_empty() {
                return Some(frames.concat().into());
            }
            let quiet_due = self.quiet_from.filter(|_| self.has_quiet_change);
            tokio::select! {
                changed = self.versions.changed() => changed.ok()?,
                () = tokio::time::sleep_until(quiet_due.unwrap_or(keep_alive)) => {
                    if quiet_due.is_none() {
                        // With its id, or a reader whose filter lets nothing through would fall ever further behind.
                        return Some(format!(": keep-alive\nid: {}\n\n", self.seen.river).into());
                    }
                }
                () = self.context.stop.cancelled() => return None,
            }
        }
    }

    async fn pending(&mut self) -> Result<Vec<Bytes>, Failure> {
        let (current, events) = self.context.live.since(self.seen.river);
        let has_list = self.query.roster.is_some() || self.query.peers.is_some();
        if has_list && current.lists != self.seen.lists || current.aliases != self.seen.aliases {
            self.filter = sorted(self.context.scope_for(&self.query, None).await?.filter);
        }
        let is_resumable = (current.reset..=current.river).contains(&self.seen.river);
        let events = match events {
            _ if !is_resumable => None,
            Some(events) => Some(events),
            None => {
                let missed = self
                    .context
                    .store
                    .announced(self.seen.river, current.river, MOST_REPLAYED + 1)
                    .await?;
                (missed.len() <= MOST_REPLAYED)
                    .then(|| missed.into_iter().map(Event::new).collect())
            }
        };
        let seen = std::mem::replace(&mut self.seen, current);
        let Some(events) = events else { return Ok(vec![frame("reset", current.river, "{}")]) };
        let mut frames: Vec<Bytes> =
            events.iter().filter_map(|event| self.frame_for(event)).collect();
        // An announcement takes two sequence numbers: the item's and its site's.
        self.has_quiet_change |=
            current.lists != seen.lists || current.river - seen.river > 2 * events.len() as i64;
        if self.has_quiet_change && self.quiet_from.is_some_and(|from| from <= Instant::now()) {
            frames.push(frame("archive", current.river, "{}"));
            (self.has_quiet_change, self.quiet_from) = (false, Some(Instant::now() + QUIET_EVERY));
        }
        Ok(frames)
    }

    fn frame_for(&self, event: &Event) -> Option<Bytes> {
        let (item, filter) = (&event.item, &self.filter);
        let fits =
            filter.sites.as_ref().is_none_or(|sites| sites.binary_search(&item.host).is_ok())
                && filter.kind.is_none_or(|kind| kind == item.kind)
                && filter.forked_from.as_ref().is_none_or(|host| {
                    item.forked_from
                        .as_ref()
                        .is_some_and(|source| filter.names_of(host).contains(source))
                })
                && filter.mentions.as_ref().is_none_or(|host| {
                    let names = filter.names_of(host);
                    item.mentioned
                        .split(' ')
                        .any(|mentioned| names.iter().any(|name| name.as_str() == mentioned))
                });
        match &filter.query {
            _ if !fits => None,
            Some(query) if item.hidden == 0 => {
                let terms = || {
                    item.page_text
                        .as_ref()
                        .map(|text| search::terms(&format!("{} {text}", item.title)))
                        .unwrap_or_default()
                };
                query.matches(event.terms.get_or_init(terms)).then(|| item_frame(item, Some(query)))
            }
            _ => Some(event.frame.get_or_init(|| item_frame(item, None)).clone()),
        }
    }
}

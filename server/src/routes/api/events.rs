//! `/api/v1/river/events`: a subscription as server-sent events.

use std::{convert::Infallible, sync::Arc, time::Duration};

use axum::{
    extract::{RawQuery, State},
    http::{HeaderMap, header},
    response::{IntoResponse, Response, Sse, sse::Event},
};
use futures::{StreamExt, stream};
use protocol::search::Query;
use service::river::{News, Rivers, parameter};
use store::RiverItem;

use crate::{
    http::{context::Anonymous, failure::Failure, filters::Filters},
    views::item::item_view,
};

const RETRY_AFTER: Duration = Duration::from_secs(2);

pub(super) async fn stream(
    State(rivers): State<Arc<Rivers>>,
    Anonymous(viewer): Anonymous,
    Filters(query): Filters,
    RawQuery(raw): RawQuery,
    headers: HeaderMap,
) -> Result<Response, Failure> {
    let raw = raw.unwrap_or_default();
    let last_id =
        headers.get("last-event-id").and_then(|id| id.to_str().ok()).filter(|id| !id.is_empty());
    // An id that is not one of ours is treated as too old, which resets the stream.
    let after = last_id.map(|id| id.trim().parse().unwrap_or(-1)).or(parameter(&raw, "after")?);
    let wants_quiet = parameter::<String>(&raw, "quiet")?.is_some();
    let mut subscription = rivers.subscribe(viewer, query, after, wants_quiet).await?;
    let ready = named(Event::default().retry(RETRY_AFTER), "ready", subscription.seq(), "{}");
    // Replaying may be expensive, so it is done while the request has its permit.
    let missed = subscription.pending().await?;
    let search = subscription.search().cloned();
    let later = stream::unfold(subscription, async |mut subscription| {
        Some((subscription.next().await?, subscription))
    });
    let news = stream::iter([missed]).chain(later).flat_map(stream::iter);
    let events =
        stream::iter([ready]).chain(news.map(move |news| to_event(&news, search.as_ref())));
    // Without `x-accel-buffering`, nginx holds events back until its buffer is full.
    let headers = [(header::CACHE_CONTROL.as_str(), "no-store"), ("x-accel-buffering", "no")];
    Ok((headers, Sse::new(events.map(Ok::<_, Infallible>))).into_response())
}

fn to_event(news: &News, search: Option<&Query>) -> Event {
    let event = |name, seq, data: &str| named(Event::default(), name, seq, data);
    let removal = |guid, seq| event("remove", seq, &serde_json::json!({ "id": guid }).to_string());
    match news {
        News::Item(update, _) if update.item.hidden != 0 => {
            removal(&update.item.guid, update.seq())
        }
        News::Item(update, concern) if search.is_some() || concern.is_some() => {
            let item = RiverItem { concern: *concern, ..update.item.clone() };
            event("item", update.seq(), &json(&item, search))
        }
        News::Item(update, _) => {
            event("item", update.seq(), update.json.get_or_init(|| json(&update.item, None)))
        }
        News::Gone(guid, seq) => removal(guid, *seq),
        News::Reset(seq) => event("reset", *seq, "{}"),
        News::Archive(seq) => event("archive", *seq, "{}"),
        News::Nothing(seq) => Event::default().comment("keep-alive").id(seq.to_string()),
    }
}

fn named(event: Event, name: &str, seq: i64, data: &str) -> Event {
    event.event(name).id(seq.to_string()).data(data)
}

fn json(item: &RiverItem, search: Option<&Query>) -> String {
    let snippet = search.and_then(|search| search.snippet(&item.page_text.plain()));
    serde_json::to_string(&item_view(item, snippet)).unwrap_or_default()
}

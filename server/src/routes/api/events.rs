//! `/api/v1/river/events`: a subscription as server-sent events.

use std::{convert::Infallible, sync::Arc};

use axum::{
    Extension,
    body::Body,
    extract::{RawQuery, State},
    http::{HeaderMap, header},
    response::{IntoResponse, Response},
};
use bytes::Bytes;
use futures::{StreamExt, stream};
use protocol::search::Query;
use service::river::{News, Rivers, parameter};
use store::RiverItem;

use crate::{
    http::{failure::Failure, filters::Filters, parking::Endless, reception::Anonymous},
    views::item::item_view,
};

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
    // An id that is not ours is as good as too old.
    let after = last_id.map(|id| id.trim().parse().unwrap_or(-1)).or(parameter(&raw, "after")?);
    let wants_quiet = parameter::<String>(&raw, "quiet")?.is_some();
    let subscription = rivers.subscribe(viewer, query, after, wants_quiet).await?;
    let ready =
        Bytes::from([&b"retry: 2000\n"[..], &frame("ready", subscription.seq(), "{}")].concat());
    let frames = stream::unfold(subscription, async |mut subscription| {
        let news = subscription.next().await?;
        let frames: Vec<Bytes> =
            news.iter().map(|news| tell(news, subscription.search())).collect();
        Some((Bytes::from(frames.concat()), subscription))
    });
    let body = stream::iter([ready]).chain(frames).map(Ok::<_, Infallible>);
    let headers =
        [(header::CONTENT_TYPE, "text/event-stream"), (header::CACHE_CONTROL, "no-store")];
    // Without this, nginx holds events back until its buffer is full.
    let unbuffered = [("x-accel-buffering", "no")];
    Ok((headers, unbuffered, Extension(Endless), Body::from_stream(body)).into_response())
}

fn tell(news: &News, search: Option<&Query>) -> Bytes {
    match news {
        News::Item(event, concern) if search.is_some() || concern.is_some() => {
            item_frame(&RiverItem { concern: *concern, ..event.item.clone() }, search)
        }
        News::Gone(guid, seq) => removal(guid, *seq),
        News::Item(event, _) => event.frame.get_or_init(|| item_frame(&event.item, None)).clone(),
        News::Reset(seq) => frame("reset", *seq, "{}"),
        News::Archive(seq) => frame("archive", *seq, "{}"),
        News::Nothing(seq) => format!(": keep-alive\nid: {seq}\n\n").into(),
    }
}

/// `data` is compact JSON, which has no line ends.
fn frame(event: &str, id: i64, data: &str) -> Bytes {
    format!("event: {event}\nid: {id}\ndata: {data}\n\n").into()
}

fn item_frame(item: &RiverItem, search: Option<&Query>) -> Bytes {
    let snippet = || search?.snippet(&item.page_text.plain());
    let seq = item.seq.unwrap_or_default();
    match item.hidden {
        0 => frame(
            "item",
            seq,
            &serde_json::to_string(&item_view(item, snippet())).unwrap_or_default(),
        ),
        _ => removal(&item.guid, seq),
    }
}

fn removal(guid: &str, seq: i64) -> Bytes {
    frame("remove", seq, &serde_json::json!({ "id": guid }).to_string())
}

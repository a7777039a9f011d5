//! A river in a wiki's frame item. It stores nothing about its reader, and a click opens the page
//! in the lineup.

use std::sync::Arc;

use js_sys::JSON;
use leptos::prelude::*;
use serde_json::{Value, json};
use web_sys::MouseEvent;

use super::{
    live::{Connection, Live, Signals},
    river_source::RiverSource,
    view::{connection, pill},
};
use crate::{
    data::{
        item::Item,
        river::{Emptiness, RiverSlice},
    },
    islands::{
        boxed::{by_content, changing, effect, keyed},
        browser,
    },
    ui::{flag::flagged, time::When},
};

/// The height that we ask of the frame, in pixels.
pub const FRAME_HEIGHT: u32 = 450;
/// The height in pixels of a frame item that has no `HEIGHT` line.
const UNSET_HEIGHT: f64 = 150.0;

#[island]
pub fn Embed(query: String, first: RiverSlice, now: i64) -> impl IntoView {
    let seq = first.seq;
    let signals = Signals::new(RiverSource { query, ..RiverSource::default() }, first);
    let is_hydrated = RwSignal::new(false);
    effect(move || {
        is_hydrated.set(true);
        Live::start(signals, seq);
        if browser::bottom_edge() == UNSET_HEIGHT {
            tell_wiki(&json!({ "action": "resize", "height": FRAME_HEIGHT }));
        }
    });
    let is_gone = move || signals.connection.get() == Connection::Gone;
    let shown = move || if is_gone() { Vec::new() } else { signals.list.read().shown.clone() };
    let draw = move |item: Arc<Item>| {
        row(&item, if is_hydrated.get_untracked() { browser::now() } else { now })
    };
    let emptiness = move || {
        let Emptiness { heading, advice, .. } = signals.emptiness.get();
        shown()
            .is_empty()
            .then(|| view! { <div class="empty"><h2>{heading}</h2><p>{advice}</p></div> })
    };
    view! {
        <div class="status">{connection(signals)}</div>
        {changing(move || signals.notice.get().map(|why| view! { <p class="notice warn" role="status">{why}</p> }))}
        {pill(signals, Memo::new(|_| Vec::new()))}
        <ol>{keyed(shown, by_content, draw)}</ol>
        {changing(emptiness)}
    }
}

fn row(item: &Item, now: i64) -> AnyView {
    let title = item.lineup_title.as_ref().unwrap_or(&item.title).clone();
    let site = item.site.clone();
    let open = move |click: MouseEvent| {
        let keeps = click.shift_key();
        // Outside a wiki this stays an ordinary link. A wiki adds `pageKey=` to the frame's
        // address.
        if location().hash().is_ok_and(|hash| hash.contains("pageKey=")) {
            click.prevent_default();
        }
        if click.detail() < 2 {
            tell_wiki(
                &json!({ "action": "doInternalLink", "title": title, "site": site, "keepLineup": keeps }),
            );
        }
    };
    let words = item.snippet.as_ref().or(item.excerpt.as_ref()).unwrap_or(&item.html).clone();
    view! {
        <li>
            <h2 dir="auto"><a href=item.link.clone() target="_blank" on:click=open>{item.title.clone()}</a></h2>
            <p class="byline">
                <span class="site">{flagged(&item.site)}</span>
                " · "<span class=item.kind.as_str()>{item.kind.as_str()}</span>" "
                <When ms=item.at_ms now=now.max(item.at_ms) />
            </p>
            // The text is inert, because its links would navigate the frame away.
            <div class="text" dir="auto" inert inner_html=words></div>
        </li>
    }
    .into_any()
}

fn tell_wiki(message: &Value) {
    if let (Ok(Some(wiki)), Ok(message)) = (window().parent(), JSON::parse(&message.to_string())) {
        _ = wiki.post_message(&message, "*");
    }
}

//! The "Older" link at the end of a river.

use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::JsCast;

use super::{live::Signals, scrolling};
use crate::{
    data::preferences::joined,
    islands::{boxed::changing, browser},
};

/// Draws a plain link. With the WASM loaded, it lengthens the list in place for as long as the list
/// has room.
pub fn older(signals: Signals, query: String) -> AnyView {
    let Signals { list, river_source, .. } = signals;
    let is_loading = RwSignal::new(false);
    let failure = RwSignal::new(None);
    let load = move |click: web_sys::MouseEvent| {
        if browser::is_modified(&click) || !list.read_untracked().has_room() {
            return;
        }
        click.prevent_default();
        if is_loading.get_untracked() {
            return;
        }
        is_loading.set(true);
        spawn_local(async move {
            failure.set(lengthen(signals).await.err().map(browser::explain));
            is_loading.set(false);
        });
    };
    let end = Memo::new(move |_| {
        let is_unread_only = river_source.with_value(|source| source.marks.is_some());
        list.with(|list| (list.next, list.shown.is_empty(), is_unread_only))
    });
    let link = move || {
        let (next, is_empty, is_unread_only) = end.get();
        match (next, is_empty) {
            (Some(before), _) => {
                let href = format!(
                    "?{}{}",
                    joined(&query, &format!("before={before}")),
                    if is_unread_only { "&unread=1" } else { "" }
                );
                view! { <a class="older button" rel="next" href=href aria-busy=move || is_loading.get().to_string() on:click=load>"Older"</a> }.into_any()
            }
            (None, false) if is_unread_only => {
                view! { <p class="source ends-unread">"That is all that was unread."</p> }
                    .into_any()
            }
            (None, false) => {
                view! { <p class="source">"This is where the river begins."</p> }.into_any()
            }
            (None, true) => ().into_any(),
        }
    };
    view! { {changing(move || failure.get().map(|why| view! { <p class="notice warn" role="alert">{why}</p> }))}{changing(link)} }.into_any()
}

/// Appends the next page. If live items move the list's end meanwhile, it fetches the page below
/// the new end.
async fn lengthen(Signals { list, river_source, .. }: Signals) -> Result<(), ServerFnError> {
    while let Some(before) = list.with_untracked(|list| list.next) {
        let slice = river_source.get_value().draw(Some(before), None).await?;
        if list.write().append(before, slice.items, slice.next) {
            spawn_local(focus_below(before));
            break;
        }
    }
    Ok(())
}

async fn focus_below(position: i64) {
    browser::next_frame().await;
    if let Some(row) = scrolling::first_at_or_below(position - 1) {
        let summary = row.query_selector(".fold > summary").ok().flatten();
        browser::focus_in_place(&summary.map_or(row, JsCast::unchecked_into));
    }
}

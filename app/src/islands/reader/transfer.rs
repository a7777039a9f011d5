//! A reader's state as a file: exporting it, and importing it or a list of wikis. The server checks
//! what is imported.

use leptos::{html, prelude::*, task::spawn_local};
use model::marks::Marks;
use wasm_bindgen::JsValue;

use super::devices::lines;
use crate::ui::base_path::at;
use crate::{
    data::{
        preferences::address,
        transfer::{CheckedTransfer, FRAGMENT, Transfer, VERSION},
    },
    islands::{
        boxed::{changing, effect},
        browser::{self, Failure},
        memory::{marks, preferences, visit::Visit},
    },
};

#[island]
pub fn TakeAlong(now: i64) -> impl IntoView {
    let mine = preferences::watch();
    let held = marks::watch();
    let json = RwSignal::new(None::<String>);
    effect(move || {
        let marks = held.read().as_ref().map(Marks::to_string);
        let transfer = Transfer {
            tributary_reader: VERSION,
            preferences: mine.get(),
            marks,
            last_here: marks::last_here(now),
        };
        json.set(serde_json::to_string(&transfer).ok());
    });
    let file = move || {
        json.get().map(|json| {
            format!("data:application/json;charset=utf-8,{}", js_sys::encode_uri_component(&json))
        })
    };
    let opml = move || {
        let following = mine.read().following_query();
        (!following.is_empty()).then(|| view! { <a class="button" href=at(address("/river.opml", &following)) download="following.opml">"Download follows as OPML"</a> })
    };
    view! {
        <p class="actions"><a class="button" href=file download="tributary-reader.json">"Download as a file"</a>{opml}</p>
    }
}

fn take_in(
    Transfer { preferences: theirs, marks: text, last_here, .. }: Transfer,
    now: i64,
) -> bool {
    if !preferences::change(|mine| mine.take_in(theirs)) {
        return false;
    }
    if let Some(mut theirs) = text.and_then(|text| text.parse::<Marks>().ok()) {
        marks::load().inspect(|own| theirs.merge(own));
        marks::begin(&theirs, last_here.unwrap_or(now));
    }
    true
}

/// Shows what a link or a file holds, and imports it only when the reader confirms.
#[island]
pub fn BringIn(now: i64) -> impl IntoView {
    let outcome = RwSignal::new(None::<Result<CheckedTransfer, String>>);
    let is_busy = RwSignal::new(false);
    let input = NodeRef::<html::Input>::new();
    let arrival_box = NodeRef::<html::Div>::new();
    let is_added = RwSignal::new(false);
    let examine = move |body: JsValue| {
        is_added.set(false);
        is_busy.set(true);
        spawn_local(async move {
            outcome.set(Some(browser::post("/reading/check", &body).await.map_err(Failure::words)));
            is_busy.set(false);
            // Clearing the input lets the same file be chosen again.
            input.get_untracked().inspect(|input| input.set_value(""));
            request_animation_frame(move || {
                _ = arrival_box.get_untracked().map(|element| element.focus())
            });
        });
    };
    let read_link = move || {
        if let Some(hash) = location().hash().ok().filter(|hash| hash.starts_with(FRAGMENT)) {
            examine(hash.into());
        }
    };
    effect(move || {
        read_link();
        browser::on("hashchange", read_link);
    });
    let choose = move |_| {
        if let Some(file) = input.get().and_then(|input| input.files()?.get(0)) {
            examine(file.into());
        }
    };
    let finish = move || {
        outcome.set(None);
        Visit::load().save(Some(&at("/reading")));
    };
    let show = move |CheckedTransfer { transfer, notes }| {
        let mut contents = transfer.preferences.in_words();
        contents.extend(transfer.marks.as_ref().map(|_| "What was read and unread there".into()));
        let accept = move |_| {
            if take_in(transfer.clone(), now) {
                finish();
                is_added.set(true);
            }
        };

        view! {
            <div class="notice">
                <p>"This adds to what is here, and removes nothing:"</p>
                <ul>{lines(contents)}</ul>
                {(!notes.is_empty()).then(|| view! { <ul class="muted">{lines(notes)}</ul> })}
                <p class="actions"><button class="primary" on:click=accept>"Add to this browser"</button><button on:click=move |_| finish()>"Cancel"</button></p>
            </div>
        }
    };
    let shown = move || {
        match outcome.get() {
        _ if is_busy.get() => view! { <p class="muted">"Reading…"</p> }.into_any(),
        None if is_added.get() => view! { <p class="notice" role="status">"Added to this browser. "<a href=at("/")>"Go to the river"</a></p> }.into_any(),
        None => ().into_any(),
        Some(Ok(arrival)) => show(arrival).into_any(),
        Some(Err(why)) => view! { <p class="notice bad" role="alert">{why}</p> }.into_any(),
    }
    };
    view! {
        <label class="file">"A file from another device, or OPML or any list of wikis to follow"<input type="file" node_ref=input on:change=choose /></label>
        <div class="arrival" tabindex="-1" node_ref=arrival_box>{changing(shown)}</div>
    }
}

//! Reading by keyboard.

use leptos::{ev, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::{HtmlDialogElement, HtmlElement};

use super::browser;

const KEYS: [(&str, &str); 8] = [
    ("j", "Next item"),
    ("k", "Previous item"),
    ("r", "Read the page here"),
    ("o", "Open the page on its wiki"),
    ("d", "Show what changed"),
    ("/", "Search"),
    ("g", "Go to the top, and show what is new"),
    ("?", "This list"),
];
/// Where `j` and `k` stop.
const STOPS: &str = ".river > .entry, .fold > summary, .fold[open] > .entry, .older";

#[island]
pub fn Shortcuts() -> impl IntoView {
    Effect::new(|| {
        window_event_listener(ev::keydown, |press| {
            let is_busy =
                browser::first(":is(input, textarea, select):focus, dialog[open]").is_some();
            let is_chord = press.ctrl_key() || press.meta_key() || press.alt_key();
            if !is_busy && !is_chord && act(&press.key()).is_some() {
                press.prevent_default();
            }
        });
    });
    let keys = KEYS.map(|(key, does)| view! { <dt><kbd>{key}</kbd></dt><dd>{does}</dd> });
    view! {
        <p class="keys-hint scripted">
            <button class="quiet" on:click=|_| _ = act("?")>"Keyboard shortcuts"</button>
        </p>
        <dialog class="keys" aria-labelledby="keys-title">
            <h2 id="keys-title">"Keyboard shortcuts"</h2>
            <dl>{keys.into_iter().collect_view()}</dl>
            <form method="dialog"><button>"Close"</button></form>
        </dialog>
    }
}

/// `None` when the key means nothing here.
fn act(key: &str) -> Option<()> {
    match key {
        "j" => step(true)?,
        "k" => step(false)?,
        "o" => {
            let link = browser::first(".entry:focus-within .headline a")?.get_attribute("href")?;
            window().open_with_url_and_target_and_features(&link, "_blank", "noopener").ok()?;
        }
        "r" => browser::first(".entry:focus-within .opens-page")?.click(),
        "d" => browser::first(".entry:focus-within .opens-changes")?.click(),
        "/" => browser::first("input[type=search]")?.focus().ok()?,
        "g" => {
            document().active_element()?.unchecked_into::<HtmlElement>().blur().ok()?;
            browser::scroll_to_top();
            browser::first(".pill")?.click();
        }
        "?" => browser::first(".keys")?.unchecked_into::<HtmlDialogElement>().show_modal().ok()?,
        _ => return None,
    }
    Some(())
}

/// Moves on from the focused item or, if that has been scrolled away, starts from what is in view.
fn step(forward: bool) -> Option<()> {
    let stops = browser::all(STOPS);
    let height = window().inner_height().ok()?.as_f64()?;
    let focused = stops.iter().position(|stop| {
        let area = stop.get_bounding_client_rect();
        stop.matches(":focus-within").unwrap_or(false) && area.bottom() > 0.0 && area.top() < height
    });
    let next = match focused {
        Some(index) if forward => index + 1,
        Some(index) => index.checked_sub(1)?,
        None => stops.iter().position(|stop| stop.get_bounding_client_rect().top() >= 0.0)?,
    };
    let stop = stops.get(next)?;
    stop.focus().ok()?;
    stop.scroll_into_view();
    Some(())
}

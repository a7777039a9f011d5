//! Keyboard shortcuts for reading.

use leptos::{ev, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::{HtmlDialogElement, HtmlElement};

use super::pane::open_pane;
use crate::islands::{boxed::effect, browser, reader::reading};
use crate::ui::base_path::at;

const KEYS: [(&str, &str); 16] = [
    ("j", "Next item"),
    ("k", "Previous item"),
    ("r", "Read the page here"),
    ("d", "Show what changed"),
    ("o", "Open the page on its wiki"),
    ("Esc", "Close the pane"),
    ("m", "Mark the item as read or unread"),
    ("A", "Mark the river as read"),
    ("z", "Undo"),
    ("u", "Unread only, or all"),
    ("c", "Catch up"),
    ("]", "Next of your rivers"),
    ("[", "Previous of your rivers"),
    ("/", "Search"),
    ("g", "Go to the top, and show what is new"),
    ("?", "This list"),
];
/// The selector for the elements at which `j` and `k` stop.
const STOPS: &str = ":is(.river, .river .fold[open], .results) > .entry, .river .fold > summary, .older, .changed li";

#[island]
pub fn Shortcuts() -> impl IntoView {
    effect(|| {
        window_event_listener(ev::keydown, |press| {
            let is_typing =
                browser::first(":is(input:not([type=checkbox]), textarea, select):focus").is_some();
            let is_busy = is_typing && press.key() != "Escape"
                || press.default_prevented()
                || browser::first("dialog[open]").is_some();
            let is_chord = press.ctrl_key() || press.meta_key() || press.alt_key();
            if !is_busy && !is_chord && act(&press.key()).is_some() {
                press.prevent_default();
            }
        });
        window_event_listener(ev::click, |click| {
            if browser::around(&click, ".menu").is_none() {
                close_menu();
            } else if browser::around(&click, ".wiki-menu button").is_some() {
                close_menu().inspect(browser::focus_in_place);
            }
            // A panel that has opened over the page would hide what its link leads to.
            if browser::around(&click, ".beside a").is_some() {
                browser::first(".beside:popover-open").inspect(|panel| _ = panel.hide_popover());
            }
        });
    });
    let keys = KEYS.map(|(key, does)| view! { <dt><kbd>{key}</kbd></dt><dd>{does}</dd> });
    view! {
        <button class="quiet scripted keys-hint" on:click=|_| _ = act("?")>"Keyboard shortcuts"</button>
        <dialog class="keys" aria-labelledby="keys-title">
            <h2 id="keys-title">"Keyboard shortcuts"</h2>
            <dl>{keys.into_iter().collect_view()}</dl>
            <form method="dialog"><button>"Close"</button></form>
        </dialog>
    }
}

fn close_menu() -> Option<HtmlElement> {
    let summary = browser::first(".menu[open] > summary")?;
    summary.parent_element()?.remove_attribute("open").ok()?;
    Some(summary)
}

/// Returns the item that has the focus, or else the one that is open in the pane.
fn chosen() -> Option<HtmlElement> {
    browser::first("main :is(.entry, [data-positions]):focus-within")
        .or_else(|| browser::first("[data-current]"))
}

fn part_of(item: &HtmlElement, selector: &str) -> Option<HtmlElement> {
    item.query_selector(selector).ok()??.dyn_into().ok()
}

/// Performs a key's action. Returns `None` when the key means nothing here.
fn act(key: &str) -> Option<()> {
    let press = |selector: &str| browser::first(selector).map(|control| control.click());
    match key {
        "j" => step(true)?,
        "k" => step(false)?,
        "r" => part_of(&chosen()?, ".opens-page")?.click(),
        "Enter" => {
            part_of(&browser::first("main :is(.entry, [data-positions]):focus")?, ".opens-page")?
                .click()
        }
        "d" => part_of(&chosen()?, ".opens-changes")?.click(),
        "o" => {
            let link = chosen()
                .and_then(|item| part_of(&item, ".opens-wiki"))
                .or_else(|| browser::first(".page .opens-wiki"))?;
            chosen().inspect(|item| reading::mark(item));
            window()
                .open_with_url_and_target_and_features(
                    &link.get_attribute("href")?,
                    "_blank",
                    "noopener",
                )
                .ok()?;
        }
        "Escape" => match close_menu() {
            Some(summary) => summary.focus().ok()?,
            None if browser::first(":popover-open").is_some() => return None,
            None => part_of(&open_pane()?, ".closes-pane")?.click(),
        },
        "m" => reading::toggle(chosen()?.as_ref()),
        "A" => press(".marks-all")?,
        "z" => press(".undoes")?,
        "u" => press(".toggles-unread")?,
        "c" => press("main .catches-up").or_else(|| press(".catches-up"))?,
        "]" | "[" => {
            let rivers = browser::all(".rivers a");
            let current = rivers.iter().position(|river| river.has_attribute("aria-current"));
            let by = if key == "]" { 1 } else { rivers.len() - 1 };
            rivers.get(current.map_or(0, |index| (index + by) % rivers.len()))?.click();
        }
        "/" => browser::first("input[type=search]")?.focus().ok()?,
        "g" => {
            document().active_element()?.unchecked_into::<HtmlElement>().blur().ok()?;
            browser::scroll_to_top();
            press(".pill")?;
        }
        "?" => browser::first(".keys")?.unchecked_into::<HtmlDialogElement>().show_modal().ok()?,
        _ => return None,
    }
    Some(())
}

/// Moves on from the chosen item or, if that has been scrolled away, starts from what is in view. An open pane follows.
fn step(forward: bool) -> Option<()> {
    let stops = browser::all(STOPS);
    let top = browser::top_edge();
    let bottom = browser::bottom_edge();
    let in_view = |selector: &str| {
        stops.iter().position(|stop| {
            let area = stop.get_bounding_client_rect();
            stop.matches(selector).unwrap_or(false) && area.bottom() > top && area.top() < bottom
        })
    };
    let next = match in_view(":focus-within").or_else(|| in_view("[data-current]")) {
        Some(index) if forward => index + 1,
        Some(index) => index.checked_sub(1)?,
        None => stops.iter().position(|stop| stop.get_bounding_client_rect().top() >= top)?,
    };
    let stop = stops.get(next)?;
    stop.focus().ok()?;
    stop.scroll_into_view();
    reading::mark(stop);
    if open_pane().is_some() {
        let showed_changes = browser::parameter("open")?.starts_with(&at("/items/"));
        part_of(stop, ".opens-changes")
            .filter(|_| showed_changes)
            .or_else(|| part_of(stop, ".opens-page"))?
            .click();
    }
    Some(())
}

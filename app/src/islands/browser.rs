//! Asking the browser. On the server these panic, so only effects and event handlers call them.

use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::HtmlElement;

use crate::ui::time::MINUTE;

pub fn now() -> i64 {
    js_sys::Date::now() as i64
}

/// Shifts a moment so that its calendar in UTC reads as the reader's own.
pub fn local(ms: i64) -> i64 {
    let date = js_sys::Date::new(&JsValue::from_f64(ms as f64));
    ms - date.get_timezone_offset() as i64 * MINUTE
}

pub fn is_visible() -> bool {
    !document().hidden()
}

pub fn scroll_to_top() {
    window().scroll_to_with_x_and_y(0.0, 0.0);
}

pub fn first(selector: &str) -> Option<HtmlElement> {
    document().query_selector(selector).ok()??.dyn_into().ok()
}

pub fn all(selector: &str) -> Vec<HtmlElement> {
    let Ok(nodes) = document().query_selector_all(selector) else { return Vec::new() };
    (0..nodes.length()).filter_map(|index| nodes.get(index)?.dyn_into().ok()).collect()
}

/// Listens for as long as the page lives, which is as long as an island does.
pub fn on(event: &str, handler: impl Fn() + 'static) {
    window_event_listener_untyped(event, move |_| handler());
}

pub fn recall(key: &str) -> String {
    let stored = || window().local_storage().ok()??.get_item(&format!("tributary.{key}")).ok()?;
    stored().unwrap_or_default()
}

/// A browser that refuses storage simply forgets.
pub fn remember(key: &str, value: &str) {
    if let Ok(Some(storage)) = window().local_storage() {
        _ = storage.set_item(&format!("tributary.{key}"), value);
    }
}

/// Whether a click asks for a new tab or window, which a link should then be left to open.
pub fn is_modified(click: &web_sys::MouseEvent) -> bool {
    click.ctrl_key() || click.meta_key() || click.shift_key()
}

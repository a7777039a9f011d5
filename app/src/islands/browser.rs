//! Small wrappers around browser APIs. They panic on the server, so only effects and event handlers
//! may call them.

use std::{cell::Cell, rc::Rc, time::Duration};

use js_sys::futures::JsFuture;
use leptos::prelude::*;
use serde::{Deserialize, de::DeserializeOwned};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, FocusOptions, HtmlElement, RequestInit, Response, UrlSearchParams};

use crate::{
    data::preferences::{joined, pair},
    ui::{base_path::at, time::MINUTE},
};

pub fn now() -> i64 {
    js_sys::Date::now() as i64
}

/// Shifts a time so that its date and hour in UTC are the reader's local ones.
pub fn local(ms: i64) -> i64 {
    let date = js_sys::Date::new(&JsValue::from_f64(ms as f64));
    ms - date.get_timezone_offset() as i64 * MINUTE
}

/// Returns the name of the reader's time zone, unless that is UTC or has none.
pub fn zone() -> Option<String> {
    let options = js_sys::Intl::DateTimeFormat::new(&js_sys::Array::new(), &js_sys::Object::new())
        .resolved_options();
    let name = js_sys::Reflect::get(&options, &"timeZone".into()).ok()?.as_string()?;
    (name.contains('/') && !name.starts_with("Etc/U")).then_some(name)
}

/// Adds the reader's time zone to a query string that names none.
pub fn zoned(query: &str) -> String {
    let zone = zone().filter(|_| !query.split('&').any(|pair| pair.starts_with("tz=")));
    joined(query, &zone.map(|name| pair("tz", &name)).unwrap_or_default())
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
    (0..nodes.length()).filter_map(|index| nodes.get(index).map(JsCast::unchecked_into)).collect()
}

/// Listens to a window event for as long as the page lives, which is as long as an island does.
pub fn on(event: &str, handler: impl Fn() + 'static) {
    window_event_listener_untyped(event, move |_| handler());
}

/// Whether a click asks for a new tab or window, which a link should then be left to open.
pub fn is_modified(click: &web_sys::MouseEvent) -> bool {
    click.ctrl_key() || click.meta_key() || click.shift_key()
}

/// Dispatches an event on the window, where every island can hear it.
pub fn announce(event: &str) {
    if let Ok(event) = web_sys::Event::new(event) {
        _ = window().dispatch_event(&event);
    }
}

/// Returns a throttled `act`. However often it is called, `act` runs once, `pause` after the first
/// call.
pub fn throttled(pause: Duration, act: impl Fn() + Clone + 'static) -> impl Fn() + Clone + 'static {
    let is_due = Rc::new(Cell::new(false));
    move || {
        if !is_due.replace(true) {
            let is_due = is_due.clone();
            let act = act.clone();
            let run = move || {
                is_due.set(false);
                act();
            };
            set_timeout(run, pause);
        }
    }
}

/// Returns the event's target, or its nearest ancestor, that matches `selector`.
pub fn around(event: &web_sys::Event, selector: &str) -> Option<Element> {
    event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()?
}

pub fn focus_in_place(element: &HtmlElement) {
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    _ = element.focus_with_options(&options);
}

/// Returns the masthead's lower edge, where the readable part of the window begins.
pub fn top_edge() -> f64 {
    first(".masthead").map_or(0.0, |masthead| masthead.get_bounding_client_rect().bottom())
}

pub fn bottom_edge() -> f64 {
    window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or_default()
}

/// Whether the pane stands beside the river, and not over it. The stylesheet has the same width.
pub fn is_wide() -> bool {
    window().match_media("(min-width: 75rem)").ok().flatten().is_some_and(|list| list.matches())
}

/// Returns the page's query string.
pub fn query() -> String {
    location().search().unwrap_or_default().trim_start_matches('?').to_owned()
}

pub fn parameter(name: &str) -> Option<String> {
    UrlSearchParams::new_with_str(&query()).ok()?.get(name)
}

/// Awaits a fetch's response and its text. Returns `None` if the server could not be reached.
pub async fn answer(fetch: js_sys::Promise) -> Option<(Response, String)> {
    let response: Response = JsFuture::from(fetch).await.ok()?.dyn_into().ok()?;
    let text = JsFuture::from(response.text().ok()?).await.ok()?.as_string()?;
    Some((response, text))
}

pub enum Failure {
    Unreachable,
    /// The server's reason.
    Refused(String),
}

impl Failure {
    pub fn words(self) -> String {
        match self {
            Self::Unreachable => UNREACHABLE.into(),
            Self::Refused(why) => format!("Nothing was changed, because {why}."),
        }
    }
}

/// Posts to one of our paths, and reads the JSON that it answers.
pub async fn post<T: DeserializeOwned>(path: &str, body: &JsValue) -> Result<T, Failure> {
    #[derive(Deserialize)]
    struct Refusal {
        error: String,
    }
    let request = RequestInit::new();
    request.set_method("POST");
    request.set_body(body);
    // A small request may outlive its page, so that the last marks before leaving are sent.
    let is_small = body.as_string().is_some_and(|text| text.len() < 30_000);
    _ = js_sys::Reflect::set(&request, &"keepalive".into(), &is_small.into());
    let fetch = window().fetch_with_str_and_init(&at(path), &request);
    let (response, text) = answer(fetch).await.ok_or(Failure::Unreachable)?;
    match serde_json::from_str(&text) {
        Ok(Refusal { error }) if !response.ok() => Err(Failure::Refused(error)),
        _ => serde_json::from_str(&text).map_err(|_| Failure::Unreachable),
    }
}

pub const UNREACHABLE: &str = "Tributary cannot be reached. Check your connection, and try again.";

/// Tells the reader why a server function failed.
pub fn explain(error: ServerFnError) -> String {
    match error {
        ServerFnError::ServerError(why) => format!("That did not work: {why}."),
        _ => UNREACHABLE.into(),
    }
}

/// Waits for the next animation frame, by when changes to signals have reached the document.
pub async fn next_frame() {
    let frame =
        js_sys::Promise::new(&mut |resolve, _| _ = window().request_animation_frame(&resolve));
    _ = JsFuture::from(frame).await;
}

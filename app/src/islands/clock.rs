//! Keeps the page's relative times current, and shows their tooltips in local time.

use std::time::Duration;

use leptos::prelude::*;
use wasm_bindgen::JsValue;

use super::{boxed::effect, browser};
use crate::ui::time::relative;

#[island]
pub fn Clock() -> impl IntoView {
    effect(|| {
        localise_times();
        set_interval(tick, Duration::from_secs(20));
        browser::on("visibilitychange", tick);
    });
}

fn tick() {
    let now = browser::now();
    for time in browser::all("time[data-tense]") {
        let ms = moment(&time).get_time() as i64;
        // A browser whose clock is slow must not move an edit into the future.
        let is_past = time.get_attribute("data-tense").is_some_and(|tense| tense == "past");
        let words = relative(ms, if is_past { now.max(ms) } else { now });
        if let Some(text) = time.first_child() {
            text.set_node_value(Some(&words));
        }
    }
}

pub(crate) fn localise_times() {
    for time in browser::all("time[data-tense][title$='UTC']") {
        let exact = moment(&time).to_locale_string("default", &JsValue::UNDEFINED);
        time.set_title(&String::from(exact));
    }
}

fn moment(time: &web_sys::HtmlElement) -> js_sys::Date {
    js_sys::Date::new(&time.get_attribute("datetime").unwrap_or_default().into())
}

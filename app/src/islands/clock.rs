//! Keeps the page's relative times current, and puts its dates into the reader's time zone.

use std::time::Duration;

use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{HtmlElement, HtmlInputElement};

use super::{boxed::effect, browser};
use crate::{
    data::preferences::without,
    ui::time::{relative, short_date},
};

#[island]
pub fn Clock() -> impl IntoView {
    effect(|| {
        localise_times();
        set_interval(tick, Duration::from_secs(20));
        browser::on("visibilitychange", tick);
        browser::on("submit", name_zone);
    });
}

/// Reloads the page in the reader's time zone. Dates that name no zone are UTC's, and must stay so.
#[island]
pub fn InOwnZone() -> impl IntoView {
    effect(|| {
        let asked = browser::query();
        let wanted = browser::zoned(&asked);
        if wanted != asked && without(&asked, &["since", "until"]) == asked {
            _ = location().replace(&format!("?{wanted}"));
        }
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

/// Has the filter form say in which zone its dates are meant.
fn name_zone() {
    let value = |field: &HtmlElement| field.unchecked_ref::<HtmlInputElement>().value();
    let has_date =
        browser::all(".filters [type=date]").iter().any(|field| !value(field).is_empty());
    if let Some((field, zone)) = browser::first(".filters .zone").zip(browser::zone()) {
        _ = field.set_attribute("value", if has_date { &zone } else { "" });
    }
}

pub(crate) fn localise_times() {
    for dated in browser::all("[data-day]") {
        let ms = dated.get_attribute("data-day").and_then(|ms| ms.parse().ok()).unwrap_or_default();
        let text = dated.text_content().unwrap_or_default();
        dated.set_text_content(Some(
            &text.replace(&short_date(ms), &short_date(browser::local(ms))),
        ));
    }
    for time in browser::all("time[data-tense][title$='UTC']") {
        let exact = moment(&time).to_locale_string("default", &JsValue::UNDEFINED);
        time.set_title(&String::from(exact));
    }
}

fn moment(time: &HtmlElement) -> js_sys::Date {
    js_sys::Date::new(&time.get_attribute("datetime").unwrap_or_default().into())
}

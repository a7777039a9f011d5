//! Opening an edit link. Its secret is in the fragment, which is sent to no server and in no
//! referrer.

use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{HtmlFormElement, HtmlInputElement};

use crate::{
    data::rosters::KEY_FRAGMENT,
    islands::{boxed::effect, browser},
};

/// Takes the secret out of the address and the history, and sends it by the page's form if it has one.
#[island]
pub fn Unlock() -> impl IntoView {
    let unlock = || {
        let link = location().hash().ok().filter(|hash| hash.starts_with(KEY_FRAGMENT))?;
        _ = window().history().ok()?.replace_state_with_url(
            &JsValue::NULL,
            "",
            location().pathname().ok().as_deref(),
        );
        browser::first("#link")?.unchecked_into::<HtmlInputElement>().set_value(&link);
        browser::first("#unlock")?.unchecked_into::<HtmlFormElement>().submit().ok()
    };
    effect(move || {
        unlock();
        browser::on("hashchange", move || _ = unlock());
    });
}

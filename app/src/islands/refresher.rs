//! Keeps a server-rendered part of a page fresh. It patches the part in place, so that focus,
//! selection and scrolling stay as they are.

use std::time::Duration;

use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, Node};

use super::{boxed::effect, browser};
use crate::ui::base_path::at;

const EVERY: Duration = Duration::from_secs(2);

/// Fills the element with the id `target` from `source`, again and again while the tab is visible.
#[island]
pub fn Refresher(target: String, source: String) -> impl IntoView {
    let stale = RwSignal::new(false);
    effect(move || schedule(target.clone(), source.clone(), stale));
    let warning = "Tributary does not answer, or you were signed out. What follows is out of date.";
    view! { <p class="stale" role="alert">{move || if stale.get() { warning } else { "" }}</p> }
}

fn schedule(target: String, source: String, stale: RwSignal<bool>) {
    let turn = async move {
        if !document().hidden() {
            let failed = refresh(&target, &source).await.is_err();
            if failed != stale.get_untracked() {
                stale.set(failed);
            }
        }
        schedule(target, source, stale);
    };
    set_timeout(move || spawn_local(turn), EVERY);
}

async fn refresh(target: &str, source: &str) -> Result<(), JsValue> {
    let answer = browser::answer(window().fetch_with_str(&at(source))).await;
    let (_, html) = answer.filter(|(response, _)| response.ok()).ok_or(JsValue::NULL)?;
    let fresh = document().create_element("div")?;
    fresh.set_inner_html(&html);
    let shown = document().get_element_by_id(target).ok_or(JsValue::NULL)?;
    patch_children(&shown, &fresh)
}

fn patch_children(shown: &Node, fresh: &Node) -> Result<(), JsValue> {
    let (mut next_old, mut next_new) = (shown.first_child(), fresh.first_child());
    loop {
        let (old, new) = (next_old, next_new);
        next_old = old.as_ref().and_then(Node::next_sibling);
        next_new = new.as_ref().and_then(Node::next_sibling);
        match (old, new) {
            (None, None) => return Ok(()),
            (Some(old), None) => _ = shown.remove_child(&old)?,
            (None, Some(new)) => _ = shown.append_child(&new)?,
            (Some(old), Some(new)) if old.is_equal_node(Some(&new)) => {}
            (Some(old), Some(new)) if can_become(&old, &new) => patch(&old, &new)?,
            (Some(old), Some(new)) => _ = shown.replace_child(&new, &old)?,
        }
    }
}

/// Whether `old` can be patched into `new`. An image cannot, because it would show the old flag
/// beside the new name until it has loaded.
fn can_become(old: &Node, new: &Node) -> bool {
    old.node_name() == new.node_name() && old.node_name() != "IMG"
}

fn patch(old: &Node, new: &Node) -> Result<(), JsValue> {
    let (Some(old), Some(new)) = (old.dyn_ref::<Element>(), new.dyn_ref::<Element>()) else {
        old.set_node_value(new.node_value().as_deref());
        return Ok(());
    };
    let names = old.get_attribute_names().concat(&new.get_attribute_names());
    for name in names.iter().filter_map(|name| name.as_string()) {
        match new.get_attribute(&name) {
            same if same == old.get_attribute(&name) => {}
            Some(value) => old.set_attribute(&name, &value)?,
            None => old.remove_attribute(&name)?,
        }
    }
    patch_children(old, new)
}

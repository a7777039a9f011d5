//! The state kept in each entry of the browser's history, so that Back and a reload return to the
//! same spot.

use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;
use web_sys::ScrollRestoration;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Visit {
    /// How many history entries back the pane was last closed.
    pub pane_depth: i32,
    /// The scroll offset of a page that is not a river.
    pub scrolled: i32,
    pub pane_scrolled: i32,
    pub spot: Option<ScrollPosition>,
    /// The read marks with which a view of unread items was opened.
    pub marks: Option<String>,
}

/// Where in a river the reader is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScrollPosition {
    /// The position of the first item in view. `offset` is its distance from the top of the window.
    pub anchor: i64,
    pub offset: i32,
    /// The position of the last item that was loaded.
    pub bottom: i64,
    /// The position at which each press of "Older" continued the list.
    pub cuts: Vec<i64>,
    /// The numbers of items whose folds are open.
    pub unfolded: Vec<i64>,
    #[serde(default)]
    pub panels: Vec<(i64, Panel)>,
}

/// What an item opens to in the river.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Panel {
    Changes,
    Twins,
}

impl Visit {
    pub fn load() -> Self {
        let stored =
            || serde_json::from_str(&window().history().ok()?.state().ok()?.as_string()?).ok();
        stored().unwrap_or_default()
    }

    fn state(&self) -> JsValue {
        serde_json::to_string(self).unwrap_or_default().into()
    }

    /// Saves this state in the current history entry, and changes that entry's address if one is
    /// given.
    pub fn save(&self, address: Option<&str>) {
        _ = window()
            .history()
            .and_then(|history| history.replace_state_with_url(&self.state(), "", address));
    }

    pub fn push(&self, address: &str) {
        _ = window()
            .history()
            .and_then(|history| history.push_state_with_url(&self.state(), "", Some(address)));
    }
}

/// Sets whether our code, rather than the browser, restores a history entry's scroll offset.
pub fn restore_by_hand(by_hand: bool) {
    let mode = if by_hand { ScrollRestoration::Manual } else { ScrollRestoration::Auto };
    _ = window().history().and_then(|history| history.set_scroll_restoration(mode));
}

/// Whether this page was reached by Back or Forward.
pub fn is_a_return() -> bool {
    let step =
        |from: JsValue, name: &str| js_sys::Reflect::get(&from, &name.into()).unwrap_or_default();
    ["performance", "navigation", "type"].into_iter().fold(window().into(), step).as_f64()
        == Some(2.0)
}

//! What one entry of the browser's history remembers, so that Back and a reload return to the very place.

use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;
use web_sys::ScrollRestoration;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Visit {
    /// How many entries ago the pane was closed.
    pub pane_depth: i32,
    /// For a page that is no river.
    pub scrolled: i32,
    pub spot: Option<Spot>,
}

/// Where in a river the reader is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    /// The place of the first item in view, and how far down the window it begins.
    pub anchor: i64,
    pub offset: i32,
    /// The place of the last item that was loaded.
    pub bottom: i64,
    /// Where each press of "Older" took up.
    pub cuts: Vec<i64>,
    /// The numbers of items whose folds are open.
    pub unfolded: Vec<i64>,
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

    /// In this entry, which may get another address.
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

/// Whether it is we, and not the browser, who scroll back to where an entry was left.
pub fn restore_by_hand(by_hand: bool) {
    let mode = if by_hand { ScrollRestoration::Manual } else { ScrollRestoration::Auto };
    _ = window().history().and_then(|history| history.set_scroll_restoration(mode));
}

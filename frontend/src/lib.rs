//! The WASM entry point. `boot.js` calls it, and then each island that the page holds.

// Linked for its islands, which export themselves.
use app as _;

#[wasm_bindgen::prelude::wasm_bindgen]
pub fn hydrate() {
    leptos::mount::hydrate_islands();
}

//! The WASM entry point. `boot.js` calls it, and then each island that the page holds.

#[wasm_bindgen::prelude::wasm_bindgen]
pub fn hydrate() {
    leptos::server_fn::client::set_server_url(
        app::ui::base_path::base().as_str().to_owned().leak(),
    );
    leptos::mount::hydrate_islands();
}

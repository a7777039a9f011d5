//! The base path of the page that is being drawn.

use leptos::prelude::*;
use model::BasePath;

/// Puts an address under the base path. Every `href`, `src` and `action` of ours goes through here.
pub fn at(address: impl AsRef<str>) -> String {
    base().at(address.as_ref())
}

/// Returns the base path. The server provides it as context while it renders, and writes it on the
/// document for the islands.
pub fn base() -> BasePath {
    if cfg!(target_arch = "wasm32") {
        let written =
            document().document_element().and_then(|root| root.get_attribute("data-base"));
        BasePath::new(&written.unwrap_or_default())
    } else {
        use_context().unwrap_or_default()
    }
}

//! The base path of the page that is being drawn.

use leptos::prelude::*;
use model::BasePath;

/// Where a browser finds this address. Every `href`, `src` and `action` of ours goes through here.
pub fn at(address: impl AsRef<str>) -> String {
    base().at(address.as_ref())
}

/// The server provides it while it renders, and leaves it on the document for the islands.
pub fn base() -> BasePath {
    if cfg!(target_arch = "wasm32") {
        let written =
            document().document_element().and_then(|root| root.get_attribute("data-base"));
        BasePath::new(&written.unwrap_or_default())
    } else {
        use_context().unwrap_or_default()
    }
}

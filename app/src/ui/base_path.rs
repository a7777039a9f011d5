//! Serving under a path. Code everywhere writes addresses from the root, and they are moved here.

/// In the browser, where one of our addresses is. On the server [`moved`] sees to whole pages.
pub fn at(address: impl Into<String>) -> String {
    let address = address.into();
    let is_ours = address.starts_with('/') && !address.starts_with("//");
    if is_ours { base() + &address } else { address }
}

/// Empty on the server.
pub fn base() -> String {
    let root = cfg!(target_arch = "wasm32").then(|| leptos::prelude::document().document_element());
    root.flatten().and_then(|root| root.get_attribute("data-base")).unwrap_or_default()
}

/// HTML with its own addresses put under `base`. Its text has no `<`, so only tags are touched.
#[cfg(feature = "ssr")]
pub fn moved(html: String, base: &str) -> String {
    if base.is_empty() {
        return html;
    }
    let base = html_escape::encode_double_quoted_attribute(base);
    let move_tag = |piece: &str| {
        let (tag, text) = piece.split_at(piece.find('>').unwrap_or(0));
        let tag = [" href=\"", " src=\"", " action=\"", " formaction=\""]
            .iter()
            .fold(tag.to_owned(), |tag, name| {
                tag.replace(&format!("{name}/"), &format!("{name}{base}/"))
            });
        tag + text
    };
    html.split_inclusive('<').map(move_tag).collect()
}

//! Leading a browser back to the page that it came from.

use axum::http::{HeaderMap, Uri, header::REFERER};
use model::BasePath;

/// Returns the path of the page with the link or form that led to this request.
pub fn came_from(base: &BasePath, headers: &HeaderMap) -> Option<String> {
    let referer: Uri = headers.get(REFERER)?.to_str().ok()?.parse().ok()?;
    base.strip(referer.path_and_query()?.as_str()).filter(|path| local_path(path).is_some())
}

/// Refuses what a browser would take for another site's address.
pub fn local_path(path: &str) -> Option<&str> {
    let is_plain = path.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\');
    (is_plain && path.starts_with('/') && !path.starts_with("//")).then_some(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_form_leads_back_only_to_our_own_pages() {
        assert_eq!(local_path("/sites?q=a%20b"), Some("/sites?q=a%20b"));
        for other in ["", "//a.example", "/\\a.example", "/\t/a.example", "https://a.example/"] {
            assert_eq!(local_path(other), None, "{other:?}");
        }
    }
}

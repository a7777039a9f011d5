//! What a page may load, and who may frame it.

use axum::http::HeaderValue;

/// Builds a Content-Security-Policy. No page has an inline script or style, so there is no nonce
/// and anonymous pages can be cached.
macro_rules! framed_by {
    ($ancestors:literal) => {
        HeaderValue::from_static(concat!(
            "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self' data:; ",
            "connect-src 'self'; manifest-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors ",
            $ancestors
        ))
    };
}

pub static UNFRAMED: HeaderValue = framed_by!("'none'");
/// The policy that lets any site frame a page. Use it only for pages that ignore the session and
/// change nothing.
pub static FRAMED: HeaderValue = framed_by!("*");
/// The policy of a wiki's picture. An SVG that is opened by itself may then run and load nothing.
pub static PICTURE: HeaderValue = HeaderValue::from_static(
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'; sandbox",
);

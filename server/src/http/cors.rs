//! Letting any site's scripts read the feeds and the API.

use axum::http::{HeaderName, Method, header};
use tower_http::cors::{Any, CorsLayer};

pub fn open_to_all() -> CorsLayer {
    CorsLayer::new()
        .allow_origin(Any)
        .allow_methods([Method::GET, Method::HEAD])
        .allow_headers([
            header::IF_NONE_MATCH,
            header::CACHE_CONTROL,
            HeaderName::from_static("last-event-id"),
        ])
        .expose_headers([header::ETAG, header::LINK])
        .vary([])
}

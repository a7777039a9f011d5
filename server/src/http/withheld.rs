//! Marking an answer that only the operator may have.

use axum::{
    http::header::CACHE_CONTROL,
    response::{IntoResponse, Response},
};

/// No cache may keep a withheld page, or a visitor could be served it.
pub fn marked(response: Response, is_withheld: bool) -> Response {
    let headers = [(CACHE_CONTROL.as_str(), "no-store"), ("tributary-withheld", "true")];
    (is_withheld.then_some(headers), response).into_response()
}

//! Marking an answer that only the operator may have.

use axum::{
    http::header::CACHE_CONTROL,
    response::{IntoResponse, Response},
};

/// Marks a withheld page so that no cache keeps it, since a cache could serve it to a visitor.
pub fn marked(response: Response, is_withheld: bool) -> Response {
    let headers = [(CACHE_CONTROL.as_str(), "no-store"), ("tributary-withheld", "true")];
    (is_withheld.then_some(headers), response).into_response()
}

//! The middleware around the router: vanity hosts, errors as pages, and the headers of every answer.

use std::sync::Arc;

use axum::{
    extract::{Request, State},
    http::{HeaderMap, HeaderValue, StatusCode, header},
    middleware::Next,
    response::Response,
};
use service::Visitor;

use crate::http::{
    base_path, content_policy,
    context::WebContext,
    failure::{Failure, PageError},
    page::Page,
    vanity::apply_vanity,
};

pub(super) async fn every_request(
    State(context): State<Arc<WebContext>>,
    mut request: Request,
    next: Next,
) -> Response {
    let services = &context.services;
    let headers = request.headers();
    let visitor = context.visitor(headers, request.extensions());
    let cookies = headers.get(header::COOKIE).cloned();
    let wants_a_page = !request.uri().path().starts_with("/api/")
        && headers
            .get(header::ACCEPT)
            .is_some_and(|kinds| kinds.as_bytes().starts_with(b"text/html"));
    let mut response = match apply_vanity(&services.live.vanity_hosts(), &mut request) {
        Some(moved) => moved,
        None => next.run(request).await,
    };
    if let Some(failure) = failure_for_a_person(&response, wants_a_page) {
        response = Box::pin(as_a_page(&context, visitor, cookies, failure, response)).await;
    }
    if !services.base.settings.base_path.is_root() {
        base_path::leave(&services.base.settings.base_path, &mut response);
    }
    let headers = response.headers_mut();
    headers.entry(header::CONTENT_SECURITY_POLICY).or_insert(content_policy::UNFRAMED.clone());
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("same-origin"));
    response
}

fn failure_for_a_person(response: &Response, wants_a_page: bool) -> Option<Failure> {
    let status = response.status();
    let extensions = response.extensions();
    if !status.is_client_error() && !status.is_server_error() {
        return None;
    }
    let kind = response.headers().get(header::CONTENT_TYPE);
    let is_a_page = kind.is_some_and(|kind| kind.as_bytes().starts_with(b"text/html"));
    // axum's own error messages mention parsers and types, so these replace them.
    let why = match status {
        StatusCode::METHOD_NOT_ALLOWED => {
            "this address cannot be opened in that way: go back to the page that led here"
        }
        StatusCode::PAYLOAD_TOO_LARGE => "what was sent is too large",
        _ => "something in this address or form is missing or mistyped",
    };
    (extensions.get::<PageError>().is_some() || wants_a_page && !is_a_page)
        .then(|| extensions.get().cloned().unwrap_or_else(|| Failure::new(status, why)))
}

/// Turns an error response into a page. It keeps the other headers, such as `Retry-After`.
async fn as_a_page(
    context: &WebContext,
    visitor: Visitor,
    cookies: Option<HeaderValue>,
    failure: Failure,
    response: Response,
) -> Response {
    // The session is not looked up after these errors, since the database may be what failed.
    let cookies = cookies.filter(|_| !matches!(failure.status.as_u16(), 429 | 500 | 503));
    let asker = HeaderMap::from_iter(cookies.map(|cookies| (header::COOKIE, cookies)));
    let viewer = context.viewer(&asker, visitor).await;
    let (page, body) = Page::new(context, viewer, None).error(failure).into_parts();
    let (mut head, _) = response.into_parts();
    head.headers.remove(header::CONTENT_LENGTH);
    head.headers.remove(header::CONTENT_ENCODING);
    head.headers.extend(page.headers);
    Response::from_parts(head, body)
}

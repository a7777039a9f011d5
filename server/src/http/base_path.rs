//! Serving under the public URL's path. Routes know nothing of it.

use axum::{
    extract::Request,
    http::{HeaderValue, Uri, header},
    response::Response,
};
use axum_extra::extract::cookie::Cookie;

/// `None` if the address is not under `base`.
pub fn without(base: &str, address: &str) -> Option<String> {
    match address.strip_prefix(base)? {
        rest if rest.starts_with('/') => Some(rest.into()),
        rest => (rest.is_empty() || rest.starts_with('?')).then(|| format!("/{rest}")),
    }
}

/// A proxy may have taken the path off already.
pub fn enter(base: &str, request: &mut Request) {
    let asked = request.uri().path_and_query().map_or("", |address| address.as_str());
    if let Some(inner) = without(base, asked).and_then(|inner| inner.parse::<Uri>().ok()) {
        *request.uri_mut() = inner;
    }
}

/// Moves a redirect, and keeps cookies from the rest of the host.
pub fn leave(base: &str, response: &mut Response) {
    for (name, value) in response.headers_mut().iter_mut() {
        let text = value.to_str().unwrap_or_default();
        let moved = if name == header::LOCATION && text.starts_with('/') {
            format!("{base}{text}")
        } else if name == header::SET_COOKIE
            && let Ok(mut cookie) = Cookie::parse(text)
        {
            cookie.set_path(format!(
                "{base}{}",
                cookie.path().unwrap_or_default().trim_end_matches('/')
            ));
            cookie.to_string()
        } else {
            continue;
        };
        if let Ok(moved) = HeaderValue::try_from(moved) {
            *value = moved;
        }
    }
}

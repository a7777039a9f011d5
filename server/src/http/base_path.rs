//! Serving under the public URL's path. Routes know nothing of it.

use axum::{
    extract::Request,
    http::{HeaderValue, Uri, header},
    response::Response,
};
use axum_extra::extract::cookie::Cookie;
use model::BasePath;

/// Removes the base path from a request, unless a proxy has already done so.
pub fn enter(base: &BasePath, mut request: Request) -> Request {
    let asked = request.uri().path_and_query().filter(|_| !base.is_root());
    if let Some(inner) = asked.and_then(|asked| base.strip(asked.as_str())?.parse::<Uri>().ok()) {
        *request.uri_mut() = inner;
    }
    request
}

/// Adds the base path to redirects and to cookies, which keeps the cookies from the rest of the
/// host.
pub fn leave(base: &BasePath, response: &mut Response) {
    for (name, value) in response.headers_mut().iter_mut() {
        let text = value.to_str().unwrap_or_default();
        let moved = if name == header::LOCATION {
            base.at(text)
        } else if name == header::SET_COOKIE
            && let Ok(mut cookie) = Cookie::parse(text)
        {
            cookie.set_path(base.at(cookie.path().unwrap_or("/")).trim_end_matches('/').to_owned());
            cookie.to_string()
        } else {
            continue;
        };
        if let Ok(moved) = HeaderValue::try_from(moved) {
            *value = moved;
        }
    }
}

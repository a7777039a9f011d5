//! Setting a cookie that scripts cannot read and other sites' forms do not send.

use std::time::Duration;

use axum::{
    http::{HeaderValue, header::SET_COOKIE},
    response::Response,
};
use axum_extra::extract::cookie::{Cookie, SameSite};

/// A lifetime of zero deletes it.
pub(super) fn set(response: &mut Response, cookie: impl Into<Cookie<'static>>, lifetime: Duration) {
    let cookie = Cookie::build(cookie).path("/").http_only(true).same_site(SameSite::Lax);
    let cookie = cookie.max_age(lifetime.try_into().unwrap_or_default());
    response
        .headers_mut()
        .extend(HeaderValue::try_from(cookie.to_string()).map(|value| (SET_COOKIE, value)));
}

//! Setting cookies. One is the session, and one a line for the page that a form leads to.

use std::time::Duration;

use axum::{
    http::{HeaderMap, HeaderValue, header::SET_COOKIE},
    response::{IntoResponse, Redirect, Response},
};
use axum_extra::extract::cookie::{Cookie, CookieJar, SameSite};
use policy::settings::MINUTE;
use protocol::text::shorten;

pub const SESSION: &str = "tributary_session";
pub const NOTICE: &str = "tributary_notice";
/// Percent-encoded, at nine bytes for most characters of any script, this still fits a cookie.
const LONGEST_NOTICE: usize = 420;

/// A session, a notice or the edit link of a roster.
pub fn has_any_of_ours(request: &HeaderMap) -> bool {
    CookieJar::from_headers(request).iter().any(|cookie| cookie.name().starts_with("tributary_"))
}

pub fn redirect_with_notice(to: impl AsRef<str>, text: impl AsRef<str>) -> Response {
    let mut response = Redirect::to(to.as_ref()).into_response();
    set(&mut response, (NOTICE, shorten(text.as_ref(), LONGEST_NOTICE)), MINUTE);
    response
}

/// Scripts cannot read it, and other sites' forms do not send it. A lifetime of zero deletes it.
pub fn set(response: &mut Response, cookie: impl Into<Cookie<'static>>, lifetime: Duration) {
    let cookie: Cookie = cookie.into();
    let path = cookie.path().unwrap_or("/").to_owned();
    let cookie = Cookie::build(cookie).path(path).http_only(true).same_site(SameSite::Lax);
    let cookie = cookie.max_age(lifetime.try_into().unwrap_or_default());
    response.headers_mut().extend(
        HeaderValue::try_from(cookie.build().encoded().to_string())
            .map(|value| (SET_COOKIE, value)),
    );
}

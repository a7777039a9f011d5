//! Sets cookies. They hold the session, a reader's secret, and a notice for the page that a form
//! leads to.

use std::time::Duration;

use axum::{
    http::{HeaderMap, HeaderValue, header::SET_COOKIE},
    response::{IntoResponse, Redirect, Response},
};
use axum_extra::extract::cookie::{Cookie, CookieJar, SameSite};
use policy::settings::MINUTE;
use protocol::text::shorten;

pub const SESSION: &str = "tributary_session";
/// Its name lacks the others' prefix, since no page depends on it and cached ones may be served.
pub const READER: &str = "tributary-reader";
pub const NOTICE: &str = "tributary_notice";
/// The most characters in a notice. This fits in a cookie even at nine bytes a character, which
/// covers most scripts once percent-encoded.
const LONGEST_NOTICE: usize = 420;

/// Returns whether the request has a cookie for a session, a notice or a roster's edit link.
pub fn has_any_of_ours(request: &HeaderMap) -> bool {
    CookieJar::from_headers(request).iter().any(|cookie| cookie.name().starts_with("tributary_"))
}

pub fn redirect_with_notice(to: impl AsRef<str>, text: impl AsRef<str>) -> Response {
    let mut response = Redirect::to(to.as_ref()).into_response();
    set(&mut response, (NOTICE, shorten(text.as_ref(), LONGEST_NOTICE)), MINUTE);
    response
}

/// Sets a cookie that scripts cannot read and other sites' forms do not send. A lifetime of zero
/// deletes it.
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

//! One line for the page that a form leads to, carried there by a cookie.

use std::time::Duration;

use axum::response::{IntoResponse, Redirect, Response};
use axum_extra::extract::CookieJar;
use policy::settings::MINUTE;
use protocol::text::shorten;

use super::cookies;

const COOKIE: &str = "tributary_notice";
/// In hex, at four bytes a character, this still fits a cookie.
const LONGEST: usize = 480;

pub fn redirect_with_notice(to: impl AsRef<str>, text: impl AsRef<str>) -> Response {
    let mut response = Redirect::to(to.as_ref()).into_response();
    cookies::set(&mut response, (COOKIE, hex::encode(shorten(text.as_ref(), LONGEST))), MINUTE);
    response
}

pub(super) fn read(cookies: &CookieJar) -> Option<String> {
    let text = String::from_utf8(hex::decode(cookies.get(COOKIE)?.value()).ok()?).ok()?;
    (!text.is_empty()).then_some(text)
}

pub(super) fn clear(response: &mut Response) {
    cookies::set(response, COOKIE, Duration::ZERO);
}

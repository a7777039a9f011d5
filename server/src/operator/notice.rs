//! One line for the page that a form leads to, carried there by a cookie.

use axum::{
    http::{HeaderValue, header::SET_COOKIE},
    response::{IntoResponse, Redirect, Response},
};
use axum_extra::extract::CookieJar;
use protocol::text::shorten;

const COOKIE: &str = "tributary_notice";
/// In hex, at four bytes a character, this still fits a cookie.
const LONGEST: usize = 480;

pub fn redirect_with_notice(to: impl AsRef<str>, text: impl AsRef<str>) -> Response {
    let mut response = Redirect::to(to.as_ref()).into_response();
    set(&mut response, &hex::encode(shorten(text.as_ref(), LONGEST)), 60);
    response
}

pub(super) fn read(cookies: &CookieJar) -> Option<String> {
    let text = String::from_utf8(hex::decode(cookies.get(COOKIE)?.value()).ok()?).ok()?;
    (!text.is_empty()).then_some(text)
}

pub(super) fn clear(response: &mut Response) {
    set(response, "", 0);
}

fn set(response: &mut Response, value: &str, seconds: u32) {
    let cookie = format!("{COOKIE}={value}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Lax");
    if let Ok(cookie) = HeaderValue::try_from(cookie) {
        response.headers_mut().append(SET_COOKIE, cookie);
    }
}

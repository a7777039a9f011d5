//! Who is asking: sessions, the bearer token, and the refusal of cross-site requests.

use std::{convert::Infallible, time::Duration};

use axum::{
    extract::FromRequestParts,
    http::{HeaderMap, StatusCode, header, request::Parts},
    response::Response,
};
use axum_extra::extract::{CookieJar, cookie::Cookie};
use policy::settings::DAY;
use sha2::{Digest, Sha256};
use store::Preference;
use subtle::ConstantTimeEq;

use super::{cookies, notice};
use crate::{context::Context, failure::Failure, page::PageError};

const COOKIE: &str = "tributary_session";
const SESSION_DAYS: u32 = 30;

/// Whoever reads a page.
#[derive(Clone, Debug, Default)]
pub struct Viewer {
    pub is_operator: bool,
    /// What the last form did. It is shown once.
    pub notice: Option<String>,
}

/// Proof that a request may change things.
#[derive(Clone, Copy, Debug)]
pub struct Operator;

/// [`Operator`] for forms, whose refusal is a page.
pub struct SignedIn;

/// A viewer who may see the dashboard and the sites.
pub(super) struct Onlooker(pub Viewer);

impl Viewer {
    pub fn clear_notice(&self, response: &mut Response) {
        if self.notice.is_some() {
            notice::clear(response);
        }
    }
}

impl FromRequestParts<Context> for Viewer {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, context: &Context) -> Result<Self, Infallible> {
        let headers = &parts.headers;
        Ok(Self {
            is_operator: has_token(context, headers)
                || has_session(context, headers).await.unwrap_or(false),
            notice: notice::read(&CookieJar::from_headers(headers)),
        })
    }
}

impl FromRequestParts<Context> for Operator {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, context: &Context) -> Result<Self, Failure> {
        if has_token(context, &parts.headers) {
            return Ok(Self);
        }
        if !has_session(context, &parts.headers).await? {
            let why = "only the operator may do this: sign in, or send the bearer token";
            return Err(Failure::new(StatusCode::UNAUTHORIZED, why));
        }
        if !parts.method.is_safe() {
            require_same_origin(context, &parts.headers)?;
        }
        Ok(Self)
    }
}

impl FromRequestParts<Context> for SignedIn {
    type Rejection = PageError;

    async fn from_request_parts(parts: &mut Parts, context: &Context) -> Result<Self, PageError> {
        Operator::from_request_parts(parts, context).await?;
        Ok(Self)
    }
}

impl FromRequestParts<Context> for Onlooker {
    type Rejection = PageError;

    async fn from_request_parts(parts: &mut Parts, context: &Context) -> Result<Self, PageError> {
        let Ok(viewer) = Viewer::from_request_parts(parts, context).await;
        if viewer.is_operator || dashboard_is_public(context).await {
            return Ok(Self(viewer));
        }
        let why = "the operator keeps this page private: sign in to see it";
        Err(Failure::new(StatusCode::UNAUTHORIZED, why).into())
    }
}

/// The operator's choice in the browser beats the setting. In doubt, it is not.
pub async fn dashboard_is_public(context: &Context) -> bool {
    let chosen = context.store.preference(Preference::PublicDashboard).await;
    chosen.is_ok_and(|chosen| chosen.unwrap_or(context.settings.service.public_dashboard))
}

/// A link that signs the operator in once, within a day. There is none once a password is set.
pub async fn sign_in_link(context: &Context) -> Result<Option<String>, Failure> {
    if context.store.preference::<String>(Preference::PasswordHash).await?.is_some() {
        return Ok(None);
    }
    let secret = new_secret();
    context.store.add_token(&digest(&secret), false, context.now() + DAY).await?;
    Ok(Some(format!("{}/login?token={secret}", context.public_url)))
}

/// Uses a sign-in link up, and returns whether it was good.
pub(super) async fn spend_link(context: &Context, secret: &str) -> Result<bool, Failure> {
    Ok(context.store.spend_token(&digest(secret), false, context.now()).await?)
}

/// Opens a session for the browser that gets `response`.
pub(super) async fn start(context: &Context, response: Response) -> Result<Response, Failure> {
    let (secret, lifetime) = (new_secret(), SESSION_DAYS * DAY);
    context.store.add_token(&digest(&secret), true, context.now() + lifetime).await?;
    Ok(with_cookie(context, response, secret, lifetime))
}

pub(super) async fn end(
    context: &Context,
    request: &HeaderMap,
    response: Response,
) -> Result<Response, Failure> {
    if let Some(digest) = session_digest(request) {
        context.store.spend_token(&digest, true, context.now()).await?;
    }
    Ok(with_cookie(context, response, String::new(), Duration::ZERO))
}

/// `SameSite` alone would trust a wiki on a sibling subdomain. A request with neither header
/// comes from no browser, and so carries no cookie by accident.
pub(super) fn require_same_origin(context: &Context, headers: &HeaderMap) -> Result<(), Failure> {
    let text = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let is_ours = match (text("sec-fetch-site"), text("origin")) {
        (Some(site), _) => matches!(site, "same-origin" | "none"),
        (None, Some(origin)) => {
            origin.split_once("://").is_some_and(|(_, host)| Some(host) == text("host"))
                || origin == context.public_url
        }
        (None, None) => true,
    };
    let why = "this request came from another site's page, so it was refused";
    is_ours.then_some(()).ok_or_else(|| Failure::new(StatusCode::UNAUTHORIZED, why))
}

fn with_cookie(
    context: &Context,
    mut response: Response,
    secret: String,
    lifetime: Duration,
) -> Response {
    let cookie = Cookie::build((COOKIE, secret)).secure(context.public_url.starts_with("https:"));
    cookies::set(&mut response, cookie, lifetime);
    response
}

fn has_token(context: &Context, headers: &HeaderMap) -> bool {
    let wanted = context.settings.token.as_deref().filter(|token| !token.is_empty());
    let offered = headers
        .get(header::AUTHORIZATION)
        .and_then(|value| value.to_str().ok()?.split_once(' '))
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    wanted.zip(offered).is_some_and(|(wanted, (_, offered))| {
        digest(wanted).as_bytes().ct_eq(digest(offered.trim()).as_bytes()).into()
    })
}

async fn has_session(context: &Context, headers: &HeaderMap) -> Result<bool, Failure> {
    let Some(digest) = session_digest(headers) else { return Ok(false) };
    Ok(context.store.has_session(&digest, context.now()).await?)
}

fn session_digest(headers: &HeaderMap) -> Option<String> {
    CookieJar::from_headers(headers).get(COOKIE).map(|cookie| digest(cookie.value()))
}

fn new_secret() -> String {
    hex::encode(rand::random::<[u8; 24]>())
}

/// Only this is stored, so a copy of the database signs nobody in.
fn digest(secret: &str) -> String {
    hex::encode(Sha256::digest(secret))
}

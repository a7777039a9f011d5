//! Remembers each roster's edit link in a cookie, which scripts cannot read. It is sent to every path,
//! since reports and conversations show names to a roster's editors.

use std::sync::Arc;

use axum::{
    extract::{FromRef, FromRequestParts},
    http::{HeaderMap, request::Parts},
    response::Response,
};
use axum_extra::extract::{CookieJar, cookie::Cookie};
use policy::settings::DAY;
use protocol::text::fingerprint;
use service::{Base, Secret, Viewer, rosters::Curator};

use super::{context::WebContext, cookies, failure::PageError};

const PREFIX: &str = "tributary_roster_";
/// The longest cookie lifetime that browsers allow. Each visit to the roster's members page renews
/// it.
const DAYS_REMEMBERED: u32 = 400;

/// Extracts the viewer with their edit links. A form from another site's page is refused.
pub struct Curating(pub Curator);

pub fn curator(viewer: Viewer, headers: &HeaderMap) -> Curator {
    let jar = CookieJar::from_headers(headers);
    let ours = jar.iter().filter(|cookie| cookie.name().starts_with(PREFIX));
    Curator::new(viewer, ours.filter_map(|cookie| Secret::parse(cookie.value())))
}

pub fn remember(response: &mut Response, base: &Base, slug: &str, secret: &Secret) {
    let cookie =
        Cookie::build((format!("{PREFIX}{:x}", fingerprint([slug])), secret.reveal().to_owned()));
    cookies::set(response, cookie.secure(base.settings.is_https()), DAYS_REMEMBERED * DAY);
}

impl<S: Sync> FromRequestParts<S> for Curating
where
    Arc<WebContext>: FromRef<S>,
{
    type Rejection = PageError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, PageError> {
        let viewer = Arc::<WebContext>::from_ref(state).actor(parts).await?;
        Ok(Self(curator(viewer, &parts.headers)))
    }
}

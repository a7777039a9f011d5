//! One reading on several devices. Its secret travels only in a cookie and in the bodies of these
//! requests, so it reaches no log, referrer or cache.

use std::sync::Arc;

use axum::{
    Json,
    body::Bytes,
    extract::{FromRequest, Request, State},
    http::header,
    response::{IntoResponse, Response},
};
use axum_extra::extract::{CookieJar, cookie::Cookie};
use policy::rules::readers::KEPT_UNUSED;
use protocol::reading::Offer;
use serde::{Deserialize, Serialize};
use serde_json::json;
use service::{
    Secret, Viewer,
    readers::{Readers, unknown_link},
};

use crate::{
    http::{context::WebContext, cookies, failure::Failure},
    state::AppState,
};

type Answer = Result<Response, Failure>;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Body {
    /// The secret of a link that was opened.
    secret: String,
    offer: Offer,
}

/// A request from one of our own pages.
pub(super) struct Asked {
    context: Arc<WebContext>,
    viewer: Viewer,
    cookie: Option<Secret>,
    body: Body,
}

impl FromRequest<AppState> for Asked {
    type Rejection = Failure;

    async fn from_request(request: Request, state: &AppState) -> Result<Self, Failure> {
        let (context, headers) = (state.0.context.clone(), request.headers());
        context.require_same_origin(headers)?;
        let viewer =
            context.services.account.anonymous(context.visitor(headers, request.extensions()));
        let cookie = CookieJar::from_headers(headers)
            .get(cookies::READER)
            .and_then(|it| Secret::parse(it.value()));
        let body = match &*Bytes::from_request(request, state).await? {
            [] => Body::default(),
            json => serde_json::from_slice(json).map_err(Failure::bad_request)?,
        };
        Ok(Self { context, viewer, cookie, body })
    }
}

impl Asked {
    fn readers(&self) -> &Readers {
        &self.context.services.readers
    }

    fn own_secret(&self) -> Result<&Secret, Failure> {
        self.cookie
            .as_ref()
            .ok_or_else(|| Failure::not_found("this server keeps no reading for this browser"))
    }

    fn links_secret(&self) -> Result<Secret, Failure> {
        Ok(Secret::parse(&self.body.secret).ok_or_else(unknown_link)?)
    }

    /// Answers with JSON, and sets or renews the cookie if a secret is given.
    fn answer(&self, json: impl Serialize, secret: Option<&Secret>) -> Answer {
        let mut response = ([(header::CACHE_CONTROL, "no-store")], Json(json)).into_response();
        if let Some(secret) = secret {
            let is_https = self.context.services.base.settings.is_https();
            let cookie =
                Cookie::build((cookies::READER, secret.reveal().to_owned())).secure(is_https);
            cookies::set(&mut response, cookie, KEPT_UNUSED);
        }
        Ok(response)
    }
}

/// Answers with the kept reading, or null if there is none. A browser that never had one gets one by
/// offering its own.
pub(super) async fn sync(asked: Asked) -> Answer {
    let offer = &asked.body.offer;
    if let Some(secret) = &asked.cookie
        && let Some(kept) = asked.readers().exchange(secret, offer).await?
    {
        // A late answer could bring back a cookie that has just been replaced, so a poll that finds
        // nothing new does not renew it.
        let renewed = kept.reading.is_some().then_some(secret);
        return asked.answer(kept, renewed);
    }
    match offer.reading.clone().filter(|_| offer.seen.is_none()) {
        Some(reading) => {
            let (secret, kept) = asked.readers().begin(asked.viewer, reading).await?;
            asked.answer(kept, Some(&secret))
        }
        None => asked.answer((), None),
    }
}

/// Shows what a link leads to, so that the reader can be asked before joining it.
pub(super) async fn look(asked: Asked) -> Answer {
    let kept = asked.readers().exchange(&asked.links_secret()?, &Offer::default()).await?;
    asked.answer(kept.ok_or_else(unknown_link)?, None)
}

pub(super) async fn join(asked: Asked) -> Answer {
    let secret = asked.links_secret()?;
    let kept = asked.readers().join(&secret, asked.cookie.as_ref(), &asked.body.offer).await?;
    asked.answer(kept, Some(&secret))
}

/// Answers with this browser's secret, which its scripts cannot read from the cookie.
pub(super) async fn link(asked: Asked) -> Answer {
    asked.answer(asked.own_secret()?.reveal(), None)
}

pub(super) async fn replace(asked: Asked) -> Answer {
    let secret = asked.readers().replace_secret(asked.own_secret()?).await?;
    asked.answer(secret.reveal(), Some(&secret))
}

pub(super) async fn erase(asked: Asked) -> Answer {
    if let Some(secret) = &asked.cookie {
        asked.readers().erase(secret).await?;
    }
    let mut response = asked.answer((), None)?;
    cookies::set(&mut response, cookies::READER, std::time::Duration::ZERO);
    Ok(response)
}

/// Lets a phone add the site to its home screen.
pub(super) async fn manifest(State(context): State<Arc<WebContext>>) -> Response {
    let base = &context.services.base.settings.base_path;
    let icon =
        json!({"src": base.at(context.assets.icon), "sizes": "any", "type": "image/svg+xml"});
    let manifest = json!({
        "name": context.title, "start_url": base.at("/"), "display": "minimal-ui", "background_color": "#fbf9f4", "icons": [icon],
    });
    ([(header::CONTENT_TYPE, "application/manifest+json")], manifest.to_string()).into_response()
}

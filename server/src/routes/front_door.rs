//! What happens to a request before it is routed, and to its answer afterwards.

use std::{convert::Infallible, sync::Arc, time::Duration};

use axum::{
    Router,
    body::{Body, HttpBody},
    extract::{Request, State},
    http::{HeaderMap, HeaderValue, Method, header},
    response::{IntoResponse, Response},
};
use futures::FutureExt;
use service::Visitor;
use tower::{Layer, ServiceExt, service_fn};
use tower_http::{cors::CorsLayer, timeout::DeadlineBody};

use super::{feeds, routes};
use crate::{
    http::{
        connections::Door,
        cors::open_to_all,
        failure::{Failure, PageError},
        page::Page,
        reception::Anonymous,
        vanity::apply_vanity,
    },
    settings::Role,
    state::{AppState, Components},
};

/// No page has an inline script or style, so there is no nonce and anonymous pages can be cached.
const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self' data:; \
                      connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";
const MOST_POLLED: [&str; 5] =
    ["/river.json", "/river.js", "/river.xml", "/river.opml", "/activefeeds.opml"];
const TIME_FOR_BODY: Duration = Duration::from_secs(300);

/// Stands before the router rather than in its layers: a vanity host's path must be rewritten
/// before routing, and each layer costs every request several allocations.
#[derive(Clone)]
pub struct FrontDoor {
    state: AppState,
    role: Role,
    router: Router,
    open_to_all: Arc<CorsLayer>,
}

impl Door for FrontDoor {
    async fn answer(&self, mut request: Request) -> Response {
        let Components { services, reception, .. } = &*self.state.0;
        let visitor = reception.visitor(request.headers(), request.extensions());
        let refusal = services.base.limits.allow_request(visitor).err();
        let refusal = refusal.map(|error| Failure::from(error).into_response());
        if !request.body().is_end_stream() {
            request = request.map(|body| Body::new(DeadlineBody::new(TIME_FOR_BODY, body)));
        }
        let mut response =
            match refusal.or_else(|| apply_vanity(&services.live.vanity_hosts(), &mut request)) {
                Some(response) => response,
                None if self.is_most_polled(&request) => self.feed(visitor, request).await,
                None => self.route(visitor, request).await,
            };
        let headers = response.headers_mut();
        headers.insert(header::CONTENT_SECURITY_POLICY, const { HeaderValue::from_static(POLICY) });
        headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
        headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("same-origin"));
        response
    }
}

impl FrontDoor {
    pub fn new(state: AppState, role: Role) -> Self {
        let router = routes(role).router.with_state(state.clone());
        Self { state, role, router, open_to_all: open_to_all().into() }
    }

    fn is_most_polled(&self, request: &Request) -> bool {
        request.method() == Method::GET
            && self.role != Role::Crawler
            && MOST_POLLED.contains(&request.uri().path())
    }

    /// What the router's fallback would answer. Finding it there costs more than a ready answer does.
    async fn feed(&self, visitor: Visitor, request: Request) -> Response {
        let viewer = self.state.0.services.account.anonymous(visitor);
        let feeds = service_fn(|request| {
            feeds::fallback(State(self.state.clone()), Anonymous(viewer), request)
                .map(Ok::<_, Infallible>)
        });
        let Ok(response) = self.open_to_all.layer(feeds).oneshot(request).await;
        response
    }

    async fn route(&self, visitor: Visitor, request: Request) -> Response {
        let cookies = request.headers().get(header::COOKIE).cloned();
        let Ok(mut response) = self.router.clone().oneshot(request).await;
        let Some(PageError(failure)) = response.extensions_mut().remove() else { return response };
        // The database, which knows the sessions, may be the very thing that failed.
        let cookies = cookies.filter(|_| !matches!(failure.status.as_u16(), 500 | 503));
        let asker = HeaderMap::from_iter(cookies.map(|cookies| (header::COOKIE, cookies)));
        let reception = &self.state.0.reception;
        let viewer = Box::pin(reception.viewer(&asker, visitor)).await;
        let mut page = Page::new(reception, viewer, None).error(failure);
        let allowed = response.headers_mut().remove(header::ACCESS_CONTROL_ALLOW_ORIGIN);
        page.headers_mut()
            .extend(allowed.map(|origin| (header::ACCESS_CONTROL_ALLOW_ORIGIN, origin)));
        page
    }
}

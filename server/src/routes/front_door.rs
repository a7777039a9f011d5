//! What happens to a request before it is routed, and to its answer afterwards.

use std::time::Duration;

use axum::{
    Router,
    body::{Body, HttpBody},
    extract::{Request, State},
    http::{HeaderMap, HeaderValue, Method, header},
    response::{IntoResponse, Response},
};
use service::Visitor;
use tower::ServiceExt;
use tower_http::timeout::DeadlineBody;

use super::{feeds, routes};
use crate::{
    http::{
        base_path,
        connections::Door,
        content_policy, cors,
        failure::{Failure, PageError},
        page::Page,
        reception::Anonymous,
        vanity::apply_vanity,
    },
    settings::Role,
    state::{AppState, Components},
};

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
        let base = services.base.settings.base_path();
        if !base.is_empty() {
            base_path::enter(base, &mut request);
        }
        let mut response =
            match refusal.or_else(|| apply_vanity(&services.live.vanity_hosts(), &mut request)) {
                Some(response) => response,
                None if self.is_most_polled(&request) => self.feed(visitor, request).await,
                None => Box::pin(self.route(visitor, request)).await,
            };
        if !base.is_empty() {
            base_path::leave(base, &mut response);
        }
        let headers = response.headers_mut();
        headers.entry(header::CONTENT_SECURITY_POLICY).or_insert(content_policy::UNFRAMED.clone());
        headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
        headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("same-origin"));
        response
    }
}

impl FrontDoor {
    pub fn new(state: AppState, role: Role) -> Self {
        let router = routes(role).router.with_state(state.clone());
        Self { state, role, router }
    }

    fn is_most_polled(&self, request: &Request) -> bool {
        let path = request.uri().path();
        // No route of the app begins with a step that has a dot.
        let is_a_host = |step: &str| step.contains('.') && !step[1..].contains('/');
        request.method() == Method::GET
            && self.role != Role::Crawler
            && (MOST_POLLED.contains(&path) || path.strip_suffix("/rss.xml").is_some_and(is_a_host))
    }

    /// What the router's fallback would answer. Finding it there costs more than a ready answer does.
    async fn feed(&self, visitor: Visitor, request: Request) -> Response {
        let viewer = self.state.0.services.account.anonymous(visitor);
        let mut response =
            feeds::fallback(State(self.state.clone()), Anonymous(viewer), request).await;
        cors::open_answer_to_get(response.headers_mut());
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

//! Every route, and what happens to a request before it is routed.

use std::{convert::Infallible, sync::Arc, time::Duration};

use axum::{
    Router,
    body::{Body, HttpBody},
    extract::{Request, State},
    handler::Handler,
    http::{HeaderName, HeaderValue, Method, StatusCode, Uri, header},
    response::{IntoResponse, Redirect, Response},
    routing::get,
};
use futures::FutureExt;
use protocol::Host;
use tower::{Layer, ServiceExt, service_fn};
use tower_http::{
    compression::CompressionLayer,
    cors::{Any, CorsLayer},
    timeout::DeadlineBody,
};

use crate::{
    api, assets, context::Context, curator, feeds, operator, page, pictures, reader,
    settings::Role, visitor::Visitor,
};

/// No page has an inline script or style, so there is no nonce and anonymous pages can be cached.
const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self' data:; \
                      connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";
const MOST_POLLED: [&str; 5] =
    ["/river.json", "/river.js", "/river.xml", "/river.opml", "/activefeeds.opml"];
const TIME_FOR_BODY: Duration = Duration::from_secs(300);

fn open_to_all() -> CorsLayer {
    CorsLayer::new()
        .allow_origin(Any)
        .allow_methods([Method::GET, Method::HEAD])
        .allow_headers([
            header::IF_NONE_MATCH,
            header::CACHE_CONTROL,
            HeaderName::from_static("last-event-id"),
        ])
        .expose_headers([header::ETAG])
        .vary([])
}

fn router(context: Context) -> Router {
    let routes = if context.settings.role == Role::Crawler {
        api::for_monitoring()
    } else {
        let pages = reader::routes().merge(curator::routes()).merge(operator::routes());
        pages
            .layer(CompressionLayer::new())
            .merge(api::routes().merge(api::for_monitoring()).layer(open_to_all()))
            .route("/assets/{name}", get(assets::serve))
            .route("/flags/{host}", get(pictures::flag))
            .route("/pictures/{id}", get(pictures::of_item))
            .route("/favicon.ico", get(async || Redirect::temporary(assets::ICON)))
            .route("/allfeeds.opml", get(async || moved("/river.opml")))
            .route("/debug", get(async || Redirect::temporary("/sites")))
            .fallback(feeds::fallback.layer(open_to_all()))
    };
    routes.with_state(context)
}

fn moved(to: &str) -> Response {
    (StatusCode::MOVED_PERMANENTLY, [(header::LOCATION, to)]).into_response()
}

/// Stands before the router rather than in its layers: a vanity host's path must be rewritten
/// before routing, and each layer costs every request several allocations.
#[derive(Clone)]
pub(crate) struct FrontDoor {
    context: Context,
    router: Router,
    open_to_all: Arc<CorsLayer>,
}

impl FrontDoor {
    pub fn new(context: Context) -> Self {
        Self { router: router(context.clone()), open_to_all: open_to_all().into(), context }
    }

    pub async fn answer(&self, mut request: Request) -> Response {
        let context = &self.context;
        let proxies = &context.settings.service.trusted_proxies;
        let visitor = Visitor::identify(request.headers(), request.extensions(), proxies);
        let refusal = context.limits.allow_request(visitor).err().map(IntoResponse::into_response);
        if !request.body().is_end_stream() {
            request = request.map(|body| Body::new(DeadlineBody::new(TIME_FOR_BODY, body)));
        }
        let mut response = match refusal.or_else(|| apply_vanity(context, &mut request)) {
            Some(response) => response,
            None if self.is_most_polled(&request) => self.feed(visitor, request).await,
            None => self.route(request).await,
        };
        let headers = response.headers_mut();
        headers.insert(header::CONTENT_SECURITY_POLICY, const { HeaderValue::from_static(POLICY) });
        headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
        headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("same-origin"));
        response
    }

    fn is_most_polled(&self, request: &Request) -> bool {
        request.method() == Method::GET
            && self.context.settings.role != Role::Crawler
            && MOST_POLLED.contains(&request.uri().path())
    }

    /// What the router's fallback would answer. Finding it there costs more than a ready answer does.
    async fn feed(&self, visitor: Visitor, request: Request) -> Response {
        let feeds = service_fn(|request| {
            feeds::fallback(State(self.context.clone()), visitor, request).map(Ok::<_, Infallible>)
        });
        let Ok(response) = self.open_to_all.layer(feeds).oneshot(request).await;
        response
    }

    async fn route(&self, request: Request) -> Response {
        let cookies = request.headers().get(header::COOKIE).cloned();
        let Ok(response) = self.router.clone().oneshot(request).await;
        if !response.status().is_client_error() && !response.status().is_server_error() {
            return response;
        }
        Box::pin(page::frame_error(&self.context, cookies, response)).await
    }
}

/// A vanity host's `/` serves its path, and that path on any other host moves there.
fn apply_vanity(context: &Context, request: &mut Request) -> Option<Response> {
    let hosts = context.live.vanity_hosts();
    if hosts.is_empty() {
        return None;
    }
    let asked =
        request.headers().get(header::HOST).and_then(|host| Host::parse(host.to_str().ok()?).ok());
    let own = hosts.iter().find(|vanity| {
        asked.as_ref().is_some_and(|asked| vanity.host.clone().inheriting_port(asked) == *asked)
    });
    let (path, query) = (
        request.uri().path(),
        request.uri().query().map(|query| format!("?{query}")).unwrap_or_default(),
    );
    match own {
        Some(own) if path == "/" => {
            let query = if own.path.contains('?') { query.replacen('?', "&", 1) } else { query };
            *request.uri_mut() = format!("{}{query}", own.path).parse::<Uri>().ok()?;
            None
        }
        Some(own) if path == own.path => None,
        _ => hosts
            .iter()
            .find(|vanity| vanity.path == path)
            .map(|vanity| moved(&format!("{}/{query}", vanity.host.origin(vanity.scheme)))),
    }
}

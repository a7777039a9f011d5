//! Every route, and what happens to a request before it is routed.

use std::time::Duration;

use axum::{
    Router,
    body::HttpBody,
    extract::Request,
    handler::Handler,
    http::{HeaderName, HeaderValue, Method, StatusCode, Uri, header},
    response::{IntoResponse, Redirect, Response},
    routing::get,
};
use protocol::Host;
use tower::ServiceExt;
use tower_http::{
    compression::CompressionLayer,
    cors::{Any, CorsLayer},
};

use crate::{
    api, assets, context::Context, curator, failure::Failure, feeds, operator, page, pictures,
    reader, settings::Role, visitor::Visitor,
};

/// No page has an inline script or style, so there is no nonce and anonymous pages can be cached.
const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self' data:; \
                      connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";
const TIME_FOR_BODY: Duration = Duration::from_secs(300);

fn router(context: Context) -> Router {
    let open_to_all = CorsLayer::new()
        .allow_origin(Any)
        .allow_methods([Method::GET, Method::HEAD])
        .allow_headers([
            header::IF_NONE_MATCH,
            header::CACHE_CONTROL,
            HeaderName::from_static("last-event-id"),
        ])
        .expose_headers([header::ETAG])
        .vary([]);
    let routes = if context.settings.role == Role::Crawler {
        api::for_monitoring()
    } else {
        let pages = reader::routes().merge(curator::routes()).merge(operator::routes());
        pages
            .layer(CompressionLayer::new())
            .merge(api::routes().merge(api::for_monitoring()).layer(open_to_all.clone()))
            .route("/assets/{name}", get(assets::serve))
            .route("/flags/{host}", get(pictures::flag))
            .route("/pictures/{id}", get(pictures::of_item))
            .route("/favicon.ico", get(async || Redirect::temporary(assets::ICON)))
            .route("/allfeeds.opml", get(async || moved("/river.opml")))
            .route("/debug", get(async || Redirect::temporary("/sites")))
            .fallback(feeds::fallback.layer(open_to_all))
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
}

impl FrontDoor {
    pub fn new(context: Context) -> Self {
        Self { router: router(context.clone()), context }
    }

    pub async fn answer(&self, mut request: Request) -> Response {
        let context = &self.context;
        let proxies = &context.settings.service.trusted_proxies;
        let visitor = Visitor::identify(request.headers(), request.extensions(), proxies);
        let refusal = context.limits.allow_request(visitor).err().map(IntoResponse::into_response);
        let mut response = match refusal.or_else(|| apply_vanity(context, &mut request)) {
            Some(response) => response,
            None if request.body().is_end_stream() => self.route(request).await,
            None => {
                let routed = tokio::time::timeout(TIME_FOR_BODY, Box::pin(self.route(request)));
                let why = "the request took too long to arrive: the limit is five minutes";
                routed.await.unwrap_or_else(|_| {
                    Failure::new(StatusCode::REQUEST_TIMEOUT, why).into_response()
                })
            }
        };
        let headers = response.headers_mut();
        headers.insert(header::CONTENT_SECURITY_POLICY, const { HeaderValue::from_static(POLICY) });
        headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
        headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("same-origin"));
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

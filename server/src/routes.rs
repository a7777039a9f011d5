//! Every route, and what happens to a request before it is routed.

use axum::{
    Router,
    extract::{Request, State},
    handler::Handler,
    http::{HeaderName, HeaderValue, Method, StatusCode, Uri, header},
    middleware::{self, Next},
    response::{IntoResponse, Redirect, Response},
    routing::get,
};
use protocol::Host;
use tower_http::{
    compression::CompressionLayer,
    cors::{Any, CorsLayer},
};

use crate::{
    api, assets, context::Context, curator, feeds, operator, pictures, reader, settings::Role,
    visitor::Visitor,
};

/// No page has an inline script or style, so there is no nonce and anonymous pages can be cached.
const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self' data:; \
                      connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

pub fn router(context: Context) -> Router {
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
    // The outer router is what lets a vanity host's path be rewritten before routing.
    Router::new()
        .fallback_service(routes.with_state(context.clone()))
        .layer(middleware::from_fn_with_state(context.clone(), crate::page::frame_errors))
        .layer(middleware::from_fn_with_state(context, front_door))
}

fn moved(to: &str) -> Response {
    (StatusCode::MOVED_PERMANENTLY, [(header::LOCATION, to)]).into_response()
}

async fn front_door(State(context): State<Context>, mut request: Request, next: Next) -> Response {
    let visitor = Visitor::identify(
        request.headers(),
        request.extensions(),
        &context.settings.service.trusted_proxies,
    );
    let refusal = context.limits.allow_request(visitor).err().map(IntoResponse::into_response);
    let mut response = match refusal.or_else(|| apply_vanity(&context, &mut request)) {
        Some(response) => response,
        None => next.run(request).await,
    };
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("same-origin"));
    response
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

//! Every route. Each folder has the name of its pages in `app`, and none imports another.

mod account;
mod api;
mod around;
mod dashboard;
mod exports;
mod feeds;
mod islands;
mod pages;
mod pictures;
mod reading;
mod river;
mod robots;
mod rosters;
mod sites;
mod wiki_site;

use std::sync::Arc;

use axum::{
    extract::{Request, State},
    http::{Method, StatusCode, header},
    middleware::from_fn_with_state,
    response::{IntoResponse, Redirect},
};
use tower::ServiceBuilder;
use tower_http::{compression::CompressionLayer, normalize_path::NormalizePathLayer};

use crate::{
    http::{
        assets, base_path, connections::App, context::WebContext, cors::open_to_all, routes::Routes,
    },
    settings::Role,
    state::AppState,
};

/// Builds the whole app. These layers change a request's path, so they wrap the router instead of
/// being added to it.
pub fn app(state: &AppState) -> App {
    let context = state.0.context.clone();
    let base = Arc::new(context.services.base.settings.base_path.clone());
    let from_the_root = move |request: Request| base_path::enter(&base, request);
    App::new(
        ServiceBuilder::new()
            .map_request(from_the_root)
            // Some proxies send `//wikis`, and some people type `/wikis/`.
            .layer(NormalizePathLayer::trim_trailing_slash())
            .layer(from_fn_with_state(context, around::every_request))
            .service(routes(state).router.with_state(state.clone())),
    )
}

/// Returns every route. The feeds are the fallback, and [`service::feeds::Address`] tells their
/// paths apart.
pub fn routes(state: &AppState) -> Routes<AppState> {
    if state.0.settings.role == Role::Crawler {
        return api::for_monitoring(state);
    }
    let pages = [
        pages::routes,
        reading::routes,
        rosters::routes,
        sites::routes,
        dashboard::routes,
        account::routes,
        islands::routes,
        wiki_site::routes,
    ];
    let for_programs =
        api::routes(state).merge(api::for_monitoring(state)).cached_fallback(feeds::fallback);
    (pages.into_iter().map(|routes| routes(state)).fold(river::routes(state), Routes::merge))
        .with(|router| router.layer(CompressionLayer::new()))
        .merge(for_programs.with(|router| router.layer(open_to_all())))
        .merge(pictures::routes(state))
        .merge(exports::routes(state))
        .cheap(Method::GET, "/assets/{name}", assets::serve)
        .cheap(Method::GET, "/robots.txt", robots::show)
        .cheap(Method::GET, "/favicon.ico", async |State(context): State<Arc<WebContext>>| {
            Redirect::temporary(context.assets.icon)
        })
        .cheap(Method::GET, "/allfeeds.opml", async || {
            (StatusCode::MOVED_PERMANENTLY, [(header::LOCATION, "/river.opml")]).into_response()
        })
        .cheap(Method::GET, "/debug", async || Redirect::temporary("/sites"))
}

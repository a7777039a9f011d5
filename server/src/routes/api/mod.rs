//! The JSON API, and the other routes that programs call.

mod events;
mod farms;
mod metrics;
mod pages;
mod ping;
mod river;
mod rosters;
mod sites;
mod status;
mod wire;

use axum::{
    http::{Method, StatusCode, Uri},
    routing::any,
};

use crate::{
    http::{failure::Failure, routes::Routes},
    state::AppState,
};

/// Returns the monitoring routes, which are all that a crawler-only process serves.
pub fn for_monitoring(state: &AppState) -> Routes<AppState> {
    Routes::new(state)
        .cheap(Method::GET, "/healthz", status::health)
        .get("/metrics", metrics::report)
}

pub fn routes(state: &AppState) -> Routes<AppState> {
    let unknown = async |uri: Uri| Failure::not_found(format!("the API has no {}", uri.path()));
    let wrong_method = async || {
        Failure::new(StatusCode::METHOD_NOT_ALLOWED, "this address does not take that method")
    };
    Routes::new(state)
        .cheap(Method::POST, "/ping", ping::receive)
        .cached("/api/v1/river", river::list)
        .get("/api/v1/river/events", events::stream)
        .get("/api/v1/search", pages::search)
        .get("/api/v1/explore", pages::explore)
        .get("/api/v1/links", pages::links)
        .get("/api/v1/pages", pages::list)
        .get("/api/v1/pages/{host}/{slug}", pages::show)
        .get("/api/v1/pages/{host}/{slug}/source", pages::source)
        .get("/api/v1/sites", sites::list)
        .post("/api/v1/sites", sites::add)
        .get("/api/v1/sites/{host}", sites::show)
        .post("/api/v1/sites/{host}/check", sites::check)
        .get("/api/v1/status", status::status)
        .get("/api/v1/farms", farms::list)
        .get("/api/v1/incidents", status::incidents)
        .get("/api/v1/report", rosters::report)
        .get("/api/v1/rosters", rosters::list)
        .post("/api/v1/rosters", rosters::create)
        .get("/api/v1/rosters/{slug}", rosters::show)
        .on(Method::PUT, "/api/v1/rosters/{slug}", rosters::update)
        .on(Method::DELETE, "/api/v1/rosters/{slug}", rosters::delete)
        .with(|router| {
            router.route("/api/{*unknown}", any(unknown)).method_not_allowed_fallback(wrong_method)
        })
}

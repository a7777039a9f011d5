//! The JSON API, and the other routes that programs call.

mod metrics;
mod ping;
mod river;
mod rosters;
pub mod sites;
mod status;

use axum::{
    Router,
    body::Bytes,
    extract::rejection::BytesRejection,
    http::{HeaderMap, StatusCode, Uri},
    response::Response,
    routing::{any, get, post},
};
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    context::Context, failure::Failure, live::stream, prepared::Prepared, scope::parameter,
};

const DEFAULT_LIMIT: u64 = 50;
const LARGEST_LIMIT: u64 = 500;

/// All that a process with the crawler's role serves.
pub(crate) fn for_monitoring() -> Router<Context> {
    Router::new().route("/healthz", get(status::health)).route("/metrics", get(metrics::report))
}

pub(crate) fn routes() -> Router<Context> {
    Router::new()
        .route("/ping", post(ping::receive))
        .route("/api/v1/river", get(river::list))
        .route("/api/v1/river/events", get(stream::events))
        .route("/api/v1/sites", get(sites::list).post(sites::add))
        .route("/api/v1/sites/{host}", get(sites::show))
        .route("/api/v1/sites/{host}/check", post(sites::check))
        .route("/api/v1/status", get(status::status))
        .route("/api/v1/incidents", get(status::incidents))
        .route("/api/v1/rosters", get(rosters::list).post(rosters::create))
        .route(
            "/api/v1/rosters/{slug}",
            get(rosters::show).put(rosters::update).delete(rosters::delete),
        )
        .route(
            "/api/{*unknown}",
            any(async |uri: Uri| Failure::not_found(format!("the API has no {}", uri.path()))),
        )
        .method_not_allowed_fallback(async || {
            Failure::new(StatusCode::METHOD_NOT_ALLOWED, "this address does not take that method")
        })
}

type Answer = Result<Response, Failure>;

/// With an ETag, and a 304 where it fits.
fn json(value: &impl Serialize, request: &HeaderMap) -> Answer {
    Ok(Prepared::new(serde_json::to_vec(value)?.into()).respond("application/json", request))
}

/// Whatever its content type: `curl -d` sends a form's.
fn body<T: DeserializeOwned>(bytes: Result<Bytes, BytesRejection>) -> Result<T, Failure> {
    let bytes = bytes.map_err(|rejection| {
        Failure::new(
            rejection.status(),
            format!("the body cannot be read (the limits are 2 MB and five minutes): {rejection}"),
        )
    })?;
    serde_json::from_str(&protocol::import::decode(&bytes)).map_err(|error| {
        Failure::bad_request(format!("the body is not the JSON expected: {error}"))
    })
}

fn limit(uri: &Uri) -> Result<u64, Failure> {
    match parameter(uri.query().unwrap_or_default(), "limit")? {
        Some(0) => {
            Err(Failure::bad_request(format!("limit: give a number from 1 to {LARGEST_LIMIT}")))
        }
        limit => Ok(limit.unwrap_or(DEFAULT_LIMIT).min(LARGEST_LIMIT)),
    }
}

/// Cuts rows that were read with one to spare down to `limit`, and returns the next page's `before`.
fn next_page<T>(rows: &mut Vec<T>, limit: u64, cursor: impl Fn(&T) -> String) -> Option<String> {
    let has_more = rows.len() as u64 > limit;
    rows.truncate(limit as usize);
    rows.last().filter(|_| has_more).map(cursor)
}

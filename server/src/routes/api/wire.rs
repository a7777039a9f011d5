//! What all calls share: JSON in and out, and paging.

use axum::{
    extract::rejection::BytesRejection,
    http::{HeaderMap, Uri},
    response::Response,
};
use bytes::Bytes;
use serde::{Serialize, de::DeserializeOwned};
use service::river::parameter;

use crate::http::{failure::Failure, prepared::Prepared};

const DEFAULT_LIMIT: u64 = 50;
const LARGEST_LIMIT: u64 = 500;

pub(super) type Answer = Result<Response, Failure>;

/// Responds with JSON and an ETag, or with a 304 if the client already has it.
pub(super) fn json(value: &impl Serialize, request: &HeaderMap) -> Answer {
    Ok(Prepared::new(serde_json::to_vec(value)?.into()).respond("application/json", request))
}

/// Parses the body as JSON whatever its content type, because `curl -d` labels it as a form.
pub(super) fn body<T: DeserializeOwned>(
    bytes: Result<Bytes, BytesRejection>,
) -> Result<T, Failure> {
    serde_json::from_slice(&bytes?).map_err(|error| {
        Failure::bad_request(format!("the body is not the JSON expected: {error}"))
    })
}

pub(super) fn limit(uri: &Uri) -> Result<u64, Failure> {
    match parameter(uri.query().unwrap_or_default(), "limit")? {
        Some(0) => {
            Err(Failure::bad_request(format!("limit: give a number from 1 to {LARGEST_LIMIT}")))
        }
        limit => Ok(limit.unwrap_or(DEFAULT_LIMIT).min(LARGEST_LIMIT)),
    }
}

/// Truncates rows that were read with one extra to `limit`, and returns the next page's `before`.
pub(super) fn next_page<T>(
    rows: &mut Vec<T>,
    limit: u64,
    cursor: impl Fn(&T) -> String,
) -> Option<String> {
    let has_more = rows.len() as u64 > limit;
    rows.truncate(limit as usize);
    rows.last().filter(|_| has_more).map(cursor)
}

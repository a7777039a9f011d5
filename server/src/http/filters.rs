//! A river's filters, from a request's query string.

use axum::{extract::FromRequestParts, http::request::Parts};
use service::river::RiverQuery;

use super::failure::Failure;

/// Extracts a river's filters. Invalid filters get a JSON error.
pub struct Filters(pub RiverQuery);

impl<S: Sync> FromRequestParts<S> for Filters {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Failure> {
        Ok(Self(RiverQuery::parse(parts.uri.query().unwrap_or_default())?))
    }
}

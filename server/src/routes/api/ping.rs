//! `POST /ping`: a wiki says that it has changed.

use std::sync::Arc;

use axum::{Json, extract::State, http::Uri};
use protocol::Slug;
use serde_json::{Value, json};
use service::{
    river::{parameter, parameters},
    sites::Admission,
};

use crate::http::{context::Anonymous, failure::Failure};

pub(super) async fn receive(
    State(admission): State<Arc<Admission>>,
    Anonymous(viewer): Anonymous,
    uri: Uri,
    form: String,
) -> Result<Json<Value>, Failure> {
    let url: Option<String> =
        parameter(&form, "url")?.or(parameter(uri.query().unwrap_or_default(), "url")?);
    // A ping with a slug that no page can have still tells of its wiki.
    let slugs: Vec<String> = parameters(&form, "slug")?;
    let slugs = Vec::from_iter(slugs.iter().filter_map(|slug| Slug::parse(slug)));
    let host = admission.ping(viewer, url, &slugs).await?;
    Ok(Json(json!({ "success": true, "msg": format!("{host} will be checked soon") })))
}

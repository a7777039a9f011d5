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
    // An invalid slug is ignored, since the ping still says that its wiki has changed.
    let slugs: Vec<String> = parameters(&form, "slug")?;
    let slugs = Vec::from_iter(slugs.iter().filter_map(|slug| Slug::parse(slug)));
    let host = admission.ping(viewer, url, &slugs).await?;
    Ok(Json(json!({ "success": true, "msg": format!("{host} will be checked soon") })))
}

//! `POST /ping`: a wiki says that it has changed.

use std::sync::Arc;

use axum::{Json, extract::State, http::Uri};
use serde_json::{Value, json};
use service::{river::parameter, sites::Admission};

use crate::http::{failure::Failure, reception::Anonymous};

pub(super) async fn receive(
    State(admission): State<Arc<Admission>>,
    Anonymous(viewer): Anonymous,
    uri: Uri,
    form: String,
) -> Result<Json<Value>, Failure> {
    let url: Option<String> =
        parameter(&form, "url")?.or(parameter(uri.query().unwrap_or_default(), "url")?);
    let host = admission.ping(viewer, url).await?;
    Ok(Json(json!({ "success": true, "msg": format!("{host} will be checked soon") })))
}

//! `POST /match`: the federation's search, as the wiki's search plugin asks for it.

use std::sync::Arc;

use axum::{
    Json,
    body::Bytes,
    extract::{State, rejection::BytesRejection},
};
use serde_json::{Value, json};
use service::{
    Services,
    wiki_site::{Matches, Question},
};

use crate::http::failure::Failure;

pub(super) async fn answer(
    State(services): State<Arc<Services>>,

    form: Result<Bytes, BytesRejection>,
) -> Result<Json<Value>, Failure> {
    let question = Question::parse(&String::from_utf8_lossy(&form?))?;
    let Matches { sites, is_partial } = services.wiki_site.matches(&question).await?;
    let params = json!({ "query": question.query, "find": question.find, "match": question.how });
    Ok(Json(json!({ "params": params, "result": sites, "partial": is_partial })))
}

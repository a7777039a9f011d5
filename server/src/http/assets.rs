//! Serving the stylesheet, scripts and WASM that are built into the binary.

use std::{collections::HashMap, sync::Arc};

use app::pages::assets::Assets;
use axum::{
    extract::{Path, State},
    http::{HeaderMap, HeaderValue, header},
    response::Response,
};

use super::{failure::Failure, prepared::Prepared};

pub struct Files(HashMap<&'static str, (&'static str, Prepared)>);

impl Files {
    pub fn new(assets: &Assets) -> Self {
        let prepared = assets.files.iter().map(|file| {
            (
                file.name,
                (file.content_type, Prepared::precompressed(file.plain, file.gzip, file.brotli)),
            )
        });
        Self(prepared.collect())
    }
}

pub async fn serve(
    State(files): State<Arc<Files>>,
    Path(name): Path<String>,
    request: HeaderMap,
) -> Result<Response, Failure> {
    let unknown = || Failure::not_found("this version has no such file: reload the page");
    let (content_type, prepared) = files.0.get(name.as_str()).ok_or_else(unknown)?;
    let mut response = prepared.respond(content_type, &request);
    let for_ever = HeaderValue::from_static("public, max-age=31536000, immutable");
    response.headers_mut().insert(header::CACHE_CONTROL, for_ever);
    Ok(response)
}

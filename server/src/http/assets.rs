//! The stylesheet, scripts and WASM, built into the binary under names that hold their hashes.

use std::sync::LazyLock;

use axum::{
    extract::Path,
    http::{HeaderMap, HeaderValue, header},
    response::Response,
};

use super::{failure::Failure, prepared::Prepared};

struct Asset {
    name: &'static str,
    content_type: &'static str,
    plain: &'static [u8],
    gzip: &'static [u8],
    brotli: &'static [u8],
}

include!(concat!(env!("OUT_DIR"), "/assets.rs"));

static PREPARED: LazyLock<Vec<Prepared>> = LazyLock::new(|| {
    ASSETS
        .iter()
        .map(|asset| Prepared::precompressed(asset.plain, asset.gzip, asset.brotli))
        .collect()
});

pub(crate) async fn serve(
    Path(name): Path<String>,
    request: HeaderMap,
) -> Result<Response, Failure> {
    let found = ASSETS.iter().zip(PREPARED.iter()).find(|(asset, _)| asset.name == name);
    let (asset, prepared) = found
        .ok_or_else(|| Failure::not_found("this version has no such file: reload the page"))?;
    let mut response = prepared.respond(asset.content_type, &request);
    response.headers_mut().insert(
        header::CACHE_CONTROL,
        HeaderValue::from_static("public, max-age=31536000, immutable"),
    );
    Ok(response)
}

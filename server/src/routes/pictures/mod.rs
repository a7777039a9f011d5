//! Flags and pictures, served by us so that a reader's browser asks no third party.

use std::sync::Arc;

use axum::{
    extract::{Path, RawQuery, State},
    http::{HeaderMap, HeaderValue, header},
    response::Response,
};
use bytes::Bytes;
use protocol::{Host, picture, text};
use service::{
    live::Depends,
    pages::{Picture, Pictures},
    river::parameter,
    sites::Sites,
};

use crate::{
    http::{
        cache::Cacheable,
        context::{Anonymous, Anyone},
        failure::Failure,
        page_path::page_name,
        prepared::Prepared,
        routes::Routes,
        withheld,
    },
    state::AppState,
};

pub fn routes(state: &AppState) -> Routes<AppState> {
    Routes::new(state)
        .cached("/flags/{host}", flag)
        .get("/pictures/{id}", of_item)
        .get("/pages/{host}/{slug}/picture", on_page)
}

const SVG: &str = "image/svg+xml";
/// A blank image for a missing picture, since a browser's broken-image icon would look worse.
const NO_PICTURE: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>"#;

/// Returns the media type, bytes and `Cache-Control` value of a picture, or of its stand-in if it
/// is missing.
fn real_or(
    picture: Option<Bytes>,
    stand_in: impl FnOnce() -> String,
) -> (&'static str, Bytes, HeaderValue) {
    let real = picture
        .and_then(|bytes| Some((picture::media_type(&bytes)?, bytes, "public, max-age=86400")));
    let (media_type, bytes, freshness) =
        real.unwrap_or_else(|| (SVG, stand_in().into(), "public, max-age=300"));
    (media_type, bytes, HeaderValue::from_static(freshness))
}

fn respond(picture: Option<Bytes>, request: &HeaderMap) -> Response {
    let (media_type, bytes, freshness) = real_or(picture, || NO_PICTURE.into());
    let mut response = Prepared::new(bytes).respond(media_type, request);
    response.headers_mut().insert(header::CACHE_CONTROL, freshness);
    response
}

async fn flag(
    State(sites): State<Arc<Sites>>,

    Path(host): Path<String>,
) -> Result<Cacheable, Failure> {
    let host = Host::parse(&host).map_err(Failure::bad_request)?;
    let stored = sites.flag(&host).await.ok().flatten();
    let (media_type, bytes, freshness) = real_or(stored.map(Bytes::from), || derived_flag(&host));
    let mut flag = Cacheable::new(bytes, media_type, Depends::Site(host));
    flag.headers.insert(header::CACHE_CONTROL, freshness);
    Ok(flag)
}

/// Draws a gradient flag from the host's name, like those that wikis make for themselves.
fn derived_flag(host: &Host) -> String {
    let seed = text::fingerprint([host.as_str()]).unsigned_abs() >> 8;
    let hue = seed % 360;
    let turn = 40 + seed / 360 % 100;
    let angle = seed / 36_000 % 360;
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><linearGradient id="g" gradientTransform="rotate({angle} .5 .5)"><stop stop-color="hsl({hue},70%,68%)"/><stop offset="1" stop-color="hsl({},65%,38%)"/></linearGradient><rect width="32" height="32" fill="url(#g)"/></svg>"##,
        (hue + turn) % 360
    )
}

async fn of_item(
    State(pictures): State<Arc<Pictures>>,
    Anonymous(viewer): Anonymous,
    Path(id): Path<i64>,
    request: HeaderMap,
) -> Result<Response, Failure> {
    Ok(respond(pictures.of_item(viewer, id).await?.bytes, &request))
}

async fn on_page(
    State(pictures): State<Arc<Pictures>>,
    Anyone(viewer): Anyone,
    Path(path): Path<(String, String)>,
    RawQuery(raw): RawQuery,
    request: HeaderMap,
) -> Result<Response, Failure> {
    let raw = raw.unwrap_or_default();
    let item: String = parameter(&raw, "item")?.unwrap_or_default();
    let Picture { bytes, is_withheld } =
        pictures.on_page(viewer, &page_name(&path)?, parameter(&raw, "earlier")?, &item).await?;
    Ok(withheld::marked(respond(bytes, &request), is_withheld))
}

//! Flags and pictures, served by us so that a reader's browser asks no third party.

use std::sync::Arc;

use axum::{
    extract::{Path, RawQuery, State},
    http::{HeaderMap, HeaderValue, header},
    response::{IntoResponse, Response},
};
use bytes::Bytes;
use protocol::{
    Host,
    picture::{self, SVG},
    text,
};
use service::{
    live::Depends,
    pages::{Picture, Pictures},
    river::parameter,
    sites::Sites,
};

use crate::{
    http::{
        cache::Cacheable,
        content_policy,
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

/// Stands in for a picture that cannot be had, and says so.
const LACKING: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" width="240" height="64" viewBox="0 0 240 64"><rect x=".5" y=".5" width="239" height="63" rx="4" fill="#f4f2ee" stroke="#8a867e" stroke-dasharray="4 3"/><text x="120" y="37" text-anchor="middle" font-family="sans-serif" font-size="14" fill="#55524c">This picture is not available</text></svg>"##;
const FOR_A_DAY: HeaderValue = HeaderValue::from_static("public, max-age=86400");

fn respond(Picture { bytes, is_fixed, is_withheld }: Picture, request: &HeaderMap) -> Response {
    let real = bytes.and_then(|bytes| Some((picture::any_media_type(&bytes)?, bytes)));
    let freshness = match (&real, is_fixed) {
        (None, _) => HeaderValue::from_static("no-store"),
        (Some(_), true) => FOR_A_DAY,
        (Some(_), false) => HeaderValue::from_static("no-cache"),
    };
    let (media_type, bytes) = real.unwrap_or((SVG, LACKING.into()));
    let response = Prepared::new(bytes).respond(media_type, request);
    let headers = [
        (header::CACHE_CONTROL, freshness),
        (header::CONTENT_SECURITY_POLICY, content_policy::PICTURE.clone()),
    ];
    withheld::marked((headers, response).into_response(), is_withheld)
}

async fn flag(
    State(sites): State<Arc<Sites>>,
    Path(host): Path<String>,
) -> Result<Cacheable, Failure> {
    let host = Host::parse(&host).map_err(Failure::bad_request)?;
    let stored = sites.flag(&host).await.ok().flatten();
    let real = stored
        .and_then(|bytes| Some((picture::media_type(&bytes)?, Bytes::from(bytes), FOR_A_DAY)));
    let (media_type, bytes, freshness) = real.unwrap_or_else(|| {
        (SVG, derived_flag(&host).into(), HeaderValue::from_static("public, max-age=300"))
    });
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
    Ok(respond(pictures.of_item(viewer, id).await?, &request))
}

async fn on_page(
    State(pictures): State<Arc<Pictures>>,
    Anyone(viewer): Anyone,
    Path(path): Path<(String, String)>,
    RawQuery(raw): RawQuery,
    request: HeaderMap,
) -> Result<Response, Failure> {
    let raw = raw.unwrap_or_default();
    let key = parameter(&raw, "key")?.unwrap_or_default();
    let picture =
        pictures.on_page(viewer, &page_name(&path)?, parameter(&raw, "earlier")?, key).await?;
    Ok(respond(picture, &request))
}

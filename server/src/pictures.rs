//! Flags and pictures, served by us so that a reader's browser asks no third party.

use std::time::{Duration, Instant};

use axum::{
    extract::{Path, State},
    http::{HeaderMap, HeaderValue, header},
    response::Response,
};
use bytes::Bytes;
use protocol::{Host, picture, text};

use crate::{context::Context, failure::Failure, prepared::Prepared};

const SVG: &str = "image/svg+xml";
/// Shown where a picture cannot be had, since a browser's broken-image sign would be worse.
const NO_PICTURE: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>"#;

/// Pictures are never stored. Those that readers look at stay in memory for a while.
pub(crate) struct Pictures(moka::future::Cache<(i64, i64), Option<Bytes>>);

impl Default for Pictures {
    fn default() -> Self {
        let weigh = |_: &(i64, i64), bytes: &Option<Bytes>| {
            bytes.as_ref().map_or(0, Bytes::len) as u32 + 200
        };
        Self(
            moka::future::Cache::builder()
                .weigher(weigh)
                .max_capacity(24 << 20)
                .expire_after(Lifetime)
                .build(),
        )
    }
}

struct Lifetime;

impl<K> moka::Expiry<K, Option<Bytes>> for Lifetime {
    fn expire_after_create(&self, _: &K, picture: &Option<Bytes>, _: Instant) -> Option<Duration> {
        // The wiki may only have had a bad minute.
        Some(Duration::from_secs(if picture.is_some() { 3600 } else { 300 }))
    }
}

fn respond(
    picture: Option<Bytes>,
    stand_in: impl FnOnce() -> String,
    request: &HeaderMap,
) -> Response {
    let real = picture
        .and_then(|bytes| Some((picture::media_type(&bytes)?, bytes, "public, max-age=86400")));
    let (media_type, bytes, freshness) =
        real.unwrap_or_else(|| (SVG, stand_in().into(), "public, max-age=300"));
    let mut response = Prepared::new(bytes).respond(media_type, request);
    response.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static(freshness));
    response
}

pub(crate) async fn flag(
    State(context): State<Context>,
    Path(host): Path<String>,
    request: HeaderMap,
) -> Result<Response, Failure> {
    let host = Host::parse(&host).map_err(Failure::bad_request)?;
    let stored = context.store.flag(&host).await.ok().flatten();
    Ok(respond(stored.map(Bytes::from), || derived_flag(&host), &request))
}

/// A gradient, as wikis make for themselves.
fn derived_flag(host: &Host) -> String {
    let seed = text::fingerprint([host.as_str()]).unsigned_abs() >> 8;
    let (hue, turn, angle) = (seed % 360, 40 + seed / 360 % 100, seed / 36_000 % 360);
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><linearGradient id="g" gradientTransform="rotate({angle} .5 .5)"><stop stop-color="hsl({hue},70%,68%)"/><stop offset="1" stop-color="hsl({},65%,38%)"/></linearGradient><rect width="32" height="32" fill="url(#g)"/></svg>"##,
        (hue + turn) % 360
    )
}

pub(crate) async fn of_item(
    State(context): State<Context>,
    Path(id): Path<i64>,
    request: HeaderMap,
) -> Result<Response, Failure> {
    let item = context.store.item(id).await?;
    let Some((story_item, item)) = item.and_then(|item| Some((item.picture.clone()?, item))) else {
        return Err(Failure::not_found("no item with a picture has this number"));
    };
    let page = item.page_name();
    let fetch = Box::pin(context.client.picture(&page, item.scheme, &story_item));
    Ok(respond(
        context.pictures.0.get_with((id, item.place), fetch).await,
        || NO_PICTURE.into(),
        &request,
    ))
}

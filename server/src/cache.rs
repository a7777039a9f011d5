//! Answers kept ready and compressed, and dropped exactly when what they show changes.

use std::{
    io::Write,
    sync::{Arc, OnceLock},
};

use axum::{
    body::Body,
    http::{HeaderMap, HeaderValue, StatusCode, header},
    response::Response,
};
use bytes::Bytes;
use moka::ops::compute::Op;
use protocol::Host;
use sha2::{Digest, Sha256};

use crate::{context::Context, failure::Failure};

const CAPACITY: u64 = 32 << 20;

/// What an answer shows. Each also depends on the lists of sites and rosters.
#[derive(Clone, Debug)]
pub enum Depends {
    River,
    Site(Host),
    Lists,
}

pub(crate) type Stamp = (i64, i64);

pub struct Cache(moka::future::Cache<String, (Stamp, Arc<Prepared>)>);

impl Default for Cache {
    fn default() -> Self {
        // The compressed copies come later, and add about half.
        let weigh = |key: &String, (_, answer): &(Stamp, Arc<Prepared>)| {
            (key.len() + answer.plain.len() * 3 / 2 + 300) as u32
        };
        Self(moka::future::Cache::builder().weigher(weigh).max_capacity(CAPACITY).build())
    }
}

impl Context {
    /// Of simultaneous requests for a stale answer, only one runs `build`.
    pub async fn cached(
        &self,
        key: String,
        depends: Depends,
        content_type: &'static str,
        request: &HeaderMap,
        build: impl Future<Output = Result<Vec<u8>, Failure>>,
    ) -> Result<Response, Failure> {
        self.live.catch_up_with_own_commits(&self.store).await;
        let wanted = self.live.stamp(&depends);
        let is_current = |stamp: &Stamp| stamp.0 >= wanted.0 && stamp.1 >= wanted.1;
        if let Some((_, answer)) =
            self.cache.0.get(&key).await.filter(|(stamp, _)| is_current(stamp))
        {
            return Ok(answer.respond(content_type, request));
        }
        let rebuild = self.cache.0.entry(key).and_try_compute_with(async |kept| {
            let kept = kept.map(moka::Entry::into_value);
            if kept.as_ref().is_some_and(|(stamp, _)| is_current(stamp)) {
                return Ok(Op::Nop);
            }
            // Taken first: a change during the build must make it stale.
            let stamp = self.live.stamp(&depends);
            match (build.await, kept) {
                (Ok(bytes), Some((_, same))) if same.plain == bytes => Ok(Op::Put((stamp, same))),
                (Ok(bytes), _) => Ok(Op::Put((stamp, Arc::new(Prepared::new(bytes.into()))))),
                // While the database is away, an old answer is better than none.
                (Err(failure), Some(_)) if failure.status == StatusCode::SERVICE_UNAVAILABLE => {
                    Ok(Op::Nop)
                }
                (Err(failure), _) => Err(failure),
            }
        });
        let kept = Box::pin(rebuild)
            .await?
            .into_entry()
            .ok_or_else(|| std::io::Error::other("the cache lost an answer"))?;
        Ok(kept.value().1.respond(content_type, request))
    }
}

/// A body with its ETag, and its compressed forms once someone has asked for them.
pub(crate) struct Prepared {
    plain: Bytes,
    etag: HeaderValue,
    gzip: OnceLock<Option<Bytes>>,
    brotli: OnceLock<Option<Bytes>>,
}

pub(crate) fn digest(bytes: &[u8]) -> String {
    hex::encode(&Sha256::digest(bytes)[..12])
}

impl Prepared {
    pub fn new(plain: Bytes) -> Self {
        // Weak, since it stands for every encoding.
        let etag = HeaderValue::try_from(format!("W/\"{}\"", digest(&plain)))
            .unwrap_or(HeaderValue::from_static("W/\"\""));
        Self { plain, etag, gzip: OnceLock::new(), brotli: OnceLock::new() }
    }

    pub fn precompressed(plain: &'static [u8], gzip: &'static [u8], brotli: &'static [u8]) -> Self {
        Self {
            gzip: Some(gzip.into()).into(),
            brotli: Some(brotli.into()).into(),
            ..Self::new(plain.into())
        }
    }

    pub fn respond(&self, content_type: &'static str, request: &HeaderMap) -> Response {
        let is_compressible = self.plain.len() > 256
            && (!content_type.starts_with("image/") || content_type.contains("svg"));
        let has_it = listed(request, header::IF_NONE_MATCH).any(|tag| {
            tag == "*" || tag.trim_start_matches("W/").as_bytes() == &self.etag.as_bytes()[2..]
        });
        let encoded = if has_it || !is_compressible { None } else { self.encoded(request) };
        let mut response = Response::new(match &encoded {
            _ if has_it => Body::empty(),
            Some((_, bytes)) => bytes.clone().into(),
            None => self.plain.clone().into(),
        });
        if has_it {
            *response.status_mut() = StatusCode::NOT_MODIFIED;
        }
        let headers = response.headers_mut();
        headers.insert(header::CONTENT_TYPE, HeaderValue::from_static(content_type));
        headers.insert(header::ETAG, self.etag.clone());
        headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-cache"));
        headers.insert(header::VARY, HeaderValue::from_static("accept-encoding"));
        headers.extend(
            encoded.map(|(name, _)| (header::CONTENT_ENCODING, HeaderValue::from_static(name))),
        );
        response
    }

    fn encoded(&self, request: &HeaderMap) -> Option<(&'static str, Bytes)> {
        let accepts = |name: &str| {
            listed(request, header::ACCEPT_ENCODING).any(|offer| {
                let (offered, quality) = offer.split_once(';').unwrap_or((offer, "q=1"));
                offered.trim().eq_ignore_ascii_case(name)
                    && quality.trim().trim_start_matches("q=").parse() != Ok(0.0)
            })
        };
        if accepts("br") {
            let compress = || {
                let mut writer = brotli::CompressorWriter::new(Vec::new(), 4096, 4, 20);
                writer.write_all(&self.plain).ok().map(|()| writer.into_inner().into())
            };
            return Some(("br", self.brotli.get_or_init(compress).clone()?));
        }
        let compress = || {
            let mut writer =
                flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
            writer.write_all(&self.plain).and_then(|()| writer.finish()).ok().map(Bytes::from)
        };
        accepts("gzip").then(|| Some(("gzip", self.gzip.get_or_init(compress).clone()?)))?
    }
}

fn listed(headers: &HeaderMap, name: header::HeaderName) -> impl Iterator<Item = &str> {
    headers
        .get_all(name)
        .into_iter()
        .filter_map(|list| list.to_str().ok())
        .flat_map(|list| list.split(','))
        .map(str::trim)
}

//! A body with its ETag, and its compressed forms once someone has asked for them.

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
use sha2::{Digest, Sha256};

use super::failure::Failure;

const LARGE: usize = 1 << 20;

pub(crate) struct Prepared {
    pub plain: Bytes,
    etag: HeaderValue,
    gzip: OnceLock<Option<Bytes>>,
    brotli: OnceLock<Option<Bytes>>,
}

fn digest(bytes: &[u8]) -> String {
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

    /// Compressing a large answer would hold up every other request on this thread.
    pub async fn respond_off_thread(
        self: Arc<Self>,
        content_type: &'static str,
        request: &HeaderMap,
    ) -> Result<Response, Failure> {
        let is_due = |encoding| self.compressed(encoding).get().is_none();
        if self.plain.len() < LARGE || !Encoding::accepted(request).is_some_and(is_due) {
            return Ok(self.respond(content_type, request));
        }
        let request = request.clone();
        let responding = tokio::task::spawn_blocking(move || self.respond(content_type, &request));
        Ok(responding.await.map_err(std::io::Error::other)?)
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

    fn compressed(&self, encoding: Encoding) -> &OnceLock<Option<Bytes>> {
        match encoding {
            Encoding::Brotli => &self.brotli,
            Encoding::Gzip => &self.gzip,
        }
    }

    fn encoded(&self, request: &HeaderMap) -> Option<(&'static str, Bytes)> {
        let encoding = Encoding::accepted(request)?;
        let compress = || encoding.compress(&self.plain).ok().map(Bytes::from);
        Some((encoding.name(), self.compressed(encoding).get_or_init(compress).clone()?))
    }
}

#[derive(Clone, Copy)]
enum Encoding {
    Brotli,
    Gzip,
}

impl Encoding {
    fn name(self) -> &'static str {
        match self {
            Self::Brotli => "br",
            Self::Gzip => "gzip",
        }
    }

    fn accepted(request: &HeaderMap) -> Option<Self> {
        [Self::Brotli, Self::Gzip].into_iter().find(|encoding| {
            listed(request, header::ACCEPT_ENCODING).any(|offer| {
                let (offered, quality) = offer.split_once(';').unwrap_or((offer, "q=1"));
                offered.trim().eq_ignore_ascii_case(encoding.name())
                    && quality.trim().trim_start_matches(['q', 'Q', '=']).parse() != Ok(0.0)
            })
        })
    }

    fn compress(self, plain: &[u8]) -> std::io::Result<Vec<u8>> {
        match self {
            Self::Brotli => {
                let mut writer = brotli::CompressorWriter::new(Vec::new(), 4096, 4, 20);
                writer.write_all(plain).map(|()| writer.into_inner())
            }
            Self::Gzip => {
                let mut writer =
                    flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
                writer.write_all(plain).and_then(|()| writer.finish())
            }
        }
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

#[cfg(test)]
mod tests {
    use std::io::Read;

    use futures::executor::block_on;
    use proptest::{collection::vec, option, prelude::*, sample::select, test_runner::RngSeed};

    use super::*;

    fn headers(name: header::HeaderName, value: &str) -> HeaderMap {
        HeaderValue::try_from(value).into_iter().map(|value| (name.clone(), value)).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn an_answer_comes_whole_in_an_encoding_that_was_accepted(
            text in "[a-c<é]{0,600}",
            offers in vec((select(&["gzip", "BR", "zstd"][..]), option::of(select(&["0", "0.0", "0.5", "1"][..]))), 0..3),
        ) {
            let spelled = offers.iter().map(|(name, quality)| quality.map_or(name.to_string(), |q| format!("{name}; q={q}")));
            let prepared = Prepared::new(text.clone().into());
            let request = headers(header::ACCEPT_ENCODING, &spelled.collect::<Vec<_>>().join(" , "));
            let (answer, body) = prepared.respond("text/plain", &request).into_parts();
            let sent = block_on(axum::body::to_bytes(body, usize::MAX))?;
            let encoding = answer.headers.get(header::CONTENT_ENCODING).map(HeaderValue::to_str).transpose()?;
            let mut received = String::new();
            match encoding {
                Some("gzip") => flate2::read::GzDecoder::new(&*sent).read_to_string(&mut received),
                Some(_) => brotli::Decompressor::new(&*sent, 4096).read_to_string(&mut received),
                None => (&*sent).read_to_string(&mut received),
            }?;
            prop_assert_eq!(received, text);
            let was_accepted = |used: &str| offers.iter().any(|(name, q)| name.eq_ignore_ascii_case(used) && !matches!(*q, Some("0" | "0.0")));
            prop_assert!(encoding.is_none_or(was_accepted));
            let again = headers(header::IF_NONE_MATCH, &format!("\"other\", {}", answer.headers[header::ETAG].to_str()?));
            prop_assert_eq!(prepared.respond("text/plain", &again).status(), 304);
        }
    }
}

//! A body with its ETag, and its compressed forms once someone has asked for them.

use std::{io::Write, sync::OnceLock};

use axum::{
    body::Body,
    http::{HeaderMap, HeaderValue, StatusCode, header},
    response::Response,
};
use bytes::Bytes;
use headers::{ETag, HeaderMapExt, IfNoneMatch};
use sha2::{Digest, Sha256};

pub(crate) struct Prepared {
    pub plain: Bytes,
    pub tag: Tag,
    gzip: OnceLock<Option<Bytes>>,
    brotli: OnceLock<Option<Bytes>>,
}

/// An ETag. It is weak, since it stands for every encoding.
#[derive(Clone, PartialEq)]
pub struct Tag(Option<ETag>);

pub enum Sending {
    /// The client already has this body, so the answer is a 304.
    Nothing,
    Body(Body, Option<Encoding>),
}

impl Tag {
    pub fn of(bytes: &[u8]) -> Self {
        Self(format!("W/\"{}\"", hex::encode(&Sha256::digest(bytes)[..12])).parse().ok())
    }

    pub fn is_known_to(&self, request: &HeaderMap) -> bool {
        let known = request.typed_get::<IfNoneMatch>().zip(self.0.as_ref());
        known.is_some_and(|(known, own)| !known.precondition_passes(own))
    }

    pub fn respond(&self, content_type: &'static str, sending: Sending) -> Response {
        let (status, body, encoding) = match sending {
            Sending::Nothing => (StatusCode::NOT_MODIFIED, Body::empty(), None),
            Sending::Body(body, encoding) => (StatusCode::OK, body, encoding),
        };
        let mut response = Response::new(body);
        *response.status_mut() = status;
        let headers = response.headers_mut();
        // This leaves room for the headers that middleware adds later.
        headers.reserve(12);
        headers.insert(header::CONTENT_TYPE, HeaderValue::from_static(content_type));
        self.0.iter().for_each(|etag| headers.typed_insert(etag.clone()));
        headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-cache"));
        headers.insert(header::VARY, HeaderValue::from_static("accept-encoding"));
        headers.extend(
            encoding.map(|used| (header::CONTENT_ENCODING, HeaderValue::from_static(used.name()))),
        );
        response
    }
}

impl Prepared {
    pub fn new(plain: Bytes) -> Self {
        Self { tag: Tag::of(&plain), plain, gzip: OnceLock::new(), brotli: OnceLock::new() }
    }

    pub fn precompressed(plain: &'static [u8], gzip: &'static [u8], brotli: &'static [u8]) -> Self {
        Self {
            gzip: Some(gzip.into()).into(),
            brotli: Some(brotli.into()).into(),
            ..Self::new(plain.into())
        }
    }

    pub fn respond(&self, content_type: &'static str, request: &HeaderMap) -> Response {
        if self.tag.is_known_to(request) {
            return self.tag.respond(content_type, Sending::Nothing);
        }
        let is_compressible = self.plain.len() > 256
            && (!content_type.starts_with("image/") || content_type.contains("svg"));
        let encoded = is_compressible.then(|| self.encoded(request)).flatten();
        let (encoding, bytes) = encoded.unzip();
        self.tag.respond(
            content_type,
            Sending::Body(bytes.unwrap_or_else(|| self.plain.clone()).into(), encoding),
        )
    }

    fn compressed(&self, encoding: Encoding) -> &OnceLock<Option<Bytes>> {
        match encoding {
            Encoding::Brotli => &self.brotli,
            Encoding::Gzip => &self.gzip,
        }
    }

    /// Returns the body in the best encoding that the request accepts. Each encoding is compressed
    /// only once.
    pub fn encoded(&self, request: &HeaderMap) -> Option<(Encoding, Bytes)> {
        let encoding =
            [Encoding::Brotli, Encoding::Gzip].into_iter().find(|it| it.is_accepted(request))?;
        let compress = || encoding.compress(&self.plain).ok().map(Bytes::from);
        Some((encoding, self.compressed(encoding).get_or_init(compress).clone()?))
    }
}

#[derive(Clone, Copy)]
pub enum Encoding {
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

    pub fn is_accepted(self, request: &HeaderMap) -> bool {
        let lists = request
            .get_all(header::ACCEPT_ENCODING)
            .into_iter()
            .filter_map(|list| list.to_str().ok());
        lists.flat_map(|list| list.split(',')).any(|offer| {
            let (offered, quality) = offer.split_once(';').unwrap_or((offer, "q=1"));
            offered.trim().eq_ignore_ascii_case(self.name())
                && quality.trim().trim_start_matches(['q', 'Q', '=']).parse() != Ok(0.0)
        })
    }

    pub fn compress(self, plain: &[u8]) -> std::io::Result<Vec<u8>> {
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

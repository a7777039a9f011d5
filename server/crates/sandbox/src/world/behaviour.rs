//! The ways in which a site, or one path of it, can be made to misbehave.

use std::{io::Write, time::Duration};

use bytes::Bytes;
use flate2::{Compression, write::GzEncoder};
use protocol::Host;

#[derive(Clone, Debug, Default)]
pub enum Behaviour {
    #[default]
    Normal,
    /// Answers as usual, after this long.
    Slow(Duration),
    /// Takes the request and never answers.
    Hang,
    /// Answers 200, then sends a space every few milliseconds, for ever.
    Drip,
    /// Answers as usual, but spreads the body over this long.
    Trickle(Duration),
    /// Drops the connection unanswered.
    HangUp,
    Answer(Answer),
    LoginOnly,
    /// Answers everything with a domain seller's HTML.
    Parked,
    /// Answers every path with a 301 to the same path on that host.
    MovedTo(Host),
    /// Answers as that wiki does, as a farm serves `www.X`.
    SameAs(Host),
    /// Speaks TLS on the same port, and drops plain requests.
    HttpsOnly,
    /// Speaks TLS on the same port, and redirects plain requests there.
    RedirectsToHttps,
    /// Speaks TLS on the same port, and gives plain requests this answer.
    HttpsBeside(Answer),
}

impl Behaviour {
    pub(crate) fn speaks_tls(&self) -> bool {
        matches!(self, Self::HttpsOnly | Self::RedirectsToHttps | Self::HttpsBeside(_))
    }
}

/// A whole HTTP response.
#[derive(Clone, Debug)]
pub struct Answer {
    pub(crate) status: u16,
    pub(crate) headers: Vec<(&'static str, String)>,
    pub(crate) body: Bytes,
}

impl Answer {
    pub fn status(status: u16) -> Self {
        Self { status, headers: Vec::new(), body: Bytes::new() }
    }

    pub fn ok(content_type: &str, body: impl Into<Bytes>) -> Self {
        Self { body: body.into(), ..Self::status(200) }.header("content-type", content_type)
    }

    pub fn json(body: impl Into<Bytes>) -> Self {
        Self::ok("application/json; charset=utf-8", body)
    }

    pub fn text(body: impl Into<Bytes>) -> Self {
        Self::ok("text/plain; charset=utf-8", body)
    }

    pub fn html(body: impl Into<Bytes>) -> Self {
        Self::ok("text/html; charset=utf-8", body)
    }

    pub fn redirect(to: &str) -> Self {
        Self::status(301).header("location", to)
    }

    /// A 429 or a 503 that says when to come back.
    pub fn retry_after(status: u16, wait: Duration) -> Self {
        Self::status(status).header("retry-after", &wait.as_secs().to_string())
    }

    pub fn with_status(self, status: u16) -> Self {
        Self { status, ..self }
    }

    /// Adds a header. `name` must be in lower case.
    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.to_owned()));
        self
    }

    pub fn gzipped(self) -> Self {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        let packed = encoder.write_all(&self.body).and_then(|()| encoder.finish());
        let body = packed.expect("writing to memory cannot fail").into();
        Self { body, ..self }.header("content-encoding", "gzip")
    }
}

impl From<Answer> for Behaviour {
    fn from(answer: Answer) -> Self {
        Self::Answer(answer)
    }
}

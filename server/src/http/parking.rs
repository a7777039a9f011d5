//! Takes an endless answer off hyper once it has begun. hyper keeps 16 KB of buffers for a
//! connection, which is most of what a live stream costs.

use std::{convert::Infallible, io};

use axum::{
    body::{Body, BodyDataStream},
    http::{HeaderValue, Version, header},
    response::Response,
};
use bytes::Bytes;
use futures::{StreamExt, stream};
use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt},
    sync::oneshot,
};

/// Marks a response that goes on until one side leaves. Its body must begin at once.
#[derive(Clone, Copy)]
pub struct Endless;

/// What remains of an answer whose head and first bytes have been sent.
pub(super) struct Rest {
    body: BodyDataStream,
    is_chunked: bool,
}

/// hyper drops this when it has written it, which is the only sign that its buffer is empty.
struct Opening {
    bytes: Bytes,
    then: Option<(Rest, oneshot::Sender<Rest>)>,
}

impl AsRef<[u8]> for Opening {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Drop for Opening {
    fn drop(&mut self) {
        if let Some((rest, heir)) = self.then.take() {
            let _the_client_has_gone = heir.send(rest);
        }
    }
}

/// The response's opening, for hyper. Once that is out, `heir` gets the rest.
pub(super) fn opening(response: Response, asked: Version, heir: oneshot::Sender<Rest>) -> Response {
    let mut response = response.map(|body| {
        let first = stream::once(async move {
            let mut body = body.into_data_stream();
            let bytes = body.next().await.and_then(Result::ok).unwrap_or_default();
            let rest = Rest { body, is_chunked: asked != Version::HTTP_10 };
            Ok::<_, Infallible>(Bytes::from_owner(Opening { bytes, then: Some((rest, heir)) }))
        });
        Body::from_stream(first.chain(stream::pending()))
    });
    response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
    response
}

impl Rest {
    pub async fn send(mut self, mut client: impl AsyncRead + AsyncWrite + Unpin) -> io::Result<()> {
        loop {
            let piece = tokio::select! {
                piece = self.body.next() => piece,
                // It was told that this answer is the last, so it has left, or will get no reply.
                heard = client.read_u8() => return heard.map(drop),
            };
            match piece.transpose().map_err(io::Error::other)? {
                Some(bytes) if bytes.is_empty() => {}
                Some(bytes) => client.write_all(&self.framed(bytes)).await?,
                None => return client.write_all(&self.framed(Bytes::new())).await,
            }
        }
    }

    fn framed(&self, bytes: Bytes) -> Bytes {
        match self.is_chunked {
            true => [format!("{:x}\r\n", bytes.len()).as_bytes(), &bytes, b"\r\n"].concat().into(),
            false => bytes,
        }
    }
}

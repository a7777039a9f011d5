//! A request, as the routes get it.

use axum::http::{HeaderMap, Uri};
use bytes::Bytes;
use protocol::{Host, Scheme};

#[derive(Clone)]
pub(super) struct Asked {
    pub host: Host,
    pub scheme: Scheme,
    pub uri: Uri,
    pub headers: HeaderMap,
    pub body: Bytes,
}

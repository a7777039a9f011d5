//! The log of the requests and messages that the sandbox has received.

use std::collections::{HashMap, VecDeque};

use axum::http::HeaderMap;
use protocol::Host;
use serde_json::Value;
use tokio::time::Instant;

/// The demo runs for days, so only the latest entries of each kind are kept.
const KEPT: usize = 10_000;

#[derive(Clone, Debug)]
pub struct Request {
    pub host: Host,
    pub path: String,
    pub secure: bool,
    pub at: Instant,
    /// The status of the answer, or `None` if the request got no ordinary answer.
    pub status: Option<u16>,
    /// How many requests to this registrable domain were open when it came, itself included.
    pub at_once: usize,
    pub(crate) headers: Vec<(String, String)>,
}

impl Request {
    /// Returns a header's value. `name` must be in lower case.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }
}

/// Copies headers out of the connection's buffer, which they would otherwise keep alive.
pub(crate) fn copy_headers(headers: &HeaderMap) -> Vec<(String, String)> {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    headers.iter().map(|(name, value)| (name.to_string(), text(value.as_bytes()))).collect()
}

#[derive(Default)]
pub(crate) struct Record {
    pub requests: VecDeque<Request>,
    pub pings: VecDeque<String>,
    pub fetched_feeds: VecDeque<String>,
    pub alerts: VecDeque<Value>,
    pub open_by_domain: HashMap<String, usize>,
}

pub(crate) fn keep<T>(log: &mut VecDeque<T>, entry: T) {
    if log.len() == KEPT {
        log.pop_front();
    }
    log.push_back(entry);
}

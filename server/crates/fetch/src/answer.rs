//! The answer to a request, and the loop that follows redirects.

use std::{net::IpAddr, time::Duration};

use bytes::Bytes;
use policy::health::Fault;
use tokio::sync::OwnedSemaphorePermit;
use url::Url;

use crate::error::FetchError;

pub const MEGABYTE: usize = 1 << 20;
pub const MOST_REDIRECTS: usize = 5;

/// The headers for a conditional GET. They are sent back exactly as they came, because some servers
/// compare them as text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Validators {
    pub etag: Option<String>,
    pub last_modified: Option<String>,
}

pub struct Answer {
    /// The URL that answered, after any redirects.
    pub url: Url,
    /// Whether every redirect to another host was permanent.
    pub is_final: bool,
    /// The addresses that redirected, in order.
    pub via: Vec<Url>,
    /// The body, or `None` if the server answered 304 Not Modified.
    pub body: Option<Bytes>,
    pub validators: Validators,
    pub address: Option<IpAddr>,
    pub took: Duration,
    pub crawl_delay: Option<Duration>,
    /// The permit for a large body, of which only a few may be in memory at a time. A caller that
    /// keeps the content must keep this permit too.
    pub large: Option<OwnedSemaphorePermit>,
}

impl Answer {
    pub fn bytes(&self) -> &[u8] {
        self.body.as_deref().unwrap_or_default()
    }
}

pub enum Hop {
    Done(Box<Answer>),
    Redirect { target: Url, is_permanent: bool },
}

pub fn parse(url: &str) -> Result<Url, FetchError> {
    Url::parse(url).map_err(|error| {
        FetchError::new(Fault::WrongContent, format!("{url:?} is not a URL: {error}"))
    })
}

/// Requests `url` with `hop`, and follows redirects. The second argument of `hop` says whether the
/// same host redirected to this URL.
pub(crate) async fn follow<F: Future<Output = Result<Hop, FetchError>>>(
    mut url: Url,
    hop: impl Fn(Url, bool) -> F,
) -> Result<Answer, FetchError> {
    let mut is_final = true;
    let mut via = Vec::new();
    for _ in 0..=MOST_REDIRECTS {
        let is_onward =
            via.last().is_some_and(|former: &Url| former.authority() == url.authority());
        match hop(url.clone(), is_onward).await? {
            Hop::Done(answer) => return Ok(Answer { is_final, via, ..*answer }),
            Hop::Redirect { target, is_permanent } => {
                is_final &= is_permanent || target.authority() == url.authority();
                via.push(std::mem::replace(&mut url, target));
            }
        }
    }
    Err(FetchError::new(Fault::WrongContent, format!("more than {MOST_REDIRECTS} redirects")))
}

//! What a request brings back, and following it through redirects.

use std::{net::IpAddr, time::Duration};

use bytes::Bytes;
use policy::health::Fault;
use tokio::sync::OwnedSemaphorePermit;
use url::Url;

use crate::error::FetchError;

pub const MEGABYTE: usize = 1 << 20;
pub const MOST_REDIRECTS: usize = 5;

/// Sent back exactly as they came: some servers compare them as text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Validators {
    pub etag: Option<String>,
    pub last_modified: Option<String>,
}

pub struct Answer {
    /// Where it came from, after redirects.
    pub url: Url,
    /// Whether every redirect to another host was permanent.
    pub is_final: bool,
    /// The addresses that redirected, in order.
    pub via: Vec<Url>,
    /// `None` for "not modified".
    pub body: Option<Bytes>,
    pub validators: Validators,
    pub address: Option<IpAddr>,
    pub took: Duration,
    pub crawl_delay: Option<Duration>,
    /// Only a few large answers are in memory at a time. Whoever keeps its content keeps this too.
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

/// `hop` is told whether it follows a redirect from the same host.
pub(crate) async fn follow<F: Future<Output = Result<Hop, FetchError>>>(
    mut url: Url,
    hop: impl Fn(Url, bool) -> F,
) -> Result<Answer, FetchError> {
    let (mut is_final, mut via) = (true, Vec::new());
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

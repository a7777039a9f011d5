//! The error that says why a fetch failed.

use std::{
    error::Error,
    io,
    net::IpAddr,
    time::{Duration, UNIX_EPOCH},
};

use policy::health::{Fault, Outcome};
use protocol::{Malformed, Timestamp, text};
use reqwest::{Response, StatusCode, header::RETRY_AFTER};

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct FetchError {
    pub outcome: Outcome,
    pub message: String,
    pub retry_after: Option<Duration>,
    /// The address that we refused to dial. It is kept out of the message, which visitors may read.
    pub refused_address: Option<IpAddr>,
}

impl FetchError {
    pub fn new(fault: Fault, message: impl AsRef<str>) -> Self {
        Self::meaning(Outcome::Failed(fault), message)
    }

    pub fn meaning(outcome: Outcome, message: impl AsRef<str>) -> Self {
        let message = text::shorten(&text::printable(message.as_ref()).replace('\n', " "), 300);
        Self { outcome, message, retry_after: None, refused_address: None }
    }

    pub(crate) fn timed_out(timeout: Duration) -> Self {
        Self::new(
            Fault::Timeout,
            format!("timed out: no whole answer within {}", policy::spoken::span(timeout)),
        )
    }

    /// Returns an error that blames no site, if `error` says that we have run out of open files.
    pub(crate) fn for_lack_of_files(error: &io::Error) -> Option<Self> {
        let message = "our open files are used up, so sites cannot be checked. No site is blamed. \
                       Raise the limit (`ulimit -n`, or LimitNOFILE in systemd)";
        matches!(error.raw_os_error(), Some(libc::EMFILE | libc::ENFILE))
            .then(|| Self::meaning(Outcome::NotAsked, message))
    }

    pub fn malformed(what: &str, error: &Malformed) -> Self {
        let outcome = match error {
            Malformed::Truncated | Malformed::Empty => Outcome::Garbled,
            _ => Outcome::Failed(Fault::WrongContent),
        };
        Self::meaning(outcome, format!("{what}: {error}"))
    }

    pub(crate) fn from_status(response: &Response, subject: &str, now: Timestamp) -> Self {
        let status = response.status();
        // Cloudflare marks its challenge pages so, whatever their status.
        if response.headers().get("cf-mitigated").is_some_and(|how| how == "challenge") {
            let why = format!("{subject} is behind a bot challenge, which a crawler cannot pass");
            return Self::new(Fault::Challenge, why);
        }
        let outcome = match status {
            StatusCode::TOO_MANY_REQUESTS => Outcome::Throttled,
            StatusCode::UNAUTHORIZED => Outcome::Private,
            _ => Outcome::Failed(Fault::Status(status.as_u16())),
        };
        let requested = response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok());
        let retry_after = requested.and_then(|requested| match requested.trim().parse() {
            Ok(seconds) => Some(Duration::from_secs(seconds)),
            Err(_) => {
                let time = httpdate::parse_http_date(requested).ok()?;
                Some((Timestamp::UNDATED + time.duration_since(UNIX_EPOCH).ok()?).since(now))
            }
        });
        let retry_after =
            retry_after.map(|wait| wait.min(policy::schedule::LONGEST_REQUESTED_DELAY));
        Self { retry_after, ..Self::meaning(outcome, format!("{subject} answered HTTP {status}")) }
    }

    pub fn fault(&self) -> Option<Fault> {
        self.outcome.fault()
    }

    /// Whether the next request to this site would most likely fail too.
    pub fn is_setback(&self) -> bool {
        self.outcome == Outcome::Throttled
            || self.outcome.is_ours()
            || self.retry_after.is_some()
            || self.fault() == Some(Fault::Challenge)
            || self.fault().is_some_and(Fault::could_be_ours)
    }

    /// Whether the server answered 404 or 410.
    pub fn is_missing(&self) -> bool {
        matches!(self.fault(), Some(Fault::Status(404 | 410)))
    }
}

impl From<reqwest::Error> for FetchError {
    fn from(error: reqwest::Error) -> Self {
        let causes = || {
            std::iter::successors(Some(&error as &(dyn Error + 'static)), |cause| (*cause).source())
        };
        if let Some(ours) = causes().find_map(|cause| cause.downcast_ref::<Self>()) {
            return ours.clone();
        }
        if let Some(ours) =
            causes().find_map(|cause| Self::for_lack_of_files(cause.downcast_ref()?))
        {
            return ours;
        }
        // The outer error's text is skipped because it holds the URL, and a webhook's URL is a
        // secret.
        let cause = causes().skip(1).last().map_or_else(|| "the request failed".into(), describe);
        let is_tls = causes().any(is_tls);
        if is_tls {
            Self::new(Fault::Tls, format!("TLS failed: {cause}"))
        } else if error.is_timeout() {
            Self::new(Fault::Timeout, "timed out: no connection was made")
        } else if error.is_connect() {
            Self::new(Fault::NoConnection, format!("cannot connect: {cause}"))
        } else if error.is_body() || error.is_decode() {
            Self::meaning(Outcome::Garbled, format!("the answer is truncated: {cause}"))
        } else {
            Self::new(Fault::NoConnection, format!("the connection failed: {cause}"))
        }
    }
}

/// Whether `cause` is a TLS error. I/O errors are unwrapped here, because their `source` skips the
/// error that they wrap.
fn is_tls(cause: &(dyn Error + 'static)) -> bool {
    let wrapped = cause.downcast_ref::<io::Error>().and_then(io::Error::get_ref);
    cause.is::<rustls::Error>() || wrapped.is_some_and(|wrapped| is_tls(wrapped))
}

/// Describes `cause` without the system's error number, which means nothing to a reader.
fn describe(cause: &(dyn Error + 'static)) -> String {
    match cause.downcast_ref::<io::Error>().filter(|error| error.raw_os_error().is_some()) {
        Some(error) => error.kind().to_string(),
        None => cause.to_string(),
    }
}

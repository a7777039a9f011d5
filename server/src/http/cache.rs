//! Caches compressed answers until their data changes or the minute ends. The cached routes are
//! feeds, flags, the pages of rivers and `/api/v1/river`.

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use axum::{
    Extension,
    extract::{Request, State},
    http::{HeaderMap, Method, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Response},
};
use bytes::Bytes;
use service::{
    Services,
    feeds::Address,
    live::{Depends, Stamp},
};

use super::{
    admission::SkipsLine,
    cookies,
    failure::Failure,
    prepared::{Prepared, Tag},
    spooled::Spooled,
};

const CAPACITY: u64 = 32 << 20;
/// An answer of more bytes than this is kept on disk.
const LARGE: usize = 1 << 20;

/// What the handler of a cached route returns to have its answer cached.
#[derive(Clone)]
pub struct Cacheable {
    pub bytes: Bytes,
    pub content_type: &'static str,
    pub depends: Depends,
    /// Extra response headers. If they include `Vary`, the answer is served only to requests with
    /// no token and none of our cookies.
    pub headers: HeaderMap,
}

impl Cacheable {
    pub fn new(bytes: impl Into<Bytes>, content_type: &'static str, depends: Depends) -> Self {
        Self { bytes: bytes.into(), content_type, depends, headers: HeaderMap::new() }
    }
}

impl IntoResponse for Cacheable {
    fn into_response(self) -> Response {
        Extension(self).into_response()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Key {
    /// A feed is keyed by its parsed address, so that a cache-busting parameter cannot force a long
    /// list to be written again.
    Feed(Address),
    Other(String),
}

impl Key {
    fn of(request: &Request) -> Option<Self> {
        let address = request.uri().path_and_query()?.as_str();
        let feed = Address::parse(address).ok()?;
        matches!(*request.method(), Method::GET | Method::HEAD)
            .then(|| feed.map_or_else(|| Self::Other(address.into()), Self::Feed))
    }
}

#[derive(Clone)]
struct Entry {
    body: Body,
    /// What the handler returned, except that its bytes have moved to `body`.
    about: Cacheable,
    /// The versions from before the answer was made, so that a change during the making outdates
    /// it.
    stamp: Stamp,
    period: Period,
    /// Whether a request has been sent ahead to make this answer again.
    is_claimed: Arc<AtomicBool>,
}

/// The current minute and the number of sites. An entry expires when either changes. The minute
/// keeps relative times correct, and lets a handler note now and then that a roster is in use. The
/// number of sites keeps the explanation of an empty river correct.
type Period = (i64, i64);

#[derive(Clone)]
enum Body {
    Small(Arc<Prepared>),
    Large(Arc<Spooled>),
}

impl Body {
    /// Prepares a body. If `former` has the same bytes, it is reused along with its compressed
    /// forms.
    fn new(bytes: Bytes, former: Option<Self>, request: &HeaderMap) -> io::Result<Self> {
        match former {
            Some(Self::Small(same)) if same.plain == bytes => Ok(Self::Small(same)),
            _ if bytes.len() <= LARGE => {
                let prepared = Prepared::new(bytes);
                prepared.encoded(request);
                Ok(Self::Small(prepared.into()))
            }
            _ => match (Tag::of(&bytes), former) {
                (tag, Some(Self::Large(same))) if same.tag == tag => Ok(Self::Large(same)),
                (tag, _) => Spooled::new(&bytes, tag).map(|spooled| Self::Large(spooled.into())),
            },
        }
    }

    fn weight(&self) -> usize {
        match self {
            // The compressed copies add about half.
            Self::Small(prepared) => prepared.plain.len() * 3 / 2,
            // The weight is capped so that every large body fits, since the list of all wikis is
            // the most expensive to make again.
            Self::Large(spooled) => (spooled.size() / 4).min(CAPACITY / 4) as usize,
        }
    }
}

impl Entry {
    fn respond(&self, request: &HeaderMap) -> Response {
        let mut response = match &self.body {
            Body::Small(prepared) => prepared.respond(self.about.content_type, request),
            Body::Large(spooled) => spooled.respond(self.about.content_type, request),
        };
        response.headers_mut().extend(self.about.headers.clone());
        response
    }
}

pub struct Cache {
    services: Arc<Services>,
    entries: moka::future::Cache<Key, Arc<Entry>>,
}

impl Cache {
    pub fn new(services: Arc<Services>) -> Self {
        let weigh = |key: &Key, entry: &Arc<Entry>| {
            (format!("{key:?}").len() + entry.body.weight() + 600) as u32
        };
        Self {
            services,
            entries: moka::future::Cache::builder().weigher(weigh).max_capacity(CAPACITY).build(),
        }
    }

    /// Returns an entry that this request may be given, whether or not it is current.
    async fn get(&self, key: &Key, request: &HeaderMap) -> Option<Arc<Entry>> {
        self.services.live.catch_up_with_own_commits().await;
        let has_credentials =
            || request.contains_key(header::AUTHORIZATION) || cookies::has_any_of_ours(request);
        let entry = self.entries.get(key).await?;
        (!entry.about.headers.contains_key(header::VARY) || !has_credentials()).then_some(entry)
    }

    fn period(&self) -> Period {
        (self.services.base.now().0 / 60_000, self.services.status.census().total())
    }

    fn is_current(&self, entry: &Entry) -> bool {
        let wanted = self.services.live.stamp(&entry.about.depends);
        entry.stamp.items >= wanted.items
            && entry.stamp.lists >= wanted.lists
            && entry.period == self.period()
    }
}

/// Serves a current answer before the request joins the line, so that it does not wait. Large
/// answers take work to send, so they still wait.
pub(super) async fn serve_if_ready(
    State(cache): State<Arc<Cache>>,
    mut request: Request,
    next: Next,
) -> Response {
    if let Some(key) = Key::of(&request)
        && let Some(entry) = cache.get(&key, request.headers()).await
        && matches!(entry.body, Body::Small(_))
    {
        if cache.is_current(&entry) {
            return entry.respond(request.headers());
        }
        // The front page is quick to make and most visitors want it, so one request renews it for
        // all, without waiting for a crowd.
        if request.uri() == "/" && !entry.is_claimed.swap(true, Ordering::Relaxed) {
            request.extensions_mut().insert(SkipsLine);
        }
    }
    next.run(request).await
}

/// Runs the handler and caches its answer, once the request has its permit. It checks the cache
/// again first, since an earlier request may have made the answer meanwhile.
pub(super) async fn serve_or_keep(
    State(cache): State<Arc<Cache>>,
    request: Request,
    next: Next,
) -> Result<Response, Failure> {
    let Some(key) = Key::of(&request) else { return Ok(next.run(request).await) };
    let headers = request.headers().clone();
    let former = cache.get(&key, &headers).await;
    if let Some(entry) = former.as_ref().filter(|entry| cache.is_current(entry)) {
        return Ok(entry.respond(&headers));
    }
    let stamp = cache.services.live.stamp(&Depends::River);
    let period = cache.period();
    let mut response = next.run(request).await;
    let entry = match (response.extensions_mut().remove::<Cacheable>(), former) {
        (Some(mut about), former) => {
            let bytes = std::mem::take(&mut about.bytes);
            let asked = headers.clone();
            let former = former.map(|entry| entry.body.clone());
            let body =
                fetch::off_thread(bytes.len(), move || Body::new(bytes, former, &asked)).await?;
            Entry { body, about, stamp, period, is_claimed: Arc::default() }
        }
        // While the database is unreachable, an old answer is better than none, unless the lists
        // have changed since: a site in it may now be withheld.
        (None, Some(former))
            if response.status() == StatusCode::SERVICE_UNAVAILABLE
                && former.stamp.lists >= stamp.lists =>
        {
            Entry { period, ..Arc::unwrap_or_clone(former) }
        }
        (None, _) => return Ok(response),
    };
    let response = entry.respond(&headers);
    cache.entries.insert(key, entry.into()).await;
    Ok(response)
}

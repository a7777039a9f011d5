//! The only way out. Every request to a site passes the address check, its robots.txt, the limit
//! on connections to its domain, and the limits on time, size and redirects.

use std::{
    collections::HashMap,
    net::IpAddr,
    sync::{Arc, Weak},
    time::Duration,
};

use bytes::Bytes;
use parking_lot::Mutex;
use policy::health::{Fault, Outcome};
use protocol::{Host, PageName, Scheme, picture};
use reqwest::{Response, StatusCode, header};
use store::Store;
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::{Instant, timeout, timeout_at},
};
use url::Url;

use crate::{Clock, FetchError, Network, Settings, dns::Dns, robots::Robots};

pub(crate) const MEGABYTE: usize = 1 << 20;
/// Sizes count after decompression.
pub(crate) const LARGEST_PAGE: usize = 16 * MEGABYTE;
const MOST_REDIRECTS: usize = 5;
/// How many answers of over a megabyte are held at a time.
const LARGE_AT_ONCE: usize = 4;

#[derive(Clone)]
pub struct Client(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    guarded: reqwest::Client,
    for_operator: reqwest::Client,
    pub dns: Dns,
    pub robots: Robots,
    pub clock: Clock,
    is_proxied: bool,
    timeout: Duration,
    per_domain: usize,
    domains: Mutex<HashMap<String, Weak<Semaphore>>>,
    large: Arc<Semaphore>,
}

/// Sent back exactly as they came: some servers compare them as text.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Validators {
    pub etag: Option<String>,
    pub last_modified: Option<String>,
}

pub(crate) struct Answer {
    /// Where it came from, after redirects.
    pub url: Url,
    /// `None` for "not modified".
    pub body: Option<Bytes>,
    pub validators: Validators,
    pub address: Option<IpAddr>,
    pub took: Duration,
    pub crawl_delay: Option<Duration>,
    _large: Option<OwnedSemaphorePermit>,
}

impl Answer {
    pub fn bytes(&self) -> &[u8] {
        self.body.as_deref().unwrap_or_default()
    }
}

pub(crate) enum Hop {
    Done(Box<Answer>),
    Redirect(Url),
}

impl Client {
    pub fn new(
        network: &Network,
        settings: &Settings,
        store: Store,
        clock: Clock,
    ) -> Result<Self, String> {
        #[allow(
            deprecated,
            reason = "ring builds with a C compiler alone, and public pages need no post-quantum secrecy"
        )]
        let _already_installed = rustls::crypto::ring::default_provider().install_default();
        let proxy = Some(settings.crawl.proxy.as_str())
            .filter(|proxy| !proxy.is_empty())
            .map(Url::parse)
            .transpose();
        let proxy = proxy.map_err(|error| format!("crawl.proxy is not a URL: {error}"))?;
        let proxy_name = proxy.as_ref().and_then(|proxy| proxy.host_str()).map(str::to_owned);
        if let Some(address) =
            proxy_name.as_ref().and_then(|name| name.trim_matches(['[', ']']).parse().ok())
            && !network.for_operator().permits(address)
        {
            return Err(format!("crawl.proxy: {}", network.refusal(address)));
        }
        let dns = Dns::new(network, proxy_name.clone(), settings.crawl.timeout)?;
        let operator_dns = Dns::new(&network.for_operator(), proxy_name, settings.crawl.timeout)?;
        Ok(Self(Arc::new(Shared {
            guarded: http(dns.clone(), proxy.as_ref())?,
            for_operator: http(operator_dns, proxy.as_ref())?,
            dns,
            robots: Robots::new(store, settings.schedule.wikis.slowest.saturating_mul(24)),
            clock,
            is_proxied: proxy.is_some(),
            timeout: settings.crawl.timeout,
            per_domain: settings.crawl.per_domain.max(1),
            domains: Mutex::default(),
            large: Arc::new(Semaphore::new(LARGE_AT_ONCE)),
        })))
    }

    pub(crate) async fn get(&self, url: &str, limit: usize) -> Result<Answer, FetchError> {
        self.get_if_changed(url, &Validators::default(), limit).await
    }

    pub(crate) async fn get_if_changed(
        &self,
        url: &str,
        known: &Validators,
        limit: usize,
    ) -> Result<Answer, FetchError> {
        follow(parse(url)?, |url| async move {
            let rules = self.0.robots.rules_for(self, &url).await?;
            if !rules.allows(&url) {
                return Err(FetchError::meaning(
                    Outcome::Private,
                    format!("its robots.txt forbids {}", url.path()),
                ));
            }
            let mut hop = self.hop(url, known, limit).await?;
            if let Hop::Done(answer) = &mut hop {
                answer.crawl_delay = rules.delay();
            }
            Ok(hop)
        })
        .await
    }

    /// One guarded request, without a look at robots.txt.
    pub(crate) async fn hop(
        &self,
        url: Url,
        known: &Validators,
        limit: usize,
    ) -> Result<Hop, FetchError> {
        let host = Host::parse(url.as_str())
            .map_err(|error| FetchError::new(Fault::WrongContent, error.to_string()))?;
        // An IP literal never reaches the resolver, and neither does any name behind a proxy.
        if host.ip().is_some() || self.0.is_proxied {
            self.0.dns.addresses(host.name()).await?;
        }
        let _connection = self.connection_to(host.domain()).acquire_owned().await;
        let mut request = self.0.guarded.get(url);
        for (name, value) in [
            (header::IF_NONE_MATCH, &known.etag),
            (header::IF_MODIFIED_SINCE, &known.last_modified),
        ] {
            if let Some(value) = value {
                request = request.header(name, value);
            }
        }
        self.exchange(request, limit).await
    }

    fn connection_to(&self, domain: &str) -> Arc<Semaphore> {
        let mut domains = self.0.domains.lock();
        domains.get(domain).and_then(Weak::upgrade).unwrap_or_else(|| {
            domains.retain(|_, connections| connections.strong_count() > 0);
            let connections = Arc::new(Semaphore::new(self.0.per_domain));
            domains.insert(domain.into(), Arc::downgrade(&connections));
            connections
        })
    }

    async fn exchange(
        &self,
        request: reqwest::RequestBuilder,
        limit: usize,
    ) -> Result<Hop, FetchError> {
        let started = Instant::now();
        let response =
            timeout(self.0.timeout, request.send()).await.map_err(|_| self.timed_out())??;
        let text = |name| {
            response
                .headers()
                .get(name)?
                .to_str()
                .ok()
                .filter(|text| text.len() <= 2000)
                .map(str::to_owned)
        };
        let mut answer = Answer {
            url: response.url().clone(),
            body: None,
            validators: Validators {
                etag: text(header::ETAG),
                last_modified: text(header::LAST_MODIFIED),
            },
            address: response
                .remote_addr()
                .map(|address| address.ip())
                .filter(|_| !self.0.is_proxied),
            took: started.elapsed(),
            crawl_delay: None,
            _large: None,
        };
        match (
            response.status(),
            text(header::LOCATION).and_then(|location| answer.url.join(&location).ok()),
        ) {
            (StatusCode::NOT_MODIFIED, _) => {}
            (status, Some(target)) if status.is_redirection() => return Ok(Hop::Redirect(target)),
            (status, _) if status.is_success() => {
                self.read_body(response, &mut answer, started, limit).await?
            }
            _ => return Err(FetchError::from_status(&response, self.0.clock.now())),
        }
        Ok(Hop::Done(Box::new(answer)))
    }

    /// Each megabyte earns one more timeout, so a big sitemap gets through and a drip does not.
    async fn read_body(
        &self,
        mut response: Response,
        answer: &mut Answer,
        mut started: Instant,
        limit: usize,
    ) -> Result<(), FetchError> {
        let mut body = Vec::new();
        loop {
            let deadline =
                started + self.0.timeout.mul_f64(1.0 + body.len() as f64 / MEGABYTE as f64);
            let Some(chunk) =
                timeout_at(deadline, response.chunk()).await.map_err(|_| self.timed_out())??
            else {
                break;
            };
            if body.len() + chunk.len() > limit {
                let message =
                    format!("{} is too large: the limit is {} KB", answer.url.path(), limit / 1024);
                return Err(FetchError::new(Fault::WrongContent, message));
            }
            body.extend_from_slice(&chunk);
            if body.len() > MEGABYTE && answer._large.is_none() {
                let queued = Instant::now();
                answer._large = self.0.large.clone().acquire_owned().await.ok();
                started += queued.elapsed();
            }
        }
        answer.body = Some(body.into());
        Ok(())
    }

    fn timed_out(&self) -> FetchError {
        FetchError::new(
            Fault::Timeout,
            format!("timed out: no whole answer within {}", policy::spoken::span(self.0.timeout)),
        )
    }

    /// GETs a URL from the settings: the directory, a canary, the heartbeat.
    pub(crate) async fn get_for_operator(
        &self,
        url: &str,
        limit: usize,
    ) -> Result<Answer, FetchError> {
        follow(parse(url)?, |url| async move {
            self.exchange(self.operator_request(reqwest::Method::GET, url)?, limit).await
        })
        .await
    }

    /// POSTs to a URL from the settings, and returns the answer's body.
    pub async fn post(
        &self,
        url: &str,
        content_type: &'static str,
        body: String,
    ) -> Result<Bytes, FetchError> {
        let request = self.operator_request(reqwest::Method::POST, parse(url)?)?;
        match self
            .exchange(request.header(header::CONTENT_TYPE, content_type).body(body), MEGABYTE)
            .await
        {
            Ok(Hop::Done(answer)) => Ok(answer.body.unwrap_or_default()),
            Ok(Hop::Redirect(_)) => Err(FetchError::new(
                Fault::WrongContent,
                "it redirects: put its final URL in the settings",
            )),
            // Without the path, which may be a secret.
            Err(error) => Err(match error.message.split_once(" answered ") {
                Some((_, status)) => {
                    FetchError { message: format!("it answered {status}"), ..error }
                }
                None => error,
            }),
        }
    }

    fn operator_request(
        &self,
        method: reqwest::Method,
        url: Url,
    ) -> Result<reqwest::RequestBuilder, FetchError> {
        let network = &self.0.dns.network;
        let host = Host::parse(url.host_str().unwrap_or_default()).ok();
        let is_refused = match host.as_ref().and_then(Host::ip) {
            Some(address) => !network.for_operator().permits(address),
            None => {
                network.loopback_only
                    && self.0.is_proxied
                    && !host.is_some_and(|host| host.is_localhost())
            }
        };
        if is_refused {
            return Err(FetchError::new(
                Fault::Forbidden,
                network.refusal(url.host_str().unwrap_or_default()),
            ));
        }
        Ok(self.0.for_operator.request(method, url))
    }

    /// The picture of one image item, read afresh from its page.
    pub async fn picture(
        &self,
        page: &PageName,
        scheme: Scheme,
        story_item_id: &str,
    ) -> Option<Bytes> {
        let answer = self
            .get(&format!("{}/{}.json", page.host.origin(scheme), page.slug), LARGEST_PAGE)
            .await
            .ok()?;
        let (source, base) = (picture::find(answer.bytes(), story_item_id)?, answer.url.clone());
        drop(answer);
        let bytes = match source {
            picture::Source::Inline(bytes) => bytes.into(),
            picture::Source::Address(address) => {
                self.get(base.join(&address).ok()?.as_str(), 4 * MEGABYTE).await.ok()?.body?
            }
        };
        picture::media_type(&bytes).map(|_| bytes)
    }
}

fn parse(url: &str) -> Result<Url, FetchError> {
    Url::parse(url).map_err(|error| {
        FetchError::new(Fault::WrongContent, format!("{url:?} is not a URL: {error}"))
    })
}

pub(crate) async fn follow<F: Future<Output = Result<Hop, FetchError>>>(
    mut url: Url,
    hop: impl Fn(Url) -> F,
) -> Result<Answer, FetchError> {
    for _ in 0..=MOST_REDIRECTS {
        match hop(url).await? {
            Hop::Done(answer) => return Ok(*answer),
            Hop::Redirect(target) => url = target,
        }
    }
    Err(FetchError::new(Fault::WrongContent, format!("more than {MOST_REDIRECTS} redirects")))
}

fn http(dns: Dns, proxy: Option<&Url>) -> Result<reqwest::Client, String> {
    let contact = dns.network.contact.replace(|c: char| !c.is_ascii_graphic() && c != ' ', "");
    let roots = dns
        .network
        .extra_root
        .iter()
        .map(|root| reqwest::Certificate::from_der(root))
        .collect::<Result<Vec<_>, _>>();
    let roots = roots.map_err(|error| format!("cannot read the extra certificate: {error}"))?;
    let builder = || {
        let builder = reqwest::Client::builder()
            .user_agent(format!("Tributary/{} (+{contact})", env!("CARGO_PKG_VERSION")))
            .redirect(reqwest::redirect::Policy::none())
            .dns_resolver(dns.clone())
            // Checks are seconds or hours apart. Idle connections would only pile up on small servers.
            .pool_max_idle_per_host(0)
            .no_proxy();
        proxy.iter().try_fold(builder, |builder, proxy| {
            reqwest::Proxy::all(proxy.as_str()).map(|proxy| builder.proxy(proxy))
        })
    };
    let with_system_roots =
        builder().and_then(|builder| builder.tls_certs_merge(roots.clone()).build());
    let built = with_system_roots.or_else(|error| {
        tracing::warn!(%error, "no system certificates: HTTPS sites will fail until ca-certificates is installed");
        builder()?.tls_certs_only(roots).build()
    });
    built.map_err(|error| format!("cannot set up the HTTP client: {error}"))
}

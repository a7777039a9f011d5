//! The HTTP client, and one exchange within the limits on time and size.

use std::{sync::Arc, time::Duration};

use policy::{schedule::Crawling, settings::DAY};
use protocol::Clock;
use reqwest::{StatusCode, header};
use store::{Store, Troubles};
use tokio::time::{Instant, timeout};
use url::Url;

use crate::{
    answer::{Answer, Hop, Validators},
    body::{Bodies, Size},
    dns::Dns,
    domains::DomainPermits,
    error::FetchError,
    network::Network,
    requested_delays::RequestedDelays,
    robots::Robots,
};

#[derive(Clone)]
pub struct Client(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    pub guarded: reqwest::Client,
    pub for_operator: reqwest::Client,
    pub dns: Dns,
    operator_dns: Dns,
    pub robots: Robots,
    pub requested_delays: RequestedDelays,
    pub clock: Clock,
    pub is_proxied: bool,
    pub store: Store,
    pub timeout: Duration,
    pub connections: DomainPermits,
    pub reservations: DomainPermits,
    bodies: Bodies,
    troubles: Arc<Troubles>,
}

impl Client {
    pub fn new(
        network: &Network,
        settings: &Crawling,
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
        let operator_dns = Dns::new(&network.for_operator(), proxy_name, settings.crawl.timeout)?
            .with_search_domains();
        Ok(Self(Arc::new(Shared {
            guarded: http(dns.clone(), proxy.as_ref(), settings.crawl.timeout)?,
            for_operator: http(operator_dns.clone(), proxy.as_ref(), settings.crawl.timeout)?,
            dns,
            operator_dns,
            robots: Robots::new(
                store.clone(),
                settings.schedule.wikis.slowest.saturating_mul(24).min(DAY),
            ),
            requested_delays: RequestedDelays::default(),
            troubles: Troubles::new(store.clone(), clock.clone()).into(),
            clock,
            is_proxied: proxy.is_some(),
            timeout: settings.crawl.timeout,
            store,
            connections: DomainPermits::new(settings.crawl.per_domain),
            reservations: DomainPermits::new(settings.crawl.per_domain),
            bodies: Bodies::new(settings.crawl.timeout),
        })))
    }

    pub fn troubles(&self) -> &Arc<Troubles> {
        &self.0.troubles
    }

    pub fn dns(&self) -> &Dns {
        &self.0.dns
    }

    pub fn refresh_dns(&self) {
        self.0.dns.start_afresh();
        self.0.operator_dns.start_afresh();
    }

    pub fn robots(&self) -> &Robots {
        &self.0.robots
    }

    /// Sends one request and reads its answer. Error messages call the requested thing `subject`.
    pub(crate) async fn exchange(
        &self,
        request: reqwest::RequestBuilder,
        subject: &str,
        size: Size,
    ) -> Result<Hop, FetchError> {
        let started = Instant::now();
        let response = timeout(self.0.timeout, request.send())
            .await
            .map_err(|_| FetchError::timed_out(self.0.timeout))??;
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
            is_final: true,
            via: Vec::new(),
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
            large: None,
        };
        match (
            response.status(),
            text(header::LOCATION).and_then(|location| answer.url.join(&location).ok()),
        ) {
            (StatusCode::NOT_MODIFIED, _) => {}
            (status, Some(target)) if status.is_redirection() => {
                let is_permanent = matches!(
                    status,
                    StatusCode::MOVED_PERMANENTLY | StatusCode::PERMANENT_REDIRECT
                );
                return Ok(Hop::Redirect { target, is_permanent });
            }
            (status, _) if status.is_success() => {
                let (body, permit) = self.0.bodies.read(response, started, subject, size).await?;
                (answer.body, answer.large) = (Some(body), permit);
            }
            _ => return Err(FetchError::from_status(&response, subject, self.0.clock.now())),
        }
        Ok(Hop::Done(Box::new(answer)))
    }
}

fn http(dns: Dns, proxy: Option<&Url>, timeout: Duration) -> Result<reqwest::Client, String> {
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
            // This time is divided among a name's addresses, so a dead first address leaves time
            // for the next.
            .connect_timeout(timeout.mul_f64(0.9))
            // Checks are seconds or hours apart. Idle connections would only pile up on small servers.
            .pool_max_idle_per_host(0)
            // No connection outlives its request, so these would only cost system calls.
            .tcp_keepalive(None)
            .tcp_keepalive_interval(None)
            .tcp_keepalive_retries(None)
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

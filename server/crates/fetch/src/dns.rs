//! Resolves names to addresses. The address check is done here, so the address that was checked is
//! the one that is dialled.

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use hickory_resolver::{
    TokioResolver,
    config::{NameServerConfig, ResolverConfig},
    net::{NetError, runtime::TokioRuntimeProvider},
};
use policy::health::Fault;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};

use crate::{error::FetchError, network::Network};

#[derive(Clone)]
pub struct Dns {
    /// The resolver, or `None` if no name server is allowed or available.
    resolver: Option<Arc<TokioResolver>>,
    pub(crate) network: Arc<Network>,
    /// The proxy's name, which is the operator's choice and so is not checked.
    proxy: Option<String>,
    look_up_timeout: Duration,
    has_search_domains: bool,
}

impl Dns {
    pub fn new(
        network: &Network,
        proxy: Option<String>,
        timeout: Duration,
    ) -> Result<Self, String> {
        let builder = match network.nameserver {
            Some(server) if network.loopback_only && !server.ip().is_loopback() => {
                return Err(format!(
                    "--nameserver {server} is not on loopback, and --loopback-only is set"
                ));
            }
            Some(server) => {
                let mut config = NameServerConfig::udp_and_tcp(server.ip());
                config
                    .connections
                    .iter_mut()
                    .for_each(|connection| connection.port = server.port());
                let config = ResolverConfig::from_parts(None, Vec::new(), vec![config]);
                Some(TokioResolver::builder_with_config(config, TokioRuntimeProvider::default()))
            }
            None if network.loopback_only => None,
            None => TokioResolver::builder_tokio().ok(),
        };
        // A look-up times out before its request does, so a dead resolver is not mistaken for a
        // slow site.
        let look_up_timeout = timeout.mul_f64(0.7);
        let resolver = builder.map(|mut builder| {
            // Both tries end within our timeout, so an unanswered AAAA does not lose a good A.
            let options = builder.options_mut();
            (options.attempts, options.timeout) = (1, look_up_timeout.mul_f64(0.4));
            builder.build().map(Arc::new).map_err(|error| format!("cannot set up DNS: {error}"))
        });
        Ok(Self {
            resolver: resolver.transpose()?,
            network: Arc::new(network.clone()),
            proxy,
            look_up_timeout,
            has_search_domains: false,
        })
    }

    /// Turns on the system's search domains, for the operator's own names such as
    /// `hub.default.svc`. A wiki's name must resolve without them.
    pub fn with_search_domains(self) -> Self {
        Self { has_search_domains: true, ..self }
    }

    /// The addresses of `name` that may be dialled.
    pub async fn addresses(&self, name: &str) -> Result<Vec<IpAddr>, FetchError> {
        let found = self.look_up(name).await?;
        let network = if self.proxy.as_deref() == Some(name) {
            &self.network.for_operator()
        } else {
            &*self.network
        };
        let permitted: Vec<IpAddr> =
            found.iter().copied().filter(|address| network.permits(*address)).collect();
        match found.first() {
            Some(address) if permitted.is_empty() => {
                let refusal = FetchError::new(Fault::Forbidden, network.refusal(name));
                Err(FetchError { refused_address: Some(*address), ..refusal })
            }
            _ => Ok(permitted),
        }
    }

    async fn look_up(&self, name: &str) -> Result<Vec<IpAddr>, FetchError> {
        let name = name.trim_end_matches('.');
        if let Ok(address) = name.trim_matches(['[', ']']).parse() {
            return Ok(vec![address]);
        }
        if name.rsplit('.').next() == Some("localhost") {
            return Ok(vec![Ipv4Addr::LOCALHOST.into()]);
        }
        let silent = |why: &str| {
            FetchError::new(Fault::DnsFailure, format!("DNS gave no answer for {name}: {why}"))
        };
        let resolver = match &self.resolver {
            Some(resolver) => resolver,
            None if self.network.loopback_only => {
                return Err(FetchError::new(Fault::Forbidden, self.network.refusal(name)));
            }
            None => return Err(silent("this machine has no name server")),
        };
        // A final dot stops the resolver from trying the system's search domains.
        let is_local =
            self.has_search_domains || self.proxy.as_deref() == Some(name) || !name.contains('.');
        let asked = if is_local { name.to_owned() } else { format!("{name}.") };
        match tokio::time::timeout(self.look_up_timeout, resolver.lookup_ip(asked)).await {
            Ok(Ok(found)) => Ok(found.iter().collect()),
            Ok(Err(error)) if error.is_nx_domain() || error.is_no_records_found() => {
                Err(FetchError::new(Fault::NoSuchName, format!("the name {name} does not resolve")))
            }
            Ok(Err(NetError::Io(error))) => {
                Err(FetchError::for_lack_of_files(&error)
                    .unwrap_or_else(|| silent(&error.to_string())))
            }
            Ok(Err(error)) => Err(silent(&error.to_string())),
            Err(_) => Err(silent("it timed out")),
        }
    }

    /// Clears the DNS cache.
    pub fn forget(&self) {
        if let Some(resolver) = &self.resolver {
            resolver.clear_cache();
        }
    }
}

impl Resolve for Dns {
    fn resolve(&self, name: Name) -> Resolving {
        let dns = self.clone();
        Box::pin(async move {
            let addresses = dns.addresses(name.as_str()).await?;
            Ok(Box::new(addresses.into_iter().map(|address| SocketAddr::new(address, 0))) as Addrs)
        })
    }
}

//! Resolves names to addresses. The address check is done here, so the address that was checked is
//! the one that is dialled.

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use hickory_resolver::{
    ResolverBuilder, TokioResolver,
    config::{NameServerConfig, ResolverConfig},
    net::{NetError, runtime::TokioRuntimeProvider},
};
use parking_lot::Mutex;
use policy::health::Fault;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};

use crate::{error::FetchError, network::Network};

/// Says which name servers to ask, if any is allowed and available.
type NameServers = Arc<dyn Fn() -> Option<ResolverBuilder<TokioRuntimeProvider>> + Send + Sync>;

#[derive(Clone)]
pub struct Dns {
    name_servers: NameServers,
    resolver: Arc<Mutex<Option<Arc<TokioResolver>>>>,
    pub(crate) network: Arc<Network>,
    /// The proxy's name, which is the operator's choice and so is not checked.
    proxy: Option<String>,
    look_up_timeout: Duration,
    has_search_domains: bool,
}

fn asking(server: SocketAddr) -> ResolverBuilder<TokioRuntimeProvider> {
    let mut config = NameServerConfig::udp_and_tcp(server.ip());
    config.connections.iter_mut().for_each(|connection| connection.port = server.port());
    let config = ResolverConfig::from_parts(None, Vec::new(), vec![config]);
    TokioResolver::builder_with_config(config, TokioRuntimeProvider::default())
}

impl Dns {
    pub fn new(
        network: &Network,
        proxy: Option<String>,
        timeout: Duration,
    ) -> Result<Self, String> {
        let name_servers: NameServers = match network.nameserver {
            Some(server) if network.loopback_only && !server.ip().is_loopback() => {
                return Err(format!(
                    "--nameserver {server} is not on loopback, and --loopback-only is set"
                ));
            }
            Some(server) => Arc::new(move || Some(asking(server))),
            None if network.loopback_only => Arc::new(|| None),
            None => Arc::new(|| TokioResolver::builder_tokio().ok()),
        };
        let dns = Self {
            name_servers,
            resolver: Arc::default(),
            network: Arc::new(network.clone()),
            proxy,
            // A look-up times out before its request does, so a dead resolver is not mistaken for a
            // slow site.
            look_up_timeout: timeout.mul_f64(0.7),
            has_search_domains: false,
        };
        dns.start_afresh();
        Ok(dns)
    }

    /// Forgets every answer, and reads the system's name servers again, since they may have changed.
    pub fn start_afresh(&self) {
        let resolver = (self.name_servers)().and_then(|mut builder| {
            // Both tries end within our timeout, so an unanswered AAAA does not lose a good A.
            let options = builder.options_mut();
            (options.attempts, options.timeout) = (1, self.look_up_timeout.mul_f64(0.4));
            builder.build().ok().map(Arc::new)
        });
        // The settings cannot be read while we are out of open files, and then the old ones stay.
        let mut current = self.resolver.lock();
        *current = resolver.or(current.take());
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
        let resolver = match self.resolver.lock().clone() {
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
        let look_up = async {
            match resolver.lookup_ip(&asked).await {
                // If both questions fail, only the AAAA's error is given, and most names have no AAAA.
                Err(error) if error.is_no_records_found() && !error.is_nx_domain() => {
                    resolver.ipv4_lookup(&asked).await?;
                    resolver.lookup_ip(&asked).await
                }
                other => other,
            }
        };
        match tokio::time::timeout(self.look_up_timeout, look_up).await {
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

#[cfg(test)]
mod tests {
    use sandbox::Sandbox;

    use super::*;

    #[tokio::test]
    async fn a_changed_name_server_is_asked_after_a_fresh_start() {
        let (old, new) = (Sandbox::start().await.unwrap(), Sandbox::start().await.unwrap());
        let wiki = new.add_wiki("orchard.test");
        let system = Arc::new(Mutex::new(old.nameserver()));
        let setting = system.clone();
        let network = Network { loopback_only: true, ..Network::default() };
        let dns = Dns {
            name_servers: Arc::new(move || Some(asking(*setting.lock()))),
            ..Dns::new(&network, None, Duration::from_secs(60)).unwrap()
        };
        dns.start_afresh();
        assert_eq!(dns.addresses(wiki.name()).await.unwrap_err().fault(), Some(Fault::NoSuchName));
        *system.lock() = new.nameserver();
        dns.start_afresh();
        assert_eq!(dns.addresses(wiki.name()).await.unwrap(), [Ipv4Addr::LOCALHOST]);
    }
}

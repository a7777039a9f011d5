//! The [`Sandbox`] that tests hold, and all they can do with it.

mod editing;
mod faults;
mod folder;
mod seen;

use std::{
    io,
    net::{Ipv4Addr, SocketAddr},
    sync::Arc,
};

use parking_lot::Mutex;
use protocol::Host;
use tokio::net::{TcpListener, UdpSocket};
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::{
    serve::{self, Authority, services},
    world::World,
};

/// A handle on a simulated federation, which is served until the last clone is dropped.
#[derive(Clone)]
pub struct Sandbox {
    pub(crate) world: Arc<Mutex<World>>,
    authority: Arc<Authority>,
    port: u16,
    nameserver: SocketAddr,
    _running: Arc<DropGuard>,
}

impl Sandbox {
    pub async fn start() -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let stop = CancellationToken::new();
        let sandbox = Self {
            world: Arc::default(),
            authority: Arc::new(Authority::new().map_err(io::Error::other)?),
            port: listener.local_addr()?.port(),
            nameserver: socket.local_addr()?,
            _running: Arc::new(stop.clone().drop_guard()),
        };
        serve::http(listener, sandbox.world.clone(), sandbox.authority.clone(), stop.clone())?;
        tokio::spawn(stop.run_until_cancelled_owned(serve::dns(socket, sandbox.world.clone())));
        Ok(sandbox)
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    /// `orchard.farm` is `orchard.farm.localhost:PORT`. A name that ends in `.test` is kept as it
    /// is, and can be reached only through [`Self::nameserver`].
    ///
    /// # Panics
    /// If `name` cannot be part of a domain name.
    pub fn host(&self, name: &str) -> Host {
        self.try_host(name).expect("a site in the sandbox needs a valid name")
    }

    fn try_host(&self, name: &str) -> Option<Host> {
        let is_whole = matches!(name.rsplit('.').next(), Some("localhost" | "test"));
        let ending = if is_whole { "" } else { ".localhost" };
        Host::parse(&format!("{name}{ending}:{}", self.port)).ok()
    }

    pub fn directory_url(&self) -> String {
        self.service_url("directory", services::DIRECTORY)
    }

    pub fn canary_url(&self) -> String {
        self.service_url("canary", services::CANARY)
    }

    /// Returns the URL of an rssCloud hub. To make it fail, give `host("hub")` a
    /// [`Behaviour`](crate::world::behaviour::Behaviour).
    pub fn hub_url(&self) -> String {
        self.service_url("hub", services::HUB)
    }

    /// Has the hub fetch feeds from this port on loopback, whatever host their addresses name.
    pub fn find_feeds_at(&self, port: u16) {
        self.world.lock().feeds_server = Some((Ipv4Addr::LOCALHOST, port).into());
    }

    /// Returns the URL of a webhook that takes JSON. To make it fail, give `host("webhook")` a
    /// [`Behaviour`](crate::world::behaviour::Behaviour).
    pub fn webhook_url(&self) -> String {
        self.service_url("webhook", services::WEBHOOK)
    }

    fn service_url(&self, name: &str, path: &str) -> String {
        format!("http://{}{path}", self.host(name))
    }

    pub fn list_in_directory(&self, host: &Host) {
        self.world.lock().directory.insert(host.clone());
    }

    /// Returns the address of a DNS server that gives 127.0.0.1 for every site here, and knows no
    /// other name.
    pub fn nameserver(&self) -> SocketAddr {
        self.nameserver
    }

    /// Makes a host resolve to another address, to test that the address is refused. The sandbox
    /// serves nothing there.
    pub fn resolve_to(&self, host: &Host, address: std::net::Ipv4Addr) {
        self.world.lock().addresses.insert(host.name().into(), address);
    }

    pub fn silence_dns(&self, silent: bool) {
        self.world.lock().dns_is_silent = silent;
    }

    /// Leaves questions for IPv6 addresses unanswered, as some routers and name servers do.
    pub fn drop_ipv6_questions(&self) {
        self.world.lock().dns_drops_ipv6 = true;
    }

    /// Answers questions for IPv4 addresses with SERVFAIL.
    pub fn fail_ipv4_questions(&self) {
        self.world.lock().dns_fails_ipv4 = true;
    }

    /// The certificate, in DER, that a client must trust to reach the HTTPS sites.
    pub fn root_certificate(&self) -> Vec<u8> {
        self.authority.root()
    }
}

//! Everything that the sandbox knows, behind one lock.

pub(crate) mod behaviour;
pub(crate) mod drill;
pub(crate) mod instance;
pub(crate) mod page;
pub(crate) mod png;
pub(crate) mod record;
pub(crate) mod wiki;

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    net::{Ipv4Addr, SocketAddr},
    ops::Range,
    time::Duration,
};

use protocol::Host;

use crate::world::{
    behaviour::Behaviour, drill::Drills, instance::Instance, record::Record, wiki::Wiki,
};

#[derive(Default)]
pub(crate) struct World {
    pub wikis: BTreeMap<Host, Wiki>,
    pub instances: BTreeMap<Host, Instance>,
    pub directory: BTreeSet<Host>,
    pub site_behaviours: HashMap<Host, Behaviour>,
    pub path_behaviours: HashMap<(Host, String), Behaviour>,
    pub drills: Drills,
    pub latency: Option<Range<Duration>>,
    /// Names that resolve, though no site is left behind them.
    pub empty_names: HashSet<String>,
    /// Names that resolve to something else than loopback.
    pub addresses: HashMap<String, Ipv4Addr>,
    pub dns_is_silent: bool,
    pub dns_drops_ipv6: bool,
    pub dns_fails_ipv4: bool,
    /// The feed that the hub has just been notified of.
    pub feed_to_fetch: Option<String>,
    /// Where the hub finds the feeds, whatever host their addresses name.
    pub feeds_server: Option<SocketAddr>,
    pub record: Record,
}

impl World {
    /// Returns the wiki, creating it if need be, as an open farm does.
    pub fn wiki(&mut self, host: &Host) -> &mut Wiki {
        self.wikis.entry(host.clone()).or_default()
    }

    /// A drill overrules what was set for the path, which overrules what was set for the site.
    pub fn behaviour(&self, host: &Host, path: &str) -> Behaviour {
        self.drills
            .behaviour(host, self.instances.get(host))
            .or_else(|| self.path_behaviours.get(&(host.clone(), path.to_owned())).cloned())
            .or_else(|| self.site_behaviours.get(host).cloned())
            .unwrap_or_default()
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.empty_names.contains(name)
            || self.wikis.keys().chain(self.instances.keys()).any(|host| host.name() == name)
    }
}

//! Decides which IP addresses may be dialled.

use std::net::{IpAddr, SocketAddr};

use ipnet::IpNet;

#[derive(Clone, Debug, Default)]
pub struct Network {
    pub loopback_only: bool,
    pub allow: Vec<IpNet>,
    pub nameserver: Option<SocketAddr>,
    /// The operator's URL or address, which goes in the User-Agent header.
    pub contact: String,
    /// A certificate to trust besides the system's, in DER.
    pub extra_root: Option<Vec<u8>>,
}

impl Network {
    pub fn permits(&self, address: IpAddr) -> bool {
        let address = address.to_canonical();
        if self.loopback_only {
            return address.is_loopback();
        }
        protocol::is_public_address(address)
            || self.allow.iter().any(|range| range.contains(&address))
    }

    /// Returns these rules with private addresses allowed, for URLs in the settings, which may be
    /// on the operator's own network. `loopback_only` still applies.
    pub(crate) fn for_operator(&self) -> Self {
        Self {
            allow: ["0.0.0.0/0", "::/0"].iter().filter_map(|all| all.parse().ok()).collect(),
            ..self.clone()
        }
    }

    pub(crate) fn refusal(&self, target: impl std::fmt::Display) -> String {
        if self.loopback_only {
            format!("{target} is not on loopback, and --loopback-only is set")
        } else {
            format!("{target} has a private or reserved address, and --allow-net does not cover it")
        }
    }
}

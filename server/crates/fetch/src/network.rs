//! Decides which IP addresses may be dialled.

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr},
    sync::LazyLock,
};

use ipnet::IpNet;

/// IANA's special-purpose ranges. Of IPv6, only 2000::/3 is public at all.
static RESERVED: LazyLock<Vec<IpNet>> = LazyLock::new(|| {
    "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.0.2.0/24 \
     192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/3 \
     ::/3 4000::/2 8000::/1 2001::/23 2001:db8::/32 2002::/16 3fff::/20"
        .split_whitespace()
        .filter_map(|range| range.parse().ok())
        .collect()
});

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
        Self::is_public(address) || self.allow.iter().any(|range| range.contains(&address))
    }

    pub fn is_public(address: IpAddr) -> bool {
        let address = match address.to_canonical() {
            // NAT64 carries an IPv4 address in its last four bytes.
            IpAddr::V6(v6) if v6.segments()[..6] == [0x64, 0xff9b, 0, 0, 0, 0] => {
                Ipv4Addr::from(v6.to_bits() as u32).into()
            }
            other => other,
        };
        !RESERVED.iter().any(|range| range.contains(&address))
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

//! Decides which addresses and names are public.

use std::{
    net::{IpAddr, Ipv4Addr},
    sync::LazyLock,
};

use ipnet::IpNet;

use crate::Host;

/// IANA's special-purpose ranges. Of IPv6, only 2000::/3 is public at all.
static RESERVED: LazyLock<Vec<IpNet>> = LazyLock::new(|| {
    "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.0.2.0/24 \
     192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/3 \
     ::/3 4000::/2 8000::/1 2001::/23 2001:db8::/32 2002::/16 3fff::/20"
        .split_whitespace()
        .filter_map(|range| range.parse().ok())
        .collect()
});

/// Names with these endings resolve only within one organisation or on one machine.
const PRIVATE_ENDINGS: [&str; 7] =
    ["arpa", "home", "internal", "lan", "local", "localhost", "test"];

pub fn is_public_address(address: IpAddr) -> bool {
    let address = match address.to_canonical() {
        // NAT64 carries an IPv4 address in its last four bytes.
        IpAddr::V6(v6) if v6.segments()[..6] == [0x64, 0xff9b, 0, 0, 0, 0] => {
            Ipv4Addr::from(v6.to_bits() as u32).into()
        }
        other => other,
    };
    !RESERVED.iter().any(|range| range.contains(&address))
}

impl Host {
    /// Whether anybody on the internet could reach this host.
    pub fn is_public(&self) -> bool {
        match self.ip() {
            Some(address) => is_public_address(address),
            None => self.ending().is_some_and(|ending| !PRIVATE_ENDINGS.contains(&ending)),
        }
    }

    /// Whether this host is public, or has a name that a private farm could give to a wiki. Pages
    /// are often forked from their author's laptop, whose name means nothing to anybody else.
    pub fn is_on_the_web(&self) -> bool {
        self.is_public() || self.ip().is_none() && self.ending().is_some_and(|it| it != "local")
    }

    fn ending(&self) -> Option<&str> {
        Some(self.name().rsplit_once('.')?.1)
    }
}

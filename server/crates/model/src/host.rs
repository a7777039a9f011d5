//! A site's name, and patterns that match names.

use std::{fmt, net::IpAddr, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{Scheme, text};

/// A lower-case host, with its port unless that is 80 or 443.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "sea-orm", derive(sea_orm::DeriveValueType))]
#[serde(try_from = "String")]
pub struct Host(String);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{input:?} is not a site's name: {why}")]
pub struct HostError {
    input: String,
    why: &'static str,
}

impl Host {
    /// Parses anything that people paste: a name, a URL, a page's URL or a fediverse handle.
    pub fn parse(input: &str) -> Result<Self, HostError> {
        let refuse = |why| HostError { input: text::shorten(input, 80), why };
        let pasted = text::unwrap_pasted(input);
        let pasted = pasted
            .strip_prefix('@')
            .and_then(|handle| handle.split_once('@'))
            .map_or(pasted, |(_, host)| host);
        let pasted = pasted.split(['?', '#']).next().unwrap_or_default();
        let rest = match pasted.split_once("://") {
            Some((scheme, rest)) if scheme.to_ascii_lowercase().parse::<Scheme>().is_ok() => rest,
            Some(_) => return Err(refuse("only http and https are crawled")),
            None => pasted.trim_start_matches("//"),
        };
        let authority = rest.split('/').next().unwrap_or_default();
        if authority.is_empty() {
            return Err(refuse("it is empty"));
        }
        if authority.contains(|c: char| c.is_whitespace() || matches!(c, '@' | '\\' | '%')) {
            return Err(refuse("a name has no spaces, @, % or \\"));
        }
        let malformed = || refuse("it is neither a domain name nor an IP address");
        let (dotted, port) = normalized(authority).ok_or_else(|| {
            match authority.rsplit_once(':').and_then(|(name, _)| normalized(name)) {
                Some(_) => refuse("its port is not a number up to 65535"),
                None => malformed(),
            }
        })?;
        let name = dotted.trim_end_matches('.');
        let port = port.filter(|port| *port != 443);
        match dotted.trim_matches(['[', ']']).parse::<IpAddr>() {
            // The URL parser reads "1.5" and "42" as IP addresses, but people do not mean them so.
            Ok(IpAddr::V4(_)) if !authority.starts_with(name) => {
                return Err(refuse("an IP address has four numbers"));
            }
            Ok(_) => {}
            _ if !is_domain_name(name) => {
                return Err(refuse("a name is made of letters, digits, hyphens and single dots"));
            }
            // Without its final dots, "a.80.." would be read as a broken address.
            _ if dotted != name
                && normalized(name).is_none_or(|(bare, _)| bare.parse::<IpAddr>().is_ok()) =>
            {
                return Err(malformed());
            }
            _ if !name.contains('.') && name != "localhost" && port.is_none() => {
                return Err(refuse("it needs a dot, as in wiki.example.org"));
            }
            _ => {}
        }
        Ok(Self(match port {
            Some(0) => return Err(refuse("its port is 0")),
            None => name.to_owned(),
            Some(port) => format!("{name}:{port}"),
        }))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The host without its port.
    pub fn name(&self) -> &str {
        self.split().0
    }

    pub fn port(&self) -> Option<&str> {
        self.split().1
    }

    fn split(&self) -> (&str, Option<&str>) {
        match self.0.rsplit_once(':') {
            Some((name, port)) if !port.ends_with(']') => (name, Some(port)),
            _ => (&self.0, None),
        }
    }

    pub fn ip(&self) -> Option<IpAddr> {
        self.name().trim_matches(['[', ']']).parse().ok()
    }

    /// Whether this is `localhost` or `*.localhost`, which mean loopback without DNS.
    pub fn is_localhost(&self) -> bool {
        self.name().rsplit('.').next() == Some("localhost")
    }

    /// Returns `X` if this host is `www.X`. A farm serves both names as one wiki.
    pub fn without_www(&self) -> Option<Self> {
        Self::parse(self.0.strip_prefix("www.")?).ok()
    }

    pub fn with_www(&self) -> Option<Self> {
        Self::parse(&format!("www.{self}")).ok()
    }

    /// This host, with `other`'s port if it has none of its own.
    pub fn inheriting_port(self, other: &Self) -> Self {
        match (self.port(), other.port()) {
            (None, Some(port)) => Self(format!("{self}:{port}")),
            _ => self,
        }
    }

    pub fn origin(&self, scheme: Scheme) -> String {
        format!("{scheme}://{self}")
    }
}

#[cfg(not(target_family = "wasm"))]
impl Host {
    /// Whether the host has a port or a known public suffix, and so is probably not half typed.
    pub fn looks_whole(&self) -> bool {
        self.port().is_some()
            || psl::suffix(self.name().as_bytes()).is_some_and(|suffix| suffix.is_known())
    }

    /// The registrable domain, which is the unit for politeness limits.
    pub fn domain(&self) -> &str {
        let name = self.name();
        if self.ip().is_some() { name } else { psl::domain_str(name).unwrap_or(name) }
    }

    /// The name of this host's peer group: its parent domain with its port. A host that is itself a
    /// registrable domain names its own group.
    pub fn peer_group(&self) -> &str {
        if self.name() == self.domain() {
            return &self.0;
        }
        self.0.split_once('.').map_or(&self.0, |(_, parent)| parent)
    }
}

/// Returns the name and port that a URL with this authority has, as the URL standard spells them.
#[cfg(not(target_family = "wasm"))]
fn normalized(authority: &str) -> Option<(String, Option<u16>)> {
    let url = url::Url::parse(&format!("http://{authority}")).ok()?;
    Some((url.host_str()?.into(), url.port()))
}

/// The browser has the same parser, so the WASM need not carry its Unicode tables.
#[cfg(target_family = "wasm")]
fn normalized(authority: &str) -> Option<(String, Option<u16>)> {
    let url = web_sys::Url::new(&format!("http://{authority}")).ok()?;
    Some((url.hostname(), url.port().parse().ok()))
}

fn is_domain_name(name: &str) -> bool {
    let is_label = |label: &str| {
        (1..=63).contains(&label.len())
            && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_'))
    };
    name.len() <= 253 && name.split('.').all(is_label)
}

impl fmt::Display for Host {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl FromStr for Host {
    type Err = HostError;

    fn from_str(input: &str) -> Result<Self, HostError> {
        Self::parse(input)
    }
}

impl TryFrom<String> for Host {
    type Error = HostError;

    fn try_from(input: String) -> Result<Self, HostError> {
        Self::parse(&input)
    }
}

/// An entry of the block list: one host, or `*.domain` for that domain and all under it.
/// Without a port it matches every port.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct HostPattern {
    host: Host,
    subdomains: bool,
}

impl HostPattern {
    pub fn host(&self) -> &Host {
        &self.host
    }

    pub fn matches(&self, host: &Host) -> bool {
        let name_fits = match host.name().strip_suffix(self.host.name()) {
            Some("") => true,
            Some(front) => self.subdomains && front.ends_with('.'),
            None => false,
        };
        name_fits && self.host.port().is_none_or(|port| host.port() == Some(port))
    }
}

impl FromStr for HostPattern {
    type Err = HostError;

    fn from_str(input: &str) -> Result<Self, HostError> {
        let domain = input.trim().strip_prefix("*.");
        Ok(Self { host: domain.unwrap_or(input).parse()?, subdomains: domain.is_some() })
    }
}

impl fmt::Display for HostPattern {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", if self.subdomains { "*." } else { "" }, self.host)
    }
}

impl TryFrom<String> for HostPattern {
    type Error = HostError;

    fn try_from(input: String) -> Result<Self, HostError> {
        input.parse()
    }
}

impl From<HostPattern> for String {
    fn from(pattern: HostPattern) -> Self {
        pattern.to_string()
    }
}

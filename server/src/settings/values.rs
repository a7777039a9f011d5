//! The kinds of the settings that have flags. A flag, a variable and the file spell a value alike.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use policy::settings::{
    Kind, Shown,
    kinds::{must, parsed, plain, shown, typed, web_url, without_password},
};
use store::Location;
use toml::Value;
use url::Url;

const DEFAULT_HUB: &str = "https://rpc.rsscloud.io/ping";

#[derive(Clone, Debug)]
pub enum Hub {
    Default,
    /// The operator chose this hub, so it is notified even if the public URL looks private.
    Named(Url),
    None,
}

impl Hub {
    pub fn url(&self) -> Option<Url> {
        match self {
            Self::Default => DEFAULT_HUB.parse().ok(),
            Self::Named(url) => Some(url.clone()),
            Self::None => None,
        }
    }
}

pub fn hub(text: &str) -> Result<Hub, String> {
    Ok(endpoint(text)?.0.map_or(Hub::None, Hub::Named))
}

/// A URL, or `none` to do without.
#[derive(Clone, Debug)]
pub struct Endpoint(pub Option<Url>);

fn endpoint(text: &str) -> Result<Endpoint, String> {
    if text.trim().eq_ignore_ascii_case("none") {
        return Ok(Endpoint(None));
    }
    web_url(text).map(|url| Endpoint(Some(url))).map_err(|why| format!("{why}, or none"))
}

/// Parses several endpoints between spaces or commas, as a variable must give them. A URL may hold a comma too.
pub fn endpoints(text: &str) -> Result<Vec<Endpoint>, String> {
    let spaced = text.replace(", ", " ").replace(",http", " http");
    spaced
        .trim()
        .split(' ')
        .filter(|url| !url.is_empty() || spaced.trim().is_empty())
        .map(endpoint)
        .collect()
}

pub fn public_url(text: &str) -> Result<Url, String> {
    let url = web_url(text)?;
    if url.query().is_some() || url.fragment().is_some() || url.authority().contains('@') {
        return Err("links are built on it, so it can have no ?, # or user name".into());
    }
    Ok(url)
}

/// A bare port, like `localhost`, means loopback.
pub fn listen(text: &str) -> Result<SocketAddr, String> {
    let text = text.trim();
    let port = text.strip_prefix("localhost:").unwrap_or(text).parse::<u16>();
    port.map(|port| (Ipv4Addr::LOCALHOST, port).into())
        .or_else(|_| text.parse())
        .map_err(|_| "write an IP address and a port, as in 127.0.0.1:3000 or 0.0.0.0:3000".into())
}

pub fn nameserver(text: &str) -> Result<SocketAddr, String> {
    let text = text.trim();
    text.parse()
        .or_else(|_| text.parse::<IpAddr>().map(|address| (address, 53).into()))
        .map_err(|_| "write an IP address and a port, as in 127.0.0.1:53".into())
}

fn written(url: Option<&Url>) -> String {
    url.map_or("none".into(), |url| without_password(url.as_str()))
}

pub const LISTEN: Kind<SocketAddr> = Kind { read: |value| parsed(value, listen), ..plain() };

pub const PUBLIC_URL: Kind<Option<Url>> = Kind {
    read: |value| parsed(value, public_url).map(Some),
    show: |url| url.as_ref().map_or(Shown::Unset("https://river.example"), shown),
    check: |url| must(url.as_ref().and_then(Url::port) != Some(0), "not have the port 0"),
};

pub const DATABASE: Kind<Location> = Kind {
    read: |value| parsed(value, str::parse),
    show: |location| match location {
        Location::Sqlite(path) => shown(path.display().to_string()),
        Location::Postgres(url) => shown(without_password(url)),
    },
    check: |_| Ok(()),
};

pub const DIRECTORIES: Kind<Vec<Endpoint>> = Kind {
    read: |value| {
        let urls = if let Value::Array(several) = value { several } else { vec![value] };
        urls.into_iter().map(|url| parsed(url, endpoint)).collect()
    },
    show: |urls| match urls.as_slice() {
        [] => shown("none"),
        [one] => shown(written(one.0.as_ref())),
        several => shown(Vec::from_iter(several.iter().map(|url| written(url.0.as_ref())))),
    },
    check: |urls| {
        let named = urls.iter().filter(|url| url.0.is_some()).count();
        must(named == 0 || named == urls.len(), "not be both none and a URL")
    },
};

pub const HUB: Kind<Hub> = Kind {
    read: |value| parsed(value, hub),
    show: |hub| match hub {
        Hub::Default => Shown::Implied(DEFAULT_HUB),
        chosen => shown(written(chosen.url().as_ref())),
    },
    check: |_| Ok(()),
};

pub const NAMESERVER: Kind<Option<SocketAddr>> = Kind {
    read: |value| parsed(value, nameserver).map(Some),
    show: |address| address.map_or(Shown::Unset("127.0.0.1:53"), shown),
    check: |_| Ok(()),
};

pub const TOKEN: Kind<Option<String>> = Kind {
    read: |value| typed(value).map(Some),
    show: |token| if token.is_some() { Shown::Secret } else { shown("") },
    check: |_| Ok(()),
};

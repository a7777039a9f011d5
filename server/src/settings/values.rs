//! Values that are spelled the same in a flag, a variable and the file.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use ipnet::IpNet;
use serde::{Deserialize, Deserializer, de::Error};
use store::Location;
use url::Url;

/// A URL, or `none` to do without.
#[derive(Clone, Debug)]
pub struct Endpoint(pub Option<Url>);

pub fn endpoint(text: &str) -> Result<Endpoint, String> {
    if text.trim().eq_ignore_ascii_case("none") {
        return Ok(Endpoint(None));
    }
    web_url(text).map(|url| Endpoint(Some(url))).map_err(|why| format!("{why}, or none"))
}

/// Several, as a variable must give them: between spaces or commas. A URL may hold a comma too.
pub fn endpoints(text: &str) -> Result<Vec<Endpoint>, String> {
    let spaced = text.replace(", ", " ").replace(",http", " http");
    spaced
        .trim()
        .split(' ')
        .filter(|url| !url.is_empty() || spaced.trim().is_empty())
        .map(endpoint)
        .collect()
}

pub fn web_url(text: &str) -> Result<Url, String> {
    Url::parse(text)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"))
        .ok_or_else(|| "write a URL that begins with http:// or https://".into())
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

/// A bare address is a range of one.
pub fn network(text: &str) -> Result<IpNet, String> {
    let text = text.trim();
    text.parse()
        .or_else(|_| text.parse::<IpAddr>().map(IpNet::from))
        .map_err(|_| format!("{text:?} is no range of addresses, such as 10.0.0.0/8"))
}

fn read<'de, D: Deserializer<'de>, T>(
    from: D,
    parse: fn(&str) -> Result<T, String>,
) -> Result<T, D::Error> {
    parse(&String::deserialize(from)?).map_err(Error::custom)
}

pub fn read_listen<'de, D: Deserializer<'de>>(from: D) -> Result<SocketAddr, D::Error> {
    read(from, listen)
}

pub fn read_public_url<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Url>, D::Error> {
    read(from, public_url).map(Some)
}

pub fn read_database<'de, D: Deserializer<'de>>(from: D) -> Result<Location, D::Error> {
    read(from, str::parse)
}

pub fn read_endpoint<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Url>, D::Error> {
    read(from, endpoint).map(|endpoint| endpoint.0)
}

pub fn read_directories<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Endpoint>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "write a URL, a list of URLs, or none")]
    enum Urls {
        One(String),
        Several(Vec<String>),
    }
    let urls = match Urls::deserialize(from)? {
        Urls::One(url) => vec![url],
        Urls::Several(urls) => urls,
    };
    urls.iter().map(|url| endpoint(url).map_err(Error::custom)).collect()
}

pub fn read_nameserver<'de, D: Deserializer<'de>>(from: D) -> Result<Option<SocketAddr>, D::Error> {
    read(from, nameserver).map(Some)
}

pub fn read_networks<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<IpNet>, D::Error> {
    let ranges = Vec::<String>::deserialize(from)?;
    ranges.iter().map(|range| network(range).map_err(Error::custom)).collect()
}

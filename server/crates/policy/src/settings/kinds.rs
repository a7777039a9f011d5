//! The kinds of value that settings have.

use std::{collections::BTreeMap, net::IpAddr, time::Duration};

use bytesize::{ByteSize, GB, KB, MB, TB};
use ipnet::IpNet;
use protocol::VanityHost;
use serde::{Serialize, de::DeserializeOwned};
use toml::Value;
use url::Url;

use super::{DAY, Kind, Problem, Shown, Table};

pub fn typed<T: DeserializeOwned>(value: Value) -> Result<T, Problem> {
    value.try_into().map_err(|error: toml::de::Error| error.message().to_owned().into())
}

/// Reads a string, with the parser that the setting's flag uses too.
pub fn parsed<T>(value: Value, parse: fn(&str) -> Result<T, String>) -> Result<T, Problem> {
    Ok(parse(&typed::<String>(value)?)?)
}

pub fn shown(value: impl Serialize) -> Shown {
    Value::try_from(value).map_or(Shown::Unset(""), Shown::Value)
}

pub fn must(holds: bool, be: &str) -> Result<(), String> {
    holds.then_some(()).ok_or_else(|| format!("must {be}"))
}

/// A value that TOML has a type for.
pub const fn plain<T: Serialize + DeserializeOwned>() -> Kind<T> {
    checked(|_| Ok(()))
}

pub const fn checked<T: Serialize + DeserializeOwned>(
    check: fn(&T) -> Result<(), String>,
) -> Kind<T> {
    Kind { read: typed, show: |value| shown(value), check }
}

pub const fn table<T: Table>() -> Kind<T> {
    Kind {
        read: |value| T::read(typed(value)?),
        show: |table| Shown::Table(table.entries()),
        check: |_| Ok(()),
    }
}

/// A duration that may be zero.
pub const WAIT: Kind<Duration> = Kind {
    read: |value| typed::<humantime_serde::Serde<Duration>>(value).map(|span| *span),
    show: |span| shown(duration(*span)),
    check: |span| must(*span <= 36_500 * DAY, "be at most 36500d"),
};

pub const INTERVAL: Kind<Duration> = Kind {
    check: |span| must(span.as_millis() > 0, "be at least 1ms").and((WAIT.check)(span)),
    ..WAIT
};

/// The names are put in lower case, as NodeInfo has them.
pub const WAITS_BY_SOFTWARE: Kind<BTreeMap<String, Duration>> = Kind {
    read: |value| {
        let read = |(name, span): (String, Value)| Ok((name.to_lowercase(), (WAIT.read)(span)?));
        typed::<toml::Table>(value)?.into_iter().map(read).collect()
    },
    show: |waits| {
        shown(BTreeMap::from_iter(waits.iter().map(|(name, span)| (name, duration(*span)))))
    },
    check: |waits| waits.values().try_for_each(WAIT.check),
};

pub const SIZE: Kind<ByteSize> = Kind {
    read: typed,
    show: |size| {
        shown(whole(size.0.into(), &[("TB", TB), ("GB", GB), ("MB", MB), ("KB", KB)], "B"))
    },
    // A bare 10 would be ten bytes, and 0 could be meant as no limit.
    check: |size| must(size.0 >= KB, "be at least 1KB: write a size with its unit, as in \"10GB\""),
};

/// A URL or an empty string. It is shown without its password.
pub const URL: Kind<String> = Kind {
    read: typed,
    show: |url| shown(without_password(url)),
    check: |url| must(url.is_empty() || web_url(url).is_ok(), WEB_URL),
};

pub const SECRET_URL: Kind<String> =
    Kind { show: |url| if url.is_empty() { shown("") } else { Shown::Secret }, ..URL };

pub const URLS: Kind<Vec<String>> = Kind {
    read: typed,
    show: |urls| shown(Vec::from_iter(urls.iter().map(|url| without_password(url)))),
    check: |urls| must(urls.iter().all(|url| web_url(url).is_ok()), WEB_URL),
};

pub const NETWORKS: Kind<Vec<IpNet>> = Kind {
    read: |value| typed::<Vec<Value>>(value)?.into_iter().map(|it| parsed(it, network)).collect(),
    ..plain()
};

pub const VANITY_HOSTS: Kind<Vec<VanityHost>> = checked(|hosts| {
    hosts.iter().enumerate().try_for_each(|(index, vanity)| {
        vanity.validate().map_err(|why| format!("is wrong: {why}"))?;
        let is_first = hosts[..index].iter().all(|other| other.host != vanity.host);
        must(is_first, &format!("not name {} twice", vanity.host))
    })
});

const WEB_URL: &str = "be a URL that begins with http:// or https://";

pub fn web_url(text: &str) -> Result<Url, String> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or_else(|| format!("it must {WEB_URL}"))
}

/// Parses a range of addresses. A bare address is a range of one.
pub fn network(text: &str) -> Result<IpNet, String> {
    let text = text.trim();
    text.parse()
        .or_else(|_| text.parse::<IpAddr>().map(IpNet::from))
        .map_err(|_| format!("{text:?} is not a range of addresses, such as 10.0.0.0/8"))
}

/// Returns an empty string for text that is not a URL, since that may hold a password too.
pub fn without_password(url: &str) -> String {
    let Ok(mut url) = Url::parse(url) else { return String::new() };
    let _has_no_host = url.set_password(None);
    let pairs = url.query().unwrap_or_default().split('&');
    let query = Vec::from_iter(pairs.filter(|pair| !pair.starts_with("password="))).join("&");
    url.set_query(Some(query.as_str()).filter(|query| !query.is_empty()));
    url.into()
}

pub fn duration(span: Duration) -> String {
    whole(
        span.as_millis(),
        &[("d", 86_400_000), ("h", 3_600_000), ("m", 60_000), ("s", 1000)],
        "ms",
    )
}

/// Writes an amount in the first of `units` that divides it.
fn whole(amount: u128, units: &[(&str, u64)], smallest: &str) -> String {
    let fits = units.iter().find(|(_, size)| amount > 0 && amount.is_multiple_of((*size).into()));
    let (unit, size) = fits.copied().unwrap_or((smallest, 1));
    format!("{}{unit}", amount / u128::from(size))
}

//! Lists of sites: the federation's directory, a farm's roll, an instance's peers.

use serde::Deserialize;

use crate::{
    Host, Malformed,
    json::{self, Field},
};

const MOST_PEERS_IN_A_ROLL: usize = 5_000;

#[derive(Debug, Default, PartialEq)]
pub struct Directory {
    pub hosts: Vec<Host>,
    /// Whether the last line lacks a newline. If that line gave a host, it is the last of `hosts`
    /// and may be cut short.
    pub ends_in_mid_line: bool,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum NoDirectory {
    #[error("its answer is empty")]
    Empty,
    #[error("its answer is a web page, not a list of wikis")]
    Html,
    #[error("its answer lists no wikis")]
    NoWikis,
}

/// Parses a directory, in which each line is `PAGES<TAB>HOST` or a host alone.
pub fn directory(body: &[u8]) -> Result<Directory, NoDirectory> {
    let text = json::body_text(body).map_err(|error| match error {
        Malformed::Html => NoDirectory::Html,
        _ => NoDirectory::Empty,
    })?;
    let lines = text.lines().filter(|line| !line.trim_start().starts_with('#'));
    let host = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [host] => host.parse().ok(),
        [pages, host] if pages.parse::<u64>().is_ok() => host.parse().ok(),
        _ => None,
    };
    let hosts: Vec<Host> = lines.filter_map(host).collect();
    if hosts.is_empty() {
        return Err(NoDirectory::NoWikis);
    }
    Ok(Directory { hosts, ends_in_mid_line: !body.ends_with(b"\n") })
}

/// A wiki on a farm, and how many pages it has. This is a storage format.
#[derive(Clone, Debug, PartialEq, serde::Serialize, Deserialize)]
pub struct Peer {
    pub host: Host,
    pub pages: i64,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Fields<'a> {
    roll: Field<'a>,
    site: Field<'a>,
    pages: Field<'a>,
    federated_instances: Field<'a>,
    linked: Field<'a>,
    domain: Field<'a>,
    data: Field<'a>,
    follower: Field<'a>,
    following: Field<'a>,
    host: Field<'a>,
}

fn fields(field: Field<'_>) -> Fields<'_> {
    field.object().unwrap_or_default()
}

/// Parses the answer that the wiki `asked` gave at `/plugin/present/roll`.
pub fn roll(body: &[u8], asked: &Host) -> Result<Vec<Peer>, Malformed> {
    let json = json::body_text(body)?;
    let roll = json::document::<Fields>(&json, "a roll")?.roll;
    if !roll.raw().starts_with('[') {
        return Err(Malformed::Shape("a roll"));
    }
    Ok(roll.elements(MOST_PEERS_IN_A_ROLL, |entry| {
        let entry = fields(entry);
        let host = Host::parse(&entry.site.text()?).ok()?.inheriting_port(asked);
        Some(Peer { host, pages: entry.pages.integer().unwrap_or(0) })
    }))
}

/// Visits the hosts in a peers list of Mastodon's, Lemmy's or PeerTube's shape, one at a time.
/// Returns how many entries the list had.
pub fn instance_peers(body: &[u8], mut visit: impl FnMut(Host)) -> Result<usize, Malformed> {
    const SHAPE: &str = "a list of peers";
    let json = json::body_text(body)?;
    let list = if json.starts_with('[') {
        &json
    } else {
        let top: Fields = json::document(&json, SHAPE)?;
        if top.data.raw().is_empty() {
            fields(top.federated_instances).linked.raw()
        } else {
            top.data.raw()
        }
    };
    if list.is_empty() {
        return Err(Malformed::Shape(SHAPE));
    }
    let mut count = 0;
    json::for_each(list, SHAPE, |entry| {
        count += 1;
        let object = fields(entry);
        let names =
            [entry, object.domain, fields(object.follower).host, fields(object.following).host];
        names.into_iter().filter_map(|name| name.text()?.parse().ok()).for_each(&mut visit);
    })?;
    Ok(count)
}

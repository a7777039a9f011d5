//! The pictures that a page shows, and where each is found.

use std::collections::HashSet;

use base64::{Engine, engine::general_purpose::STANDARD};
use percent_encoding::{percent_decode_str, utf8_percent_encode};
use sha2::{Digest, Sha256};
use url::Url;

use super::{html, markup, page::Page, source::leading_name, story::StoryItem};
use crate::{Host, Scheme, text};

pub const SVG: &str = "image/svg+xml";
/// The folder in which a wiki keeps uploaded files.
const ASSETS: &str = "/assets/";
/// How many of one page's assets are kept.
const MOST_ASSETS: usize = 500;
const LONGEST_ASSET_ADDRESS: usize = 1000;
/// On how many other wikis an asset is looked for.
const MOST_OTHER_HOLDERS: usize = 4;

/// The media type of a raster picture, judged by its bytes. SVG is left out: it can hold scripts.
pub fn media_type(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some("image/png"),
        [0xff, 0xd8, 0xff, ..] => Some("image/jpeg"),
        [b'G', b'I', b'F', b'8', ..] => Some("image/gif"),
        [0, 0, 1, 0, ..] => Some("image/x-icon"),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some("image/webp"),
        _ => None,
    }
}

/// The media type of any picture. An SVG must be served under a policy that lets it run nothing.
pub fn any_media_type(bytes: &[u8]) -> Option<&'static str> {
    media_type(bytes).or_else(|| {
        let start = String::from_utf8_lossy(&bytes[..bytes.len().min(2000)]).to_lowercase();
        let (before, _) = start.split_once("<svg")?;
        (!before.contains("html")).then_some(SVG)
    })
}

/// Returns the name under which the archive keeps a picture.
pub fn hash(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// Returns a short name for a picture's address. It is stored, so it must not change.
pub fn fingerprint(address: &str) -> String {
    format!("{:x}", text::fingerprint([address]))
}

pub(super) fn address_of_drawing(svg: &str) -> Option<String> {
    const PERCENT: &percent_encoding::AsciiSet = &percent_encoding::AsciiSet::EMPTY.add(b'%');
    svg.contains("<svg").then(|| format!("data:{SVG},{}", utf8_percent_encode(svg, PERCENT)))
}

pub fn inline_address(bytes: &[u8]) -> Option<String> {
    Some(format!("data:{};base64,{}", any_media_type(bytes)?, STANDARD.encode(bytes)))
}

/// Returns the hash of an inline picture that the archive took out of its page.
pub fn archived_hash(address: &str) -> Option<&str> {
    let (_, encoded) = address.strip_prefix("data:")?.split_once(";base64,")?;
    Some(leading_name(encoded)?.0)
}

/// Returns the picture that a `data:` address holds.
pub fn inline_bytes(address: &str) -> Option<Vec<u8>> {
    let (kind, data) = address.strip_prefix("data:")?.split_once(',')?;
    match kind.ends_with(";base64") {
        true => STANDARD.decode(data.replace(char::is_whitespace, "")).ok(),
        false => Some(percent_decode_str(data).collect()),
    }
}

/// The wikis that may have a page's assets. A fork does not copy them, so the wiki's client also
/// looks on the wikis that the journal names.
#[derive(Clone, Debug)]
pub struct Holders {
    pub own: Host,
    pub scheme: Scheme,
    /// The latest comes first.
    pub others: Vec<Host>,
}

impl Holders {
    /// Returns the URLs at which a picture may be, in the order in which they are tried.
    pub fn urls(&self, address: &str) -> Vec<Url> {
        let at = |host: &Host, scheme| Url::parse(&host.origin(scheme)).ok()?.join(address).ok();
        let own = at(&self.own, self.scheme).filter(|url| matches!(url.scheme(), "http" | "https"));
        // A journal does not record a site's scheme. HTTP is tried, since a wiki on HTTPS redirects.
        let others = self.others.iter().filter(|_| address.starts_with(ASSETS));
        own.into_iter().chain(others.filter_map(|host| at(host, Scheme::Http))).collect()
    }

    /// Returns the wiki whose asset `address` is, if that is one of these.
    fn holder_of(&self, address: &str) -> Option<(Host, Url)> {
        let url =
            self.urls(address).into_iter().next().filter(|it| it.path().starts_with(ASSETS))?;
        let host = Host::parse(url.as_str()).ok()?;
        (host == self.own || self.others.contains(&host)).then_some((host, url))
    }

    /// Returns the path under the wiki's own folder from which a farm would serve `address`. Each
    /// step of it is a plain file name, so that it cannot lead out of that folder.
    pub fn file_path(&self, address: &str) -> Option<String> {
        let (_, url) = self.holder_of(address).filter(|(host, _)| *host == self.own)?;
        let name = |step| {
            let name = percent_decode_str(step).decode_utf8().ok()?;
            let is_plain = !name.contains(|c: char| c.is_control() || "/\\:".contains(c));
            (is_plain && name.len() <= 255 && !name.trim_matches(['.', ' ']).is_empty())
                .then_some(name)
        };
        Some(url.path_segments()?.map(name).collect::<Option<Vec<_>>>()?.join("/"))
    }

    /// Whether `address` is on the page's own wiki.
    pub fn is_own(&self, address: &str) -> bool {
        self.holder_of(address).is_some_and(|(host, _)| host == self.own)
    }
}

impl StoryItem {
    /// Whether this item's text may hold a picture. This is much quicker than finding out.
    pub(super) fn may_embed_pictures(&self) -> bool {
        let has_tag = || self.text.contains("<img") || self.text.contains("<IMG");
        match self.kind.as_str() {
            "html" | "image" => has_tag(),
            "markdown" => has_tag() || self.text.contains("!["),
            _ => false,
        }
    }

    /// Returns the address of each picture that this item shows, as its author wrote it.
    pub fn picture_addresses(&self) -> Vec<String> {
        let embedded = self.may_embed_pictures().then(|| markup::as_written(self, ""));
        let embedded = embedded.map(|html| html::sources(&html, &["img"])).unwrap_or_default();
        self.address.iter().cloned().chain(embedded).collect()
    }
}

impl Page {
    pub fn holders(&self, own: &Host, scheme: Scheme) -> Holders {
        let named = self.journal.iter().rev();
        let named = named.filter_map(|it| it.forked_from.as_ref().or(it.dragged_from.as_ref()));
        let mut seen = HashSet::from([own]);
        let others = named.filter(|host| host.is_on_the_web() && seen.insert(host));
        Holders {
            own: own.clone(),
            scheme,
            others: others.take(MOST_OTHER_HOLDERS).cloned().collect(),
        }
    }

    /// Returns the story's items, and then those that the journal wrote, the latest first.
    fn items_of_all_versions(&self) -> impl Iterator<Item = &StoryItem> {
        self.story.iter().chain(self.journal.iter().rev().flat_map(|action| action.edit.items()))
    }

    /// Finds the address with this fingerprint, in any version of the page.
    pub fn picture_address(&self, wanted: &str) -> Option<String> {
        let mut addresses = self.items_of_all_versions().flat_map(StoryItem::picture_addresses);
        addresses.find(|address| fingerprint(address) == wanted)
    }

    /// Returns the addresses of the pictures that any version shows from the holders' assets.
    pub fn assets(&self, holders: &Holders) -> Vec<String> {
        let items = self.items_of_all_versions();
        let items = items.filter(|item| item.address.is_some() || item.text.contains("assets/"));
        let mut seen = HashSet::new();
        let is_asset = |address: &String| {
            address.len() <= LONGEST_ASSET_ADDRESS
                && !address.starts_with("data:")
                && seen.insert(address.clone())
                && holders.holder_of(address).is_some()
        };
        items.flat_map(StoryItem::picture_addresses).filter(is_asset).take(MOST_ASSETS).collect()
    }
}

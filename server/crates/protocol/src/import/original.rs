//! The data files of Federated Wiki Feeds. Each is an envelope around `data`.

use std::fmt;

use serde::{
    Deserialize, Deserializer,
    de::{MapAccess, Visitor},
};

use super::unicode;
pub use crate::VanityHost;
use crate::{
    Host, Malformed, PageName, Scheme, Slug, Timestamp,
    json::{self, Field},
    story::{LONGEST_TITLE, StoryItem},
};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Fields<'a> {
    data: Field<'a>,
    title: Field<'a>,
    items: Field<'a>,
    text: Field<'a>,
    r#type: Field<'a>,
    guid: Field<'a>,
    pub_date: Field<'a>,
    html_url: Field<'a>,
    active: Field<'a>,
    last_request: Field<'a>,
}

/// An object's entries, in the order of the file.
#[derive(Default)]
struct Entries<'a>(Vec<(String, Fields<'a>)>);

impl<'a> Deserialize<'a> for Entries<'a> {
    fn deserialize<D: Deserializer<'a>>(reader: D) -> Result<Self, D::Error> {
        reader.deserialize_map(Self::default())
    }
}

impl<'a> Visitor<'a> for Entries<'a> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = map.next_entry::<String, Field>()? {
            self.0.push((key, value.object().unwrap_or_default()));
        }
        Ok(self)
    }
}

fn open<T>(file: &[u8], read: impl FnOnce(Field<'_>) -> T) -> Result<T, Malformed> {
    let text = unicode(file).map_err(Malformed::Syntax)?;
    let json = json::body_text(text.as_bytes())?;
    Ok(read(json::document::<Fields>(&json, "a data file of Federated Wiki Feeds")?.data))
}

fn entries(field: Field<'_>) -> impl Iterator<Item = (String, Fields<'_>)> {
    field.object::<Entries>().unwrap_or_default().0.into_iter()
}

pub struct KnownSite {
    pub host: Host,
    pub scheme: Scheme,
    pub active: bool,
}

/// `-internal/allfeeds-json.json`.
pub fn sites(file: &[u8]) -> Result<Vec<Result<KnownSite, String>>, Malformed> {
    let site = |(name, site): (String, Fields<'_>)| {
        let secure = site.html_url.raw().starts_with("\"https:");
        Ok(KnownSite {
            host: Host::parse(&name).map_err(|error| error.to_string())?,
            scheme: if secure { Scheme::Https } else { Scheme::Http },
            active: site.active.flag().unwrap_or(false),
        })
    };
    open(file, |data| entries(data).map(site).collect())
}

pub struct ActiveRoster {
    pub page: PageName,
    pub asked_at: Option<Timestamp>,
}

/// `-internal/allrosters-json.json`.
pub fn rosters(file: &[u8]) -> Result<Vec<Result<ActiveRoster, String>>, Malformed> {
    let roster = |(name, roster): (String, Fields<'_>)| {
        Ok(ActiveRoster { page: name.parse()?, asked_at: roster.last_request.date() })
    };
    open(file, |data| entries(data).map(roster).collect())
}

pub struct Feed {
    pub host: Host,
    /// Oldest first.
    pub items: Vec<FeedItem>,
}

pub struct FeedItem {
    pub guid: String,
    pub slug: Slug,
    pub title: String,
    pub opening: StoryItem,
    pub at: Option<Timestamp>,
}

/// `SITE/feed-json.json`. A dead site's file holds no feed.
pub fn feed(file: &[u8]) -> Result<Option<Feed>, Malformed> {
    let item = |(key, item): (String, Fields<'_>)| {
        let guid = item.guid.text().unwrap_or(key);
        let slug = Slug::parse(guid.split_once(".html#")?.0.rsplit('/').next()?)?;
        let mut opening = StoryItem::paragraph(&item.text.text().unwrap_or_default());
        opening.kind = item.r#type.line(40).unwrap_or(opening.kind);
        let title = item.title.line(LONGEST_TITLE).unwrap_or_else(|| slug.to_string());
        Some(FeedItem { guid, slug, title, opening, at: item.pub_date.date() })
    };
    open(file, |data| {
        let feed: Fields = data.object()?;
        let mut items: Vec<_> = entries(feed.items).filter_map(item).collect();
        items.sort_by_key(|item| item.at);
        Some(Feed { host: feed.title.text()?.parse().ok()?, items })
    })
}

/// `cname.json`: an array of `[host, path, scheme?]`.
pub fn vanity_hosts(file: &[u8]) -> Result<Vec<Result<VanityHost, String>>, Malformed> {
    list(file, |entry| {
        let parts = entry.elements(3, Field::text);
        let [host, path, scheme @ ..] = parts.as_slice() else {
            return Err(format!("{} is not [host, path]", entry.raw()));
        };
        let secure = scheme.first().is_some_and(|scheme| scheme.starts_with("https"));
        let host = Host::parse(host).map_err(|error| error.to_string())?;
        let vanity = VanityHost {
            host,
            path: path.clone(),
            scheme: if secure { Scheme::Https } else { Scheme::Http },
        };
        vanity.validate().map(|()| vanity)
    })
}

/// `blacklist.json`: an array of hosts.
pub fn block_list(file: &[u8]) -> Result<Vec<Result<crate::HostPattern, String>>, Malformed> {
    list(file, |entry| {
        entry
            .text()
            .unwrap_or_default()
            .parse()
            .map_err(|error: crate::HostError| error.to_string())
    })
}

fn list<T>(file: &[u8], read: impl Fn(Field<'_>) -> T) -> Result<Vec<T>, Malformed> {
    let mut read_so_far = Vec::new();
    json::for_each(
        &json::body_text(unicode(file).map_err(Malformed::Syntax)?.as_bytes())?,
        "an array",
        |entry| read_so_far.push(read(entry)),
    )?;
    Ok(read_so_far)
}

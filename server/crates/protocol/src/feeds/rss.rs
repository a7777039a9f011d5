//! Writes RSS 2.0 feeds.

use std::io;

use url::Url;

use super::{Entry, GENERATOR, Source, xml::Xml};
use crate::{Host, SafeHtml, Timestamp};

/// How many items one wiki's feed holds.
pub const SITE_FEED_LENGTH: u64 = 100;

pub enum Subject<'a> {
    Site(&'a Source),
    River { title: &'a str, link: &'a str },
}

pub struct Channel<'a> {
    pub subject: Subject<'a>,
    pub public_url: &'a str,
    /// The feed's own path and query.
    pub path: &'a str,
    /// The URL to which we send rssCloud hub notifications.
    pub hub: Option<&'a Url>,
}

impl Channel<'_> {
    fn own_url(&self) -> String {
        format!("{}{}", self.public_url, self.path)
    }

    /// Where the hub takes WebSub subscriptions.
    fn websub_url(&self) -> Option<Url> {
        self.hub?.join("websub").ok()
    }

    /// The `Link` header by which WebSub subscribers find the hub, if the feed names one.
    pub fn link_header(&self) -> Option<String> {
        Some(format!("<{}>; rel=\"hub\", <{}>; rel=\"self\"", self.websub_url()?, self.own_url()))
    }
}

/// What a feed says of an entry or a digest.
pub struct Item<'a> {
    pub title: &'a str,
    pub body: &'a SafeHtml,
    pub at: Timestamp,
    pub link: &'a str,
    pub guid: &'a str,
    pub source: Option<&'a Source>,
    pub creator: Option<&'a Host>,
}

pub fn write(channel: &Channel<'_>, entries: &[Entry]) -> io::Result<Vec<u8>> {
    let is_river = matches!(channel.subject, Subject::River { .. });
    let items = entries.iter().map(|Entry { source, guid, title, link, body, at }| Item {
        title,
        body,
        at: *at,
        link,
        guid,
        source: is_river.then_some(source),
        creator: Some(&source.host),
    });
    write_items(channel, &Vec::from_iter(items))
}

pub fn write_items(channel: &Channel<'_>, entries: &[Item<'_>]) -> io::Result<Vec<u8>> {
    let (title, link, description) = match channel.subject {
        Subject::Site(site) => (site.host.to_string(), site.front_page(), site.description()),
        Subject::River { title, link } => {
            (title.into(), link.into(), format!("{title}: updates from federated wikis"))
        }
    };
    let updated = entries.iter().map(|entry| entry.at).max().unwrap_or_default();
    let root = [
        ("version", "2.0"),
        ("xmlns:source", "http://source.scripting.com/"),
        ("xmlns:atom", "http://www.w3.org/2005/Atom"),
        ("xmlns:dc", "http://purl.org/dc/elements/1.1/"),
    ];
    Xml::document("rss", &root, |xml| {
        xml.parent("channel", &[], |xml| {
            xml.text("title", &title)?;
            xml.text("link", &link)?;
            xml.text("description", &description)?;
            xml.text("pubDate", &updated.rfc822())?;
            xml.text("generator", GENERATOR)?;
            xml.text("lastBuildDate", &updated.rfc822())?;
            if let Some(hub) = channel.hub {
                cloud(xml, hub)?;
            }
            if matches!(channel.subject, Subject::Site(_)) {
                xml.parent("image", &[], |xml| {
                    xml.text("url", &format!("{link}favicon.png"))?;
                    xml.text("title", &title)?;
                    xml.text("link", &link)?;
                    xml.text("width", "32")?;
                    xml.text("height", "32")
                })?;
            }
            xml.text("source:localTime", &updated.format("%a, %B %-d, %Y %-I:%M %p UTC"))?;
            if let Some(hub) = channel.websub_url() {
                xml.empty("atom:link", &[("href", hub.as_str()), ("rel", "hub")])?;
            }
            xml.empty(
                "atom:link",
                &[("href", &channel.own_url()), ("rel", "self"), ("type", "application/rss+xml")],
            )?;
            entries.iter().try_for_each(|entry| item(xml, channel, entry))
        })
    })
}

fn cloud(xml: &mut Xml, hub: &Url) -> io::Result<()> {
    let registration = hub.join("pleaseNotify").map_err(io::Error::other)?;
    xml.empty(
        "cloud",
        &[
            ("domain", hub.host_str().unwrap_or_default()),
            ("port", &hub.port_or_known_default().unwrap_or(80).to_string()),
            ("path", registration.path()),
            ("registerProcedure", ""),
            ("protocol", if hub.scheme() == "https" { "https-post" } else { "http-post" }),
        ],
    )?;
    xml.text("source:cloud", registration.as_str())
}

fn item(xml: &mut Xml, channel: &Channel<'_>, entry: &Item<'_>) -> io::Result<()> {
    xml.parent("item", &[], |xml| {
        xml.text("title", entry.title)?;
        xml.text("description", entry.body.as_str())?;
        if entry.at != Timestamp::UNDATED {
            xml.text("pubDate", &entry.at.rfc822())?;
        }
        xml.text("link", entry.link)?;
        xml.text_with("guid", &[("isPermaLink", "false")], entry.guid)?;
        if let Some(host) = entry.creator {
            xml.text("dc:creator", host.as_str())?;
        }
        if let Some(source) = entry.source {
            let feed = source.feed_url(channel.public_url);
            xml.text_with("source", &[("url", &feed)], source.host.as_str())?;
        }
        Ok(())
    })
}

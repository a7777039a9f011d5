//! river.js, as JSON, as JSONP and as CSV. Consecutive items of one wiki form a group.

use std::{io, str::FromStr};

use serde::Serialize;

use super::{Entry, GENERATOR, newest};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct River<'a> {
    updated_feeds: Groups<'a>,
    metadata: Metadata<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Groups<'a> {
    updated_feed: Vec<Group<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Group<'a> {
    feed_title: &'a str,
    feed_url: String,
    website_url: String,
    feed_description: String,
    when_last_update: String,
    item: Vec<Item<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Item<'a> {
    title: &'a str,
    link: &'a str,
    body: &'a str,
    pub_date: String,
    perma_link: &'a str,
    id: &'a str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Metadata<'a> {
    name: &'a str,
    docs: &'a str,
    secs: u8,
    ct_builds: u8,
    ct_duplicates_skipped: u8,
    #[serde(rename = "whenGMT")]
    when_gmt: String,
    when_local: String,
    aggregator: &'a str,
}

impl<'a> River<'a> {
    pub fn new(name: &'a str, public_url: &str, entries: &'a [Entry]) -> Self {
        let item = |entry: &'a Entry| Item {
            title: &entry.title,
            link: &entry.link,
            body: entry.body.as_str(),
            pub_date: entry.at.rfc822(),
            perma_link: "",
            id: &entry.guid,
        };
        let groups = entries.chunk_by(|a, b| a.source.host == b.source.host).map(|run| {
            let source = &run[0].source;
            Group {
                feed_title: source.host.as_str(),
                feed_url: source.feed_url(public_url),
                website_url: source.front_page(),
                feed_description: source.description(),
                when_last_update: newest(run).rfc822(),
                item: run.iter().map(item).collect(),
            }
        });
        let updated = newest(entries);
        let metadata = Metadata {
            name,
            docs: "http://scripting.com/stories/2010/12/06/innovationRiverOfNewsInJso.html",
            secs: 0,
            ct_builds: 0,
            ct_duplicates_skipped: 0,
            when_gmt: updated.rfc822(),
            when_local: updated.format("%-m/%-d/%Y, %-I:%M:%S %p"),
            aggregator: GENERATOR,
        };
        Self { updated_feeds: Groups { updated_feed: groups.collect() }, metadata }
    }

    pub fn json(&self) -> io::Result<Vec<u8>> {
        Ok(serde_json::to_vec(self)?)
    }

    pub fn jsonp(&self, callback: &Callback) -> io::Result<Vec<u8>> {
        // Older JavaScript takes these two for line ends, even inside a string.
        let json = serde_json::to_string(self)?
            .replace('\u{2028}', "\\u2028")
            .replace('\u{2029}', "\\u2029");
        Ok(format!("{}({json});", callback.0).into_bytes())
    }

    /// Writes CSV with no header row. Each row has a group's five fields, then an item's six.
    pub fn csv(&self) -> io::Result<Vec<u8>> {
        super::csv(self.updated_feeds.updated_feed.iter().flat_map(|group| {
            group.item.iter().map(|item| {
                let source = [
                    group.feed_title,
                    &group.feed_url,
                    &group.website_url,
                    &group.feed_description,
                    &group.when_last_update,
                ];
                let entry =
                    [item.title, item.link, item.body, &item.pub_date, item.perma_link, item.id];
                source.into_iter().chain(entry).map(str::to_owned)
            })
        }))
    }
}

/// A JSONP callback, checked to be only the name of a JavaScript function.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Callback(String);

impl Default for Callback {
    fn default() -> Self {
        Self("onGetRiverStream".into())
    }
}

impl FromStr for Callback {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let is_identifier = |part: &str| {
            part.starts_with(|c: char| !c.is_ascii_digit())
                && part.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '$'))
        };
        if name.len() <= 128 && name.split('.').all(is_identifier) {
            Ok(Self(name.into()))
        } else {
            Err(
                "callback must be the name of a JavaScript function, such as onRiver or app.onRiver",
            )
        }
    }
}

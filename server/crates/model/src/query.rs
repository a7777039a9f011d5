//! A river's filters. Pages, feeds, the API and live streams all use the same query string.

use std::{fmt::Display, str::FromStr};

use crate::{
    Cadence, Edge, Host, ItemKind, Noise, RosterName, Slug, Span, Zone, feed_paths as paths,
    reading::ListId, text,
};

/// Why a query string cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadQuery(String);

type Result<T> = std::result::Result<T, BadQuery>;

/// The most wikis that one address can name.
pub const MOST_SITES: usize = 500;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct RiverQuery {
    pub sites: Vec<Host>,
    /// Keeps the wikis that a stored reader follows. `mutes` leaves out those that one has muted.
    pub follows: Option<ListId>,
    pub mutes: Option<ListId>,
    pub roster: Option<RosterName>,
    /// A category of the roster. It is ignored if there is no roster.
    pub category: Option<String>,
    pub peers: Option<Host>,
    pub kind: Option<ItemKind>,
    pub forked_from: Option<Host>,
    pub mentions: Option<Host>,
    pub concerning: Option<Host>,
    pub q: Option<String>,
    pub slug: Option<Slug>,
    pub span: Span,
    pub not_sites: Vec<Host>,
    pub hidden: Vec<Noise>,
    pub before: Option<i64>,
}

/// Parses all values of one parameter. Empty values, which forms send, are ignored.
pub fn parameters<T: FromStr<Err: Display>>(query: &str, name: &str) -> Result<Vec<T>> {
    let given = form_urlencoded::parse(query.as_bytes())
        .filter(|(key, value)| key == name && !value.trim().is_empty());
    given
        .map(|(_, value)| {
            value.trim().parse().map_err(|error| BadQuery(format!("{name}: {error}")))
        })
        .collect()
}

pub fn parameter<T: FromStr<Err: Display>>(query: &str, name: &str) -> Result<Option<T>> {
    Ok(parameters(query, name)?.pop())
}

/// Parses a parameter's values, sorted and without duplicates, so that a query has one spelling.
fn set<T: FromStr<Err: Display> + Ord>(query: &str, name: &str) -> Result<Vec<T>> {
    let mut values: Vec<T> = parameters(query, name)?;
    values.sort();
    values.dedup();
    let why = || format!("{name}: at most {MOST_SITES} can be named; a roster takes more");
    if values.len() > MOST_SITES { Err(BadQuery(why())) } else { Ok(values) }
}

fn texts(values: impl IntoIterator<Item: ToString>) -> Vec<String> {
    values.into_iter().map(|value| value.to_string()).collect()
}

fn edge<const IS_END: bool>(query: &str, name: &str, zone: Zone) -> Result<Option<Edge<IS_END>>> {
    let parse =
        |text: String| Edge::parse(&text, zone).map_err(|why| BadQuery(format!("{name}: {why}")));
    parameter(query, name)?.map(parse).transpose()
}

impl Span {
    pub fn parse(query: &str) -> Result<Self> {
        let zone = parameter(query, "tz")?.unwrap_or_default();
        let span = Self {
            since: edge(query, "since", zone)?,
            until: edge(query, "until", zone)?,
            arrived: edge(query, "arrived", zone)?,
            zone,
        };
        match span.since.zip(span.until).is_some_and(|(since, until)| since.0 > until.0) {
            true => Err(BadQuery(
                "the span ends before it begins: since must not be after until".into(),
            )),
            false => Ok(span),
        }
    }
}

impl RiverQuery {
    pub fn parse(query: &str) -> Result<Self> {
        let slug = |typed: String| {
            Slug::parse(&typed.to_ascii_lowercase())
                .or_else(|| Slug::from_title(&typed))
                .ok_or_else(|| {
                    BadQuery(format!("slug: {:?} names no page", text::shorten(&typed, 40)))
                })
        };
        Ok(Self {
            sites: set(query, "site")?,
            not_sites: set(query, "not_site")?,
            hidden: set(query, "hide")?,
            slug: parameter(query, "slug")?.map(slug).transpose()?,
            span: Span::parse(query)?,
            follows: parameter(query, "follows")?,
            mutes: parameter(query, "mutes")?,
            roster: parameter(query, "roster")?,
            category: parameter::<String>(query, "category")?
                .map(|name| text::printable(&name).chars().take(300).collect()),
            peers: parameter(query, "peers")?,
            kind: parameter(query, "kind")?,
            forked_from: parameter(query, "forked_from")?,
            mentions: parameter(query, "mentions")?,
            concerning: parameter(query, "concerning")?,
            q: parameter::<String>(query, "q")?
                .map(|typed| text::printable(&typed).chars().take(300).collect()),
            before: parameter(query, "before")?,
        })
    }

    /// Writes the query string, without `before` and without the question mark.
    pub fn query_string(&self) -> String {
        let Self {
            sites,
            follows,
            mutes,
            roster,
            category,
            peers,
            kind,
            forked_from,
            mentions,
            concerning,
            q,
            slug,
            span,
            not_sites,
            hidden,
            before: _,
        } = self;
        let mut query = form_urlencoded::Serializer::new(String::new());
        let mut write = |name: &str, values: Vec<String>| {
            query.extend_pairs(values.iter().map(|value| (name, value)));
        };
        write("site", texts(sites));
        write("follows", texts(follows));
        write("roster", texts(roster));
        write("category", texts(category.as_ref().filter(|_| roster.is_some())));
        write("peers", texts(peers));
        write("kind", texts(kind));
        write("forked_from", texts(forked_from));
        write("mentions", texts(mentions));
        write("concerning", texts(concerning));
        write("q", texts(q));
        write("slug", texts(slug));
        write("since", texts(span.since.map(|edge| edge.written(span.zone))));
        write("until", texts(span.until.map(|edge| edge.written(span.zone))));
        write("arrived", texts(span.arrived.map(|edge| edge.written(span.zone))));
        // A feed without dates keeps its plain address, which is the one that the hub serves.
        write("tz", texts(span.zone.name().filter(|_| !span.is_all_time())));
        write("not_site", texts(not_sites));
        write("mutes", texts(mutes));
        write("hide", texts(hidden));
        query.finish()
    }

    /// Whether this river looks for something specific, so that a reader's `hide=` choices must not
    /// be applied to it.
    pub fn is_specific(&self) -> bool {
        let hosts = [&self.concerning, &self.mentions, &self.forked_from];
        self.q.is_some()
            || self.kind.is_some()
            || self.slug.is_some()
            || hosts.iter().any(|host| host.is_some())
    }

    /// Returns this query with only the filters that a ranked search accepts.
    pub fn for_search(&self) -> Self {
        let Self { sites, follows, roster, category, peers, q, before, .. } = self.clone();
        Self { sites, follows, roster, category, peers, q, before, ..Self::default() }
    }

    /// Returns this query without its span, and without what the reader has muted or hidden.
    pub fn bare(&self) -> Self {
        Self {
            span: Span::default(),
            not_sites: Vec::new(),
            mutes: None,
            hidden: Vec::new(),
            ..self.clone()
        }
    }

    /// Returns the wiki, if the query's only filter is a single wiki.
    pub fn only_site(&self) -> Option<&Host> {
        self.sites.first().filter(|_| !self.query_string().contains('&'))
    }

    pub fn feed_path(&self) -> String {
        self.only_site().map_or_else(|| self.river_feed_path(), paths::site)
    }

    pub fn digest_path(&self, cadence: Cadence) -> String {
        let path = self.river_feed_path();
        let zone = self.span.zone.name().filter(|_| self.span.is_all_time());
        let mut more = form_urlencoded::Serializer::new(String::new());
        more.append_pair("digest", cadence.as_str()).extend_pairs(zone.map(|name| ("tz", name)));
        format!("{path}{}{}", if path.contains('?') { '&' } else { '?' }, more.finish())
    }

    /// Returns the one spelling of this river's RSS path, which is how the hub knows the feed.
    pub fn river_feed_path(&self) -> String {
        let query = self.query_string();
        match (&self.roster, &self.peers) {
            _ if query.is_empty() => paths::RIVER.into(),
            _ if query.contains('&') => format!("/river.xml?{query}"),
            (Some(RosterName::Local(slug)), _) => paths::local_roster(slug),
            (Some(RosterName::Wiki(page)), _) => paths::wiki_roster(page),
            (_, Some(host)) => paths::peers(host),
            _ => format!("/river.xml?{query}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_filter_is_read_as_it_is_written_and_the_manual_has_it() {
        let host = || Host::parse("ann.example").ok();
        let zone = "Asia/Tokyo".parse().unwrap();
        let query = RiverQuery {
            sites: Vec::from_iter(host()),
            follows: "0123456789abcdef01234567".parse().ok(),
            mutes: "0123456789abcdef01234567.2f".parse().ok(),
            roster: "bees".parse().ok(),
            category: Some("Hives".into()),
            peers: host(),
            kind: Some(ItemKind::Forked),
            forked_from: host(),
            mentions: host(),
            concerning: host(),
            q: Some("wax & honey".into()),
            slug: Slug::parse("wax"),
            span: Span {
                since: Edge::parse("2026-01-02", zone).ok(),
                until: Edge::parse("2026-01-03", zone).ok(),
                arrived: Edge::parse("2026-01-01", zone).ok(),
                zone,
            },
            not_sites: Vec::from_iter(host()),
            hidden: vec![Noise::Small],
            before: None,
        };
        let written = query.query_string();
        assert_eq!(RiverQuery::parse(&written).unwrap(), query);
        let manual = include_str!("../../../../docs/api.md");
        for (name, _) in form_urlencoded::parse(written.as_bytes()) {
            assert!(manual.contains(&format!("`{name}")), "docs/api.md lacks `{name}`");
        }
    }
}

//! A river's filters. Pages, feeds, the API and live streams all use the same query string.

use std::{fmt::Display, str::FromStr};

use protocol::{Cadence, Host, ItemKind, Noise, Slug, Span, feeds::paths, text};

use crate::{
    base::{Error, Result},
    rosters::RosterName,
};

pub const MOST_SITES: usize = 500;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct RiverQuery {
    pub sites: Vec<Host>,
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
            value.trim().parse().map_err(|error| Error::invalid(format!("{name}: {error}")))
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
    if values.len() > MOST_SITES { Err(Error::invalid(why())) } else { Ok(values) }
}

impl RiverQuery {
    pub fn parse(query: &str) -> Result<Self> {
        let slug = |typed: String| {
            Slug::parse(&typed.to_ascii_lowercase())
                .or_else(|| Slug::from_title(&typed))
                .ok_or_else(|| {
                    Error::invalid(format!("slug: {:?} names no page", text::shorten(&typed, 40)))
                })
        };
        let span = Span {
            since: parameter(query, "since")?,
            until: parameter(query, "until")?,
            arrived: parameter(query, "arrived")?,
        };
        if span.since.zip(span.until).is_some_and(|(since, until)| since.0 > until.0) {
            return Err(Error::invalid(
                "the span ends before it begins: since must not be after until",
            ));
        }
        Ok(Self {
            sites: set(query, "site")?,
            not_sites: set(query, "not_site")?,
            hidden: set(query, "hide")?,
            slug: parameter(query, "slug")?.map(slug).transpose()?,
            span,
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
        let mut query = form_urlencoded::Serializer::new(String::new());
        query.extend_pairs(self.sites.iter().map(|site| ("site", site.as_str())));
        let others = [
            ("roster", self.roster.as_ref().map(ToString::to_string)),
            ("category", self.category.clone().filter(|_| self.roster.is_some())),
            ("peers", self.peers.as_ref().map(ToString::to_string)),
            ("kind", self.kind.map(|kind| kind.to_string())),
            ("forked_from", self.forked_from.as_ref().map(ToString::to_string)),
            ("mentions", self.mentions.as_ref().map(ToString::to_string)),
            ("concerning", self.concerning.as_ref().map(ToString::to_string)),
            ("q", self.q.clone()),
            ("slug", self.slug.as_ref().map(ToString::to_string)),
            ("since", self.span.since.map(|edge| edge.to_string())),
            ("until", self.span.until.map(|edge| edge.to_string())),
            ("arrived", self.span.arrived.map(|edge| edge.to_string())),
        ];
        query
            .extend_pairs(others.into_iter().filter_map(|(name, value)| Some((name, value?))))
            .extend_pairs(self.not_sites.iter().map(|site| ("not_site", site.as_str())))
            .extend_pairs(self.hidden.iter().map(|noise| ("hide", noise.as_str())))
            .finish()
    }

    /// Returns this query with only the filters that a ranked search accepts.
    pub fn for_search(&self) -> Self {
        let Self { sites, roster, category, peers, q, before, .. } = self.clone();
        Self { sites, roster, category, peers, q, before, ..Self::default() }
    }

    /// Returns this query without its span, and without what the reader has muted or hidden.
    pub fn bare(&self) -> Self {
        Self { span: Span::default(), not_sites: Vec::new(), hidden: Vec::new(), ..self.clone() }
    }

    /// Returns the wiki, if the query's only filter is a single wiki.
    pub fn only_site(&self) -> Option<&Host> {
        self.sites.first().filter(|_| !self.query_string().contains('&'))
    }

    pub(super) fn feed_path(&self) -> String {
        self.only_site().map_or_else(|| self.river_feed_path(), paths::site)
    }

    pub fn digest_path(&self, cadence: Cadence) -> String {
        let path = self.river_feed_path();
        format!("{path}{}digest={cadence}", if path.contains('?') { '&' } else { '?' })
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

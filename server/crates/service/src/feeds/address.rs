//! Parses a feed's path into what it asks for.

use percent_encoding::percent_decode_str;
use protocol::{Cadence, Host, KEPT_COPY, Slug, Span, feeds::river::Callback};

use crate::{
    base::{Error, Result},
    live::Depends,
    river::{RiverQuery, parameter},
    rosters::RosterName,
};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Rss,
    Json,
    Jsonp(Callback),
    Csv,
    /// The list of sites rather than their items.
    Opml,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Address {
    /// One wiki's RSS feed.
    Site(Host),
    AllWikis {
        active_only: bool,
    },
    River {
        query: Box<RiverQuery>,
        format: Format,
        /// Whether each entry holds its whole page.
        is_full: bool,
    },
    /// A river's days or weeks, each summed up as one entry.
    Digest {
        query: Box<RiverQuery>,
        cadence: Cadence,
    },
    /// A roster's members by category, as CSV or as OPML with folders.
    Members {
        roster: RosterName,
        is_csv: bool,
    },
    /// One of the pages that we serve as a wiki site. `Sitemap` lists them.
    WikiPage(Slug),
    Sitemap,
    /// A page of our wiki site that offers this item's page for forking.
    KeptCopy(i64),
}

impl Address {
    /// Parses a path with its query. Returns `None` if it is not the path of a feed.
    pub fn parse(path_and_query: &str) -> Result<Option<Self>> {
        let (path, raw_query) = path_and_query.split_once('?').unwrap_or((path_and_query, ""));
        let Some((path, extension)) = path.rsplit_once('.') else { return Ok(None) };
        let format = match extension {
            "xml" | "rss" => Format::Rss,
            "json" => Format::Json,
            "js" => Format::Jsonp(parameter(raw_query, "callback")?.unwrap_or_default()),
            "csv" => Format::Csv,
            "opml" => Format::Opml,
            _ => return Ok(None),
        };
        let host = |step: &str| {
            Host::parse(&percent_decode_str(step).decode_utf8_lossy()).map_err(Error::invalid)
        };
        let slug = |step: &str| {
            Slug::parse(&step.to_ascii_lowercase())
                .ok_or_else(|| Error::invalid(format!("{step:?} is not a page's slug")))
        };
        let roster = |folder: &str, name: &str| match folder {
            "rosters" => slug(name).map(RosterName::Local),
            site => {
                Ok(RosterName::Wiki(protocol::PageName { host: host(site)?, slug: slug(name)? }))
            }
        };
        let filters = || RiverQuery::parse(raw_query);
        let digest = if format == Format::Rss { parameter(raw_query, "digest")? } else { None };
        let is_full = match parameter::<String>(raw_query, "full")?.as_deref() {
            None | Some("0") => false,
            Some("1") => true,
            Some(_) => return Err(Error::invalid("full: it must be 1 or 0")),
        };
        let span =
            Span { zone: parameter(raw_query, "tz")?.unwrap_or_default(), ..Span::default() };
        let query = match (path.split('/').skip(1).collect::<Vec<_>>().as_slice(), &format) {
            ([site, "rss"], Format::Rss) if digest.is_some() || is_full => {
                RiverQuery { sites: vec![host(site)?], span, ..RiverQuery::default() }
            }
            ([site, "rss"], Format::Rss) => return Ok(Some(Self::Site(host(site)?))),
            (["activefeeds"], Format::Opml) => {
                return Ok(Some(Self::AllWikis { active_only: true }));
            }
            (["river"], _) => filters()?,
            ([site, "peers"], _) => RiverQuery { peers: Some(host(site)?), ..filters()? },
            ([folder, name, "roster"], _) => {
                RiverQuery { roster: Some(roster(folder, name)?), ..filters()? }
            }
            ([folder, name, "members"], Format::Csv | Format::Opml) => {
                return Ok(Some(Self::Members {
                    roster: roster(folder, name)?,
                    is_csv: format == Format::Csv,
                }));
            }
            (["system", "sitemap"], Format::Json) => return Ok(Some(Self::Sitemap)),
            ([name], Format::Json)
                if let Some(Ok(item_id)) = name.strip_prefix(KEPT_COPY).map(str::parse) =>
            {
                return Ok(Some(Self::KeptCopy(item_id)));
            }
            ([name], Format::Json) => return Ok(Slug::parse(name).map(Self::WikiPage)),
            _ => return Ok(None),
        };
        let names_sites = query.roster.is_some()
            || query.peers.is_some()
            || query.follows.is_some()
            || !query.sites.is_empty();
        let query = Box::new(RiverQuery { before: None, ..query });
        Ok(Some(match (format, digest) {
            (_, Some(cadence)) => Self::Digest { query, cadence },
            (Format::Opml, _) if !names_sites => Self::AllWikis { active_only: false },
            (format, _) => Self::River { query, format, is_full },
        }))
    }

    pub fn depends(&self) -> Depends {
        match self {
            Self::Site(host) => Depends::Site(host.clone()),
            Self::AllWikis { .. }
            | Self::Members { .. }
            | Self::River { format: Format::Opml, .. } => Depends::Lists,
            Self::River { .. }
            | Self::Digest { .. }
            | Self::WikiPage(_)
            | Self::KeptCopy(_)
            | Self::Sitemap => Depends::River,
        }
    }

    pub fn content_type(&self) -> &'static str {
        let format = match self {
            Self::Site(_) | Self::Digest { .. } => &Format::Rss,
            Self::AllWikis { .. } | Self::Members { is_csv: false, .. } => &Format::Opml,
            Self::Members { is_csv: true, .. } => &Format::Csv,
            Self::WikiPage(_) | Self::KeptCopy(_) | Self::Sitemap => &Format::Json,
            Self::River { format, .. } => format,
        };
        match format {
            Format::Rss => "application/rss+xml; charset=utf-8",
            Format::Json => "application/json; charset=utf-8",
            Format::Jsonp(_) => "application/javascript; charset=utf-8",
            Format::Csv => "text/csv; charset=utf-8",
            Format::Opml => "text/xml; charset=utf-8",
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

    use super::*;

    fn query() -> impl Strategy<Value = String> {
        let host = || {
            select(
                &[
                    "ann.example",
                    "Bo.Example:3000",
                    "http://cy.example/view/a",
                    "[::1]:8080",
                    "é.example",
                ][..],
            )
        };
        let pair = prop_oneof![
            (
                select(&["site", "peers", "forked_from", "mentions"][..]),
                host().prop_map(String::from)
            ),
            (Just("roster"), "bees|ann\\.example/friends"),
            (Just("kind"), "created|edited|forked|"),
            (
                select(&["since", "arrived"][..]),
                "2026-0[1-9]-1[0-9](T10:00:00(\\.5)?(Z|\\+02:00))?"
            ),
            (Just("not_site"), host().prop_map(String::from)),
            (Just("hide"), "small|untouched|default"),
            (Just("slug"), "tides|Cold Frame"),
            (Just("q"), "[a-c &=?#%+./é\"]{0,12}"),
        ];
        vec(pair, 0..4).prop_map(|pairs| {
            form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish()
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_rivers_own_address_and_its_feeds_name_the_same_river(typed in query()) {
            let query = RiverQuery::parse(&typed)?;
            prop_assert_eq!(&RiverQuery::parse(&query.query_string())?, &query);
            let feed = Address::parse(&query.river_feed_path())?;
            prop_assert_eq!(feed, Some(Address::River { query: query.into(), format: Format::Rss, is_full: false }));
        }

        #[test]
        fn any_path_is_a_feed_or_none_or_the_clients_mistake(
            path in "(/(river|rosters|roster|rss|peers|ann\\.example|%3A|%ff|\\.\\.|.{0,3})){0,4}\\.(xml|js|json|opml|x)(\\?.{0,9})?",
        ) {
            prop_assert!(Address::parse(&path).err().is_none_or(|error| error.kind == crate::ErrorKind::Invalid));
        }
    }
}

//! What a feed's path asks for.

use percent_encoding::percent_decode_str;
use protocol::{Host, Slug, feeds::river::Callback};

use crate::{
    failure::Failure,
    rosters::RosterName,
    scope::{RiverQuery, parameter},
};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Format {
    Rss,
    Json,
    Jsonp(Callback),
    Csv,
    /// The list of sites rather than their items.
    Opml,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Address {
    /// One wiki's RSS.
    Site(Host),
    AllWikis {
        active_only: bool,
    },
    River {
        query: Box<RiverQuery>,
        format: Format,
    },
    /// A local roster as a wiki page's JSON.
    RosterPage(Slug),
}

impl Address {
    /// `None` if the path is no feed's.
    pub fn parse(path_and_query: &str) -> Result<Option<Self>, Failure> {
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
            Host::parse(&percent_decode_str(step).decode_utf8_lossy()).map_err(Failure::bad_request)
        };
        let slug = |step: &str| {
            Slug::parse(&step.to_ascii_lowercase())
                .ok_or_else(|| Failure::bad_request(format!("{step:?} is not a page's slug")))
        };
        let filters = || RiverQuery::parse(raw_query);
        let query = match (path.split('/').skip(1).collect::<Vec<_>>().as_slice(), &format) {
            ([site, "rss"], Format::Rss) => return Ok(Some(Self::Site(host(site)?))),
            (["activefeeds"], Format::Opml) => {
                return Ok(Some(Self::AllWikis { active_only: true }));
            }
            (["river"], _) => filters()?,
            ([site, "peers"], _) => RiverQuery { peers: Some(host(site)?), ..filters()? },
            (["rosters", name, "roster"], _) => {
                RiverQuery { roster: Some(RosterName::Local(slug(name)?)), ..filters()? }
            }
            ([site, page, "roster"], _) => {
                let page = protocol::PageName { host: host(site)?, slug: slug(page)? };
                RiverQuery { roster: Some(RosterName::Wiki(page)), ..filters()? }
            }
            ([name], Format::Json) => return Ok(Slug::parse(name).map(Self::RosterPage)),
            _ => return Ok(None),
        };
        let names_sites =
            query.roster.is_some() || query.peers.is_some() || !query.sites.is_empty();
        Ok(Some(match format {
            Format::Opml if !names_sites => Self::AllWikis { active_only: false },
            format => Self::River { query: Box::new(RiverQuery { before: None, ..query }), format },
        }))
    }

    pub fn content_type(&self) -> &'static str {
        let format = match self {
            Self::Site(_) => &Format::Rss,
            Self::AllWikis { .. } => &Format::Opml,
            Self::RosterPage(_) => &Format::Json,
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

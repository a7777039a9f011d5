//! The ways to take a river elsewhere: its feeds, and what to paste into a wiki.

use app::{
    data::preferences::address,
    pages::export_links::{ExportLinks, InWiki},
};
use protocol::{Cadence, Host, OwnPage, published::river_slug};
use service::{
    Services,
    river::{RiverQuery, Scope},
    rosters::RosterName,
    wiki_site::summary_slug,
};

pub fn export_links(services: &Services, query: &RiverQuery, scope: &Scope) -> ExportLinks {
    ExportLinks { feeds: feed_links(query, scope), in_wiki: in_wiki(services, query) }
}

pub fn in_wiki(services: &Services, query: &RiverQuery) -> InWiki {
    let settings = &services.base.settings;
    let filters = query.query_string();
    let is_whole = *query
        == RiverQuery {
            roster: query.roster.clone(),
            before: query.before,
            ..RiverQuery::default()
        };
    let is_unfiltered = query.bare()
        == RiverQuery {
            roster: query.roster.clone(),
            before: query.before,
            ..RiverQuery::default()
        };
    let (roster, page) = match &query.roster {
        Some(name) if is_unfiltered && !query.span.is_all_time() => {
            let summary = summary_slug(name, query.span, services.base.now());
            (include_line(services, name), summary.map(|slug| slug.to_string()))
        }
        _ if !is_whole => (None, None),
        Some(name @ RosterName::Local(slug)) => {
            (include_line(services, name), river_slug(slug.as_str()).map(|slug| slug.to_string()))
        }
        Some(name) => (include_line(services, name), None),
        None => {
            (own_line(services, OwnPage::RecentActivity.as_str()), Some(OwnPage::River.to_string()))
        }
    };
    InWiki {
        frame: format!("{}{}", settings.public_url, address("/embed", &filters)),
        is_nameless: Host::parse(settings.origin()).is_ok_and(|host| host.ip().is_some()),
        is_a_site: settings.own_host.is_some(),
        roster,
        page: page.map(|slug| format!("/view/{slug}")),
    }
}

/// Returns the line with which a wiki's roster item can include this roster, if there is one.
pub fn include_line(services: &Services, name: &RosterName) -> Option<String> {
    match name {
        RosterName::Local(slug) => own_line(services, slug.as_str()),
        RosterName::Wiki(page) => Some(format!("ROSTER {page}")),
    }
}

/// Returns the `ROSTER` line for one of our own pages. There is none unless we have a host to
/// ourselves, as a wiki site must.
fn own_line(services: &Services, slug: &str) -> Option<String> {
    services.base.settings.own_host.as_ref()?;
    Some(format!("ROSTER {}/{slug}", services.rosters.own_address()))
}

fn feed_links(query: &RiverQuery, scope: &Scope) -> Vec<(String, String)> {
    let filters = query.query_string();
    let opml = match &query.peers {
        Some(host) if !filters.contains('&') => format!("/{host}/peers.opml"),
        _ => address("/river.opml", &filters),
    };
    let has_wikis = filters.is_empty()
        || !query.sites.is_empty()
        || query.follows.is_some()
        || query.roster.is_some()
        || query.peers.is_some();
    let mut links = vec![
        ("RSS".into(), scope.feed_path.clone()),
        ("Daily digest".into(), query.digest_path(Cadence::Daily)),
        ("Weekly digest".into(), query.digest_path(Cadence::Weekly)),
        ("river.js".into(), address("/river.js", &filters)),
        ("CSV".into(), address("/river.csv", &filters)),
    ];
    links.extend(has_wikis.then(|| ("OPML".into(), opml)));
    links
}

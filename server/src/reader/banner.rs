//! What stands above a river: its name, its feeds, and for one wiki its portrait.

use app::pages::river::{Banner, Wiki};
use protocol::{Host, Timestamp};

use crate::{
    context::Context,
    failure::Failure,
    operator::{self, Viewer},
    scope::{RiverQuery, Scope},
    visitor::Visitor,
};

pub async fn banner(
    context: &Context,
    viewer: &Viewer,
    visitor: Visitor,
    query: &RiverQuery,
    scope: &Scope,
) -> Result<Banner, Failure> {
    let filters = query.query_string();
    if filters.is_empty() {
        return Ok(Banner::Everything);
    }
    let mut links = feed_links(query, scope);
    let alone = RiverQuery { sites: query.sites.clone(), ..RiverQuery::default() };
    if let ([host], true) = (query.sites.as_slice(), alone.query_string() == filters) {
        links.push(("Who forked or referenced it".into(), format!("/?mentions={host}")));
        if viewer.is_operator || operator::dashboard_is_public(context).await {
            links.push(("Health".into(), format!("/sites/{host}")));
        }
        return Ok(Banner::Wiki(wiki(context, visitor, host, links).await?));
    }
    let mut problems = Vec::new();
    if let Some(name) = &query.roster {
        let roster = context.roster(name, visitor).await?;
        let heading = crate::curator::heading(context, viewer, name, &roster).await?;
        problems = roster.problems;
        let alone = RiverQuery { roster: Some(name.clone()), ..RiverQuery::default() };
        if alone.query_string() == filters {
            return Ok(Banner::Roster(heading, problems));
        }
        links.push(("Members".into(), heading.members));
    } else if let Some(host) = &query.peers {
        links.push(("OPML".into(), format!("/{host}/peers.opml")));
    }
    Ok(Banner::Titled { title: scope.title.clone(), links, problems })
}

pub fn feed_links(query: &RiverQuery, scope: &Scope) -> Vec<(String, String)> {
    let filters = query.query_string();
    vec![
        ("RSS".into(), scope.feed_path.clone()),
        ("river.js".into(), format!("/river.js?{filters}")),
        ("CSV".into(), format!("/river.csv?{filters}")),
    ]
}

async fn wiki(
    context: &Context,
    visitor: Visitor,
    host: &Host,
    links: Vec<(String, String)>,
) -> Result<Wiki, Failure> {
    let site = context.admit(host, visitor).await?;
    let host = &site.host;
    let times = context.store.item_times(site.id, Timestamp::UNDATED).await?;
    let peers = context.peers(host, visitor).await?;
    let trouble = site.health.state.is_unreachable().then(|| {
        let why = site.health.last_error().unwrap_or("no reason is known");
        format!("This wiki is not answering ({why}). What was read of it earlier is below.")
    });
    Ok(Wiki {
        host: host.to_string(),
        origin: host.origin(site.scheme),
        pages: site.facts.wiki.pages.try_into().unwrap_or_default(),
        changed_ms: site.facts.changed_at.map(|time| time.0),
        trouble,
        item_times: times.into_iter().map(|time| time.0).collect(),
        peers: peers.iter().filter(|peer| *peer != host).map(Host::to_string).collect(),
        links,
    })
}

//! What stands above a river: its name, its feeds, and for one wiki its portrait.

use app::pages::river::{Banner, Wiki};
use policy::rules::visibility::Place;
use protocol::Host;
use service::{
    Services, Viewer,
    river::{Portrait, RiverQuery, Scope},
};

use crate::views::{river::feed_links, roster::heading};

pub async fn banner(
    services: &Services,
    viewer: Viewer,
    query: &RiverQuery,
    scope: &Scope,
) -> service::Result<Banner> {
    let filters = query.query_string();
    if filters.is_empty() {
        return Ok(Banner::Everything);
    }
    let mut links = feed_links(query, scope);
    if let Some(host) = query.only_site() {
        links.push(("Who forked or referenced it".into(), format!("/?mentions={host}")));
        if viewer.may_enter(Place::Dashboard) {
            links.push(("Health".into(), format!("/sites/{host}")));
        }
        return Ok(Banner::Wiki(wiki(services.rivers.portrait(viewer, host).await?, links)));
    }
    let mut problems = Vec::new();
    if let Some(name) = &query.roster {
        let roster = services.rosters.stored(viewer, name).await?;
        let heading = heading(services, viewer, name, &roster).await?;
        problems = roster.problems;
        let alone = RiverQuery { roster: Some(name.clone()), ..RiverQuery::default() };
        if alone.query_string() == filters {
            return Ok(Banner::Roster(heading, problems));
        }
        links.push(("Members".into(), heading.members));
    } else if let Some(host) = &query.peers {
        links.push(("OPML".into(), format!("/{host}/peers.opml")));
    }
    if query.q.is_some() {
        links.push((
            "Best matches first".into(),
            format!("/search?{}", query.for_search().query_string()),
        ));
    }
    Ok(Banner::Titled { title: scope.title.clone(), links, problems })
}

fn wiki(
    Portrait { site, item_times: times, peers }: Portrait,
    links: Vec<(String, String)>,
) -> Wiki {
    let host = &site.host;
    let trouble = site.health.state.is_unreachable().then(|| {
        let why = site.health.last_error().unwrap_or("no reason is known");
        format!("This wiki is not answering ({why}). What was read of it earlier is below.")
    });
    Wiki {
        host: host.to_string(),
        origin: host.origin(site.scheme),
        pages: site.facts.wiki.pages.try_into().unwrap_or_default(),
        changed_ms: site.facts.changed_at.map(|time| time.0),
        trouble,
        item_times: times.into_iter().map(|time| time.0).collect(),
        peers: peers.iter().map(Host::to_string).collect(),
        links,
    }
}

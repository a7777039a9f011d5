//! The banner above a river: its title, or for a single wiki a summary of that wiki.

use app::{
    pages::river::{Banner, Listed, Wiki},
    ui::flag::site_river,
};
use policy::rules::visibility::Area;
use protocol::{Host, PageName, text::counted};
use service::{
    Services,
    river::{RiverQuery, Scope, WikiSummary},
    rosters::Curator,
};
use store::{Counted, Standing};

use crate::views::roster::heading;

const PEERS_NAMED: usize = 6;

pub async fn banner(
    services: &Services,
    curator: &Curator,
    query: &RiverQuery,
    scope: &Scope,
) -> service::Result<Banner> {
    let viewer = curator.viewer;
    let filters = query.query_string();
    if filters.is_empty() {
        return Ok(Banner::Everything(
            Box::pin(super::welcome::welcome(services, viewer)).await?.into(),
        ));
    }
    let mut links = Vec::new();
    if let Some(host) = query.only_site() {
        links.push(("Who forked or referenced it".into(), format!("/?mentions={host}")));
        if viewer.may_enter(Area::Dashboard) {
            links.push(("Health".into(), format!("/sites/{host}")));
        }
        return Ok(Banner::Wiki(wiki(services.rivers.summary(host).await?, links).into()));
    }
    let mut problems = Vec::new();
    if let Some(name) = &query.roster {
        let roster = services.rosters.stored(name).await?;
        let category = query.category.as_deref().map(|asked| roster.category(asked)).transpose()?;
        let heading = heading(services, curator, name, &roster, category.as_deref()).await?;
        problems = roster.problems;
        let alone = RiverQuery {
            roster: Some(name.clone()),
            category: query.category.clone(),
            ..RiverQuery::default()
        };
        if alone.query_string() == filters {
            return Ok(Banner::Roster(Box::new(heading), problems));
        }
        links.push(("Members".into(), heading.members));
    }
    if let Some(host) = query.peers.as_ref().filter(|_| services.rosters.may_create_rosters(viewer))
    {
        links.push(("Save as a roster".into(), format!("/rosters/new?peers={host}")));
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
    WikiSummary { site, item_times: times, peers, standing, rosters }: WikiSummary,
    mut links: Vec<(String, String)>,
) -> Wiki {
    let host = &site.host;
    if !peers.is_empty() {
        links.insert(
            0,
            (
                format!("River of all {} on its farm", peers.len() + 1),
                format!("/{host}/peers.html"),
            ),
        );
    }
    Wiki {
        host: host.to_string(),
        origin: host.origin(site.scheme),
        pages: site.facts.wiki.pages.try_into().unwrap_or_default(),
        changed_ms: site.facts.changed_at.map(|time| time.0),
        is_down: site.health.state.is_unreachable(),
        answered_ms: site.health.answered_at.map(|time| time.0),
        item_times: times.into_iter().map(|time| time.0).collect(),
        lists: lists(host, standing, peers, rosters),
        links,
    }
}

fn lists(
    host: &Host,
    standing: Standing,
    peers: Vec<Host>,
    local: Vec<store::Roster>,
) -> Vec<(&'static str, Vec<Listed>)> {
    let pages = |pages: Vec<Counted>, noun| {
        let page = |Counted { slug, title, count }| Listed {
            flag: None,
            name: title,
            href: PageName { host: host.clone(), slug }.path(),
            note: counted(count as usize, noun),
        };
        pages.into_iter().map(page).collect()
    };
    let wiki = |host: Host, note| Listed {
        flag: Some(host.to_string()),
        name: host.to_string(),
        href: site_river(host.as_str()),
        note,
    };
    let local = local.into_iter().map(|roster| Listed {
        flag: None,
        name: roster.title,
        href: format!("/rosters/{}", roster.name),
        note: "kept here".into(),
    });
    let on_wikis = standing.rosters.into_iter().map(|(page, name)| Listed {
        flag: Some(page.host.to_string()),
        name,
        href: format!("/{page}/roster.html"),
        note: page.host.to_string(),
    });
    vec![
        ("Most forked", pages(standing.most_forked, "fork")),
        ("Most linked", pages(standing.most_linked, "link")),
        (
            "Neighbours",
            standing
                .neighbours
                .into_iter()
                .map(|(host, count)| wiki(host, counted(count as usize, "fork")))
                .collect(),
        ),
        ("In rosters", local.chain(on_wikis).collect()),
        (
            "Peers",
            peers.into_iter().take(PEERS_NAMED).map(|host| wiki(host, String::new())).collect(),
        ),
    ]
}

//! The members page of a local roster or a wiki's.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use app::pages::{
    document::{Head, Section},
    rosters::members::{Member, Members},
};
use axum::{
    extract::{Path, State},
    response::Response,
};
use policy::rules::visibility::{Place, shows_content};
use protocol::{Host, roster::Include};
use service::{
    Services, Viewer,
    rosters::{RosterName, local_slug},
};

use crate::{
    http::{
        failure::{Failure, PageError},
        page::Page,
    },
    views::roster::{format_path, heading, health, members_path, page_link},
};

pub(super) async fn local(
    State(services): State<Arc<Services>>,
    Path(slug): Path<String>,
    page: Page,
) -> Result<Response, PageError> {
    show(&services, RosterName::Local(local_slug(&slug)?), &page).await
}

pub(super) async fn wiki(
    State(services): State<Arc<Services>>,
    Path((host, slug)): Path<(String, String)>,
    page: Page,
) -> Result<Response, PageError> {
    let name = format!("{host}/{slug}").parse().map_err(Failure::not_found)?;
    services.rosters.ask_for(page.viewer, &name).await?;
    services.base.cost.run(page.viewer, show(&services, RosterName::Wiki(name), &page)).await?
}

async fn show(services: &Services, name: RosterName, page: &Page) -> Result<Response, PageError> {
    let roster = services.rosters.stored(page.viewer, &name).await?;
    let heading = heading(services, page.viewer, &name, &roster).await?;
    let hosts: Vec<Host> = roster.members.iter().map(|member| member.host.clone()).collect();
    let wikis = services.sites.wikis(page.viewer, &hosts).await?;
    let links = include_links(services, page.viewer, &roster.members).await?;
    let sees_sites = page.viewer.may_enter(Place::Dashboard);
    let member = |member: protocol::roster::Member| {
        let wiki = wikis.get(&member.host);
        let public = wiki.filter(|wiki| shows_content(wiki.state));
        Member {
            host: member.host.to_string(),
            category: member.category,
            health: health(wiki),
            has_details: sees_sites && public.is_some(),
            changed_at: wiki.and_then(|wiki| wiki.changed_at).map(|at| at.0),
            via: member.via.map(|via| (via.clone(), links.get(&via).cloned())),
        }
    };
    let own_host = services.rosters.own_address();
    let members = Members {
        include_line: match &name {
            RosterName::Local(slug) => format!("ROSTER {own_host}/{slug}"),
            RosterName::Wiki(page) => format!("ROSTER {page}"),
        },
        members: roster.members.into_iter().map(member).collect(),
        problems: roster.problems,
        markup: roster.row.text,
        now: heading.now,
        heading,
    };
    let mut head = Head::new(format!("Members of {}", roster.row.title), Section::Rosters);
    head.feeds.push((roster.row.title, format_path(&name, "xml")));
    Ok(page.respond(head, || members.view()))
}

/// Where to see each included roster: its members page if it is followed, or else its wiki page,
/// which may hold references and no roster.
async fn include_links(
    services: &Services,
    viewer: Viewer,
    members: &[protocol::roster::Member],
) -> Result<HashMap<String, String>, Failure> {
    let names: HashSet<&String> = members.iter().filter_map(|member| member.via.as_ref()).collect();
    let mut links = HashMap::new();
    for via in names {
        let Ok(name) = via.parse() else { continue };
        let mut link = members_path(&name);
        if let RosterName::Wiki(page) = name
            && services.rosters.followed(viewer, &Include::Roster(page.clone())).await?.is_none()
        {
            link = page_link(&services.sites, viewer, &page).await?;
        }
        links.insert(via.clone(), link);
    }
    Ok(links)
}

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
    http::HeaderMap,
    response::Response,
};
use policy::rules::visibility::{Area, shows_content};
use protocol::{Host, roster::Include};
use service::{
    Services,
    rosters::{Curator, RosterName, local_slug},
    sites::MemberStatus,
};

use super::sharing;
use crate::{
    http::{
        curator::{curator, remember},
        failure::{Failure, PageError},
        page::Page,
    },
    views::export_links::include_line,
    views::{
        roster::{category_path, format_path, heading, health, members_path, page_link},
        roster_deletion::explain_if_deleted,
    },
};

pub(super) async fn local(
    State(services): State<Arc<Services>>,
    Path(slug): Path<String>,
    page: Page,
    headers: HeaderMap,
) -> Result<Response, PageError> {
    let slug = local_slug(&slug)?;
    let curator = curator(page.viewer, &headers);
    let answer = answer(&services, RosterName::Local(slug.clone()), &page, &curator).await;
    explain_if_deleted(&services.rosters, &curator, &page, &slug, answer).await
}

pub(super) async fn wiki(
    State(services): State<Arc<Services>>,
    Path((host, slug)): Path<(String, String)>,
    page: Page,
) -> Result<Response, PageError> {
    let name = format!("{host}/{slug}").parse().map_err(Failure::not_found)?;
    answer(&services, RosterName::Wiki(name), &page, &Curator::new(page.viewer, [])).await
}

async fn answer(
    services: &Services,
    name: RosterName,
    page: &Page,
    curator: &Curator,
) -> Result<Response, PageError> {
    services.rosters.note_asked(page.viewer, &name).await?;
    show(services, name, page, curator).await
}

async fn show(
    services: &Services,
    name: RosterName,
    page: &Page,
    curator: &Curator,
) -> Result<Response, PageError> {
    let roster = services.rosters.stored(&name).await?;
    let heading = heading(services, curator, &name, &roster, None).await?;
    let hosts: Vec<Host> = roster.members.iter().map(|member| member.host.clone()).collect();
    let member_statuses = services.sites.member_statuses(&hosts).await?;
    let is_theirs = roster.row.is_local && services.rosters.may_change(curator, &roster.row);
    let links = include_links(services, &roster.members).await?;
    let sees_sites = page.viewer.may_enter(Area::Dashboard);
    let names = services.rosters.names(curator, &roster.row)?;
    let member = |member: protocol::roster::Member| {
        let status = member_statuses.get(&member.host);
        let is_public =
            matches!(status, Some(MemberStatus::Wiki(wiki, _)) if shows_content(wiki.state));
        Member {
            host: member.host.to_string(),
            name: names.get(&member.host).cloned(),
            also_in: member.also_in,
            category: member
                .category
                .map(|category| (category.clone(), category_path(&name, &category))),
            health: health(status),
            has_details: sees_sites && is_public,
            changed_at: status.and_then(MemberStatus::changed_at).map(|at| at.0),
            can_be_added: page.keeps_rosters && is_public && !is_theirs,
            via: member.via.map(|via| (via.clone(), links.get(&via).cloned())),
        }
    };
    let members = Members {
        include_line: include_line(services, &name),
        members: roster.members.into_iter().map(member).collect(),
        names: is_theirs.then(|| (format!("/rosters/{name}/names"), roster.row.are_names_public)),
        problems: roster.problems,
        sharing: sharing::links(services, curator, &roster.row),
        shortfall: services.feeds.explain_shortfall(hosts).await?,
        markup: roster.row.text.clone(),
        now: heading.now,
        heading,
    };
    let mut head = Head::new(format!("Members of {}", roster.row.title), Section::Rosters);
    head.feeds.push((roster.row.title.clone(), format_path(&name, "xml")));
    head.is_kept_from_search_engines = !roster.row.is_listed;
    if members.sharing.is_none() {
        return Ok(page.respond(head, || members.view()));
    }
    let mut response = page.respond_with_secret(head, || members.view());
    curator
        .secret_of(&roster.row)
        .inspect(|secret| remember(&mut response, &services.base, &roster.row.name, secret));
    Ok(response)
}

/// Returns a link for each included roster: to its members page if it is followed, or else to its
/// wiki page, which may hold references and no roster.
async fn include_links(
    services: &Services,

    members: &[protocol::roster::Member],
) -> Result<HashMap<String, String>, Failure> {
    let names: HashSet<&String> = members.iter().filter_map(|member| member.via.as_ref()).collect();
    let mut links = HashMap::new();
    for via in names {
        let Ok(name) = via.parse() else { continue };
        let mut link = members_path(&name);
        if let RosterName::Wiki(page) = name
            && services.rosters.followed(&Include::Roster(page.clone())).await?.is_none()
        {
            link = page_link(&services.sites, &page).await?;
        }
        links.insert(via.clone(), link);
    }
    Ok(links)
}

//! The members page of a local roster or a wiki's.

use std::collections::{HashMap, HashSet};

use app::pages::rosters::members::{Health, Member, Members};
use axum::{
    extract::{Path, State},
    response::Response,
};
use protocol::{Host, Scheme, SiteState, roster::Include};
use store::ListedWiki;

use super::heading::{format_path, heading, members_path};
use crate::{
    context::Context,
    failure::Failure,
    operator::{self, Viewer},
    page::{self, PageError},
    rosters::RosterName,
    visitor::Visitor,
};

pub(super) async fn local(
    State(context): State<Context>,
    Path(slug): Path<String>,
    viewer: Viewer,
    visitor: Visitor,
) -> Result<Response, PageError> {
    show(&context, RosterName::Local(super::parse_slug(&slug)?), &viewer, visitor).await
}

pub(super) async fn wiki(
    State(context): State<Context>,
    Path((host, slug)): Path<(String, String)>,
    viewer: Viewer,
    visitor: Visitor,
) -> Result<Response, PageError> {
    let page = format!("{host}/{slug}").parse().map_err(Failure::not_found)?;
    show(&context, RosterName::Wiki(page), &viewer, visitor).await
}

async fn show(
    context: &Context,
    name: RosterName,
    viewer: &Viewer,
    visitor: Visitor,
) -> Result<Response, PageError> {
    let roster = context.roster(&name, visitor).await?;
    let heading = heading(context, viewer, &name, &roster).await?;
    let wikis = known_wikis(context, roster.members.iter().map(|member| &member.host)).await?;
    let links = include_links(context, &roster.members).await?;
    let sees_sites = viewer.is_operator || operator::dashboard_is_public(context).await;
    let member = |member: protocol::roster::Member| {
        let wiki = wikis.get(&member.host);
        let public = wiki.filter(|wiki| !wiki.state.is_withheld());
        Member {
            host: member.host.to_string(),
            category: member.category,
            health: health(wiki),
            has_details: sees_sites && public.is_some(),
            changed_at: public.and_then(|wiki| wiki.changed_at).map(|at| at.0),
            via: member.via.map(|via| (via.clone(), links.get(&via).cloned())),
        }
    };
    let own_host = context.public_url.split("://").last().unwrap_or_default().trim_end_matches('/');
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
    let mut head = super::head(format!("Members of {}", roster.row.title));
    head.feeds.push((roster.row.title, format_path(&name, "xml")));
    Ok(page::respond(context, viewer, head, || members.view()).await)
}

/// Where to see each included roster: its members page if it is followed, or else its wiki page,
/// which may hold references and no roster.
async fn include_links(
    context: &Context,
    members: &[protocol::roster::Member],
) -> Result<HashMap<String, String>, Failure> {
    let names: HashSet<&String> = members.iter().filter_map(|member| member.via.as_ref()).collect();
    let mut links = HashMap::new();
    for via in names {
        let Ok(name) = via.parse() else { continue };
        let mut link = members_path(&name);
        if let RosterName::Wiki(page) = name
            && context.store.wiki_roster(&Include::Roster(page.clone())).await?.is_none()
        {
            let site = context.store.site(&page.host).await?;
            link = page.link(site.map_or(Scheme::Http, |site| site.scheme));
        }
        links.insert(via.clone(), link);
    }
    Ok(links)
}

pub(super) async fn known_wikis(
    context: &Context,
    hosts: impl Iterator<Item = &Host>,
) -> Result<HashMap<Host, ListedWiki>, Failure> {
    let hosts: Vec<Host> = hosts.cloned().collect();
    let wikis = context.store.wikis_named(&hosts).await?;
    Ok(wikis.into_iter().map(|wiki| (wiki.host.clone(), wiki)).collect())
}

pub(super) fn health(wiki: Option<&ListedWiki>) -> Health {
    match wiki.map(|wiki| wiki.state) {
        Some(SiteState::Up) => Health::Up,
        Some(SiteState::Down) => Health::Failing("down"),
        Some(SiteState::Unresolvable) => Health::Failing("name not found"),
        Some(SiteState::Private) => Health::Other("private"),
        Some(SiteState::Blocked) => Health::Other("blocked"),
        Some(SiteState::New) => Health::Other("not checked yet"),
        None => Health::Other("not a known wiki"),
    }
}

//! `/rosters`: every roster, and the way from a pasted URL to a wiki roster's river.

use std::sync::Arc;

use app::pages::{
    document::{Head, Section},
    rosters::index::{Entry, Index},
};
use axum::{
    extract::{Query, State},
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Redirect, Response},
};
use protocol::{
    Host,
    roster::{Include, Member},
};
use serde::Deserialize;
use service::{
    Services, Viewer,
    rosters::{Curator, RosterName, local_slug},
    sites::Sites,
};

use crate::{
    http::{
        context::reached_as,
        curator::curator,
        failure::{PageError, sentence},
        page::Page,
    },
    views::{
        roster::{following, members_path, river_path},
        roster_deletion::deleted,
    },
};

const MOST_FLAGS: usize = 20;

#[derive(Deserialize)]
pub(super) struct Pasted {
    page: Option<String>,
}

pub(super) async fn show(
    State(services): State<Arc<Services>>,
    page: Page,
    headers: HeaderMap,
    Query(pasted): Query<Pasted>,
) -> Result<Response, PageError> {
    let mut index =
        Index { may_create_rosters: page.keeps_rosters, now: page.now.0, ..Index::default() };
    let mut status = StatusCode::OK;
    if let Some(pasted) = pasted.page {
        match services.rosters.named_by(&pasted, reached_as(&headers).as_ref()) {
            Ok(name) => return Ok(Redirect::to(&river_path(&name)).into_response()),
            Err(why) => index.refused = Some((pasted, sentence(&why))),
        }
        status = StatusCode::BAD_REQUEST;
    }
    list_local(&services, &curator(page.viewer, &headers), &mut index).await?;
    list_followed(&services, page.viewer, &mut index).await?;
    let page = page.respond(Head::new("Rosters", Section::Rosters), || index.view());
    Ok((status, page).into_response())
}

async fn list_local(
    services: &Services,
    curator: &Curator,
    index: &mut Index,
) -> service::Result<()> {
    let rosters = &services.rosters;
    for row in rosters.deleted(curator).await? {
        index.deleted.push(deleted(rosters, curator, row).await?);
    }
    for row in rosters.held_by(curator).await?.into_iter().filter(|row| row.deleted_at.is_none()) {
        index.own.push(local_entry(services, curator, row).await?);
    }
    for row in rosters
        .listed(curator.viewer)
        .await?
        .into_iter()
        .filter(|row| curator.secret_of(row).is_none() || !index.may_create_rosters)
    {
        index.local.push(local_entry(services, curator, row).await?);
    }
    if let Ok(operator) = curator.viewer.operator() {
        index.unlisted = Some(rosters.unlisted_slugs(operator).await?.len());
    }
    Ok(())
}

pub(super) async fn local_entry(
    services: &Services,
    curator: &Curator,
    row: store::Roster,
) -> service::Result<Entry> {
    let name = RosterName::Local(local_slug(&row.name)?);
    let (members, _) = services.rosters.expand(&row.text).await?;
    Ok(Entry {
        edit: services.rosters.may_change(curator, &row).then(|| format!("/rosters/{name}/edit")),
        ..entry(&services.sites, row.title, Some(name), members).await?
    })
}

async fn list_followed(
    services: &Services,
    viewer: Viewer,
    index: &mut Index,
) -> service::Result<()> {
    let needed = services.rosters.needed(viewer).await?;
    for (include, row) in services.rosters.all_followed(viewer).await? {
        let name = match &include {
            Include::Roster(page) => Some(RosterName::Wiki(page.clone())),
            Include::References(_) => None,
        };
        index.followed.push(Entry {
            following: Some(following(&services.rosters, &row, &include, &needed)),
            ..entry(&services.sites, row.title.clone(), name, row.stored_members()?).await?
        });
    }
    Ok(())
}

async fn entry(
    sites: &Sites,

    title: String,
    name: Option<RosterName>,
    members: Vec<Member>,
) -> service::Result<Entry> {
    let hosts: Vec<Host> = members.into_iter().map(|member| member.host).collect();
    let wikis = sites.wikis(&hosts).await?;
    Ok(Entry {
        title,
        river: name.as_ref().map(river_path),
        members: name.as_ref().map(members_path),
        edit: None,
        size: hosts.len(),
        flags: hosts.iter().take(MOST_FLAGS).map(Host::to_string).collect(),
        active_at: wikis.values().filter_map(|wiki| wiki.changed_at).max().map(|at| at.0),
        following: None,
    })
}

//! `/rosters`: every roster, and the way from a pasted URL to a wiki roster's river.

use std::sync::Arc;

use app::pages::{
    document::{Head, Section},
    rosters::index::{Deleted, Entry, Index},
};
use axum::{
    extract::{Query, State},
    http::StatusCode,
    response::{IntoResponse, Redirect, Response},
};
use protocol::{
    Host,
    roster::{Include, Line, Member},
};
use serde::Deserialize;
use service::{
    Services, Viewer,
    rosters::{RosterName, local_slug},
    sites::Sites,
};

use crate::{
    http::{
        failure::{PageError, sentence},
        page::Page,
    },
    views::roster::{following, members_path, river_path},
};

const MOST_FLAGS: usize = 20;

#[derive(Deserialize)]
pub(super) struct Pasted {
    page: Option<String>,
}

pub(super) async fn show(
    State(services): State<Arc<Services>>,
    page: Page,
    Query(pasted): Query<Pasted>,
) -> Result<Response, PageError> {
    let mut index =
        Index { is_operator: page.viewer.is_operator(), now: page.now.0, ..Index::default() };
    let mut status = StatusCode::OK;
    if let Some(pasted) = pasted.page {
        let named = match Line::parse(&pasted) {
            Line::Include(Include::Roster(page)) => Ok(page),
            _ => pasted.parse(),
        };
        match named {
            Ok(page) => {
                return Ok(Redirect::to(&river_path(&RosterName::Wiki(page))).into_response());
            }
            Err(why) => index.refused = Some((pasted, sentence(&why))),
        }
        status = StatusCode::BAD_REQUEST;
    }
    list_local(&services, page.viewer, &mut index).await?;
    list_followed(&services, page.viewer, &mut index).await?;
    let page = page.respond(Head::new("Rosters", Section::Rosters), || index.view());
    Ok((status, page).into_response())
}

async fn list_local(services: &Services, viewer: Viewer, index: &mut Index) -> service::Result<()> {
    let rosters = &services.rosters;
    if let Ok(operator) = viewer.operator() {
        for row in rosters.deleted(operator).await? {
            let deleted_at = row.deleted_at.unwrap_or_default();
            let erased_at = rosters.forgotten_at(deleted_at).0;
            index.deleted.push(Deleted {
                slug: row.name,
                title: row.title,
                deleted_at: deleted_at.0,
                erased_at,
            });
        }
    }
    for row in rosters.all_local(viewer).await? {
        let name = RosterName::Local(local_slug(&row.name)?);
        let (members, _) = rosters.expand(viewer, &row.text).await?;
        index.local.push(Entry {
            edit: index.is_operator.then(|| format!("/rosters/{name}/edit")),
            ..entry(&services.sites, viewer, row.title, Some(name), members).await?
        });
    }
    index.deleted.sort_by_key(|deleted| -deleted.erased_at);
    Ok(())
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
            ..entry(&services.sites, viewer, row.title.clone(), name, row.stored_members()?).await?
        });
    }
    Ok(())
}

async fn entry(
    sites: &Sites,
    viewer: Viewer,
    title: String,
    name: Option<RosterName>,
    members: Vec<Member>,
) -> service::Result<Entry> {
    let hosts: Vec<Host> = members.into_iter().map(|member| member.host).collect();
    let wikis = sites.wikis(viewer, &hosts).await?;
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

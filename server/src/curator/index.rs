//! `/rosters`: every roster, and the way from a pasted URL to a wiki roster's river.

use app::pages::rosters::index::{Deleted, Entry, Index};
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

use super::heading::{following, members_path, river_path};
use crate::{
    context::Context,
    failure::Failure,
    operator::Viewer,
    page::{self, PageError},
    rosters::RosterName,
};

const MOST_FLAGS: usize = 20;

#[derive(Deserialize)]
pub(super) struct Pasted {
    page: Option<String>,
}

pub(super) async fn show(
    State(context): State<Context>,
    viewer: Viewer,
    Query(pasted): Query<Pasted>,
) -> Result<Response, PageError> {
    let mut index =
        Index { is_operator: viewer.is_operator, now: context.now().0, ..Index::default() };
    let mut status = StatusCode::OK;
    if let Some(pasted) = pasted.page {
        let page = match Line::parse(&pasted) {
            Line::Include(Include::Roster(page)) => Ok(page),
            _ => pasted.parse(),
        };
        match page {
            Ok(page) => {
                return Ok(Redirect::to(&river_path(&RosterName::Wiki(page))).into_response());
            }
            Err(why) => index.refused = Some((pasted, page::sentence(&why))),
        }
        status = StatusCode::BAD_REQUEST;
    }
    list_local(&context, &mut index).await?;
    list_followed(&context, &mut index).await?;
    let page = page::respond(&context, &viewer, super::head("Rosters"), || index.view()).await;
    Ok((status, page).into_response())
}

async fn list_local(context: &Context, index: &mut Index) -> Result<(), Failure> {
    for row in context.store.rosters(true).await? {
        if let Some(deleted_at) = row.deleted_at {
            let erased_at = (deleted_at + context.settings.rosters.forget_after).0;
            let deleted =
                Deleted { slug: row.name, title: row.title, deleted_at: deleted_at.0, erased_at };
            index.deleted.extend(index.is_operator.then_some(deleted));
            continue;
        }
        let name = RosterName::Local(super::parse_slug(&row.name)?);
        let (members, _) = context.expand(&row.text).await?;
        index.local.push(Entry {
            edit: index.is_operator.then(|| format!("/rosters/{name}/edit")),
            ..entry(context, row.title, Some(name), members).await?
        });
    }
    index.deleted.sort_by_key(|deleted| -deleted.erased_at);
    Ok(())
}

async fn list_followed(context: &Context, index: &mut Index) -> Result<(), Failure> {
    let needed = context.needed_rosters().await?;
    for row in context.store.rosters(false).await? {
        let Some(include) = row.include() else { continue };
        let holder = context.store.site(&include.page().host).await?;
        if holder.is_some_and(|site| site.health.state.is_withheld()) {
            continue;
        }
        let name = match &include {
            Include::Roster(page) => Some(RosterName::Wiki(page.clone())),
            Include::References(_) => None,
        };
        index.followed.push(Entry {
            following: Some(following(context, &row, &include, &needed)),
            ..entry(context, row.title.clone(), name, row.stored_members()?).await?
        });
    }
    Ok(())
}

async fn entry(
    context: &Context,
    title: String,
    name: Option<RosterName>,
    members: Vec<Member>,
) -> Result<Entry, Failure> {
    let hosts: Vec<Host> = members.into_iter().map(|member| member.host).collect();
    let wikis = context.store.wikis_named(&hosts).await?;
    let shown = wikis.iter().filter(|wiki| !wiki.state.is_withheld());
    Ok(Entry {
        title,
        river: name.as_ref().map(river_path),
        members: name.as_ref().map(members_path),
        edit: None,
        size: hosts.len(),
        flags: hosts.iter().take(MOST_FLAGS).map(Host::to_string).collect(),
        active_at: shown.filter_map(|wiki| wiki.changed_at).max().map(|at| at.0),
        following: None,
    })
}

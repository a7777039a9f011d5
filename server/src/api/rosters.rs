//! `/api/v1/rosters`.

use axum::{
    Json,
    body::Bytes,
    extract::{Path, State, rejection::BytesRejection},
    http::{HeaderMap, StatusCode, Uri},
    response::IntoResponse,
};
use protocol::Slug;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Answer, body, json, limit, next_page};
use crate::{
    context::Context,
    failure::Failure,
    operator::Operator,
    rosters::{Resolved, RosterName},
    scope::parameter,
};

#[derive(Deserialize)]
struct Draft {
    title: Option<String>,
    text: Option<String>,
    /// If given, an edit that was overtaken is refused.
    revision: Option<i64>,
}

fn roster_json(Resolved { row, members, problems }: Resolved) -> Value {
    let sites: Vec<_> = members.into_iter().map(|member| member.host).collect();
    json!({ "slug": row.name, "title": row.title, "text": row.text, "sites": sites, "revision": row.revision, "problems": problems })
}

async fn find(context: &Context, slug: &str) -> Result<(Slug, Resolved), Failure> {
    let slug = Slug::parse(slug)
        .ok_or_else(|| Failure::not_found(format!("there is no roster {slug}")))?;
    Ok((slug.clone(), context.roster_for(&RosterName::Local(slug), None).await?))
}

pub(super) async fn list(State(context): State<Context>, uri: Uri, request: HeaderMap) -> Answer {
    let last: Option<String> = parameter(uri.query().unwrap_or_default(), "before")?;
    let rows = context.store.local_rosters().await?.into_iter();
    let mut slugs: Vec<String> =
        rows.map(|row| row.name).filter(|slug| Some(slug) > last.as_ref()).collect();
    slugs.sort();
    let next = next_page(&mut slugs, limit(&uri)?, String::clone);
    let mut rosters = Vec::new();
    for slug in slugs {
        rosters.push(roster_json(find(&context, &slug).await?.1));
    }
    json(&json!({ "rosters": rosters, "next": next }), &request)
}

pub(super) async fn show(
    State(context): State<Context>,
    Path(slug): Path<String>,
    request: HeaderMap,
) -> Answer {
    json(&roster_json(find(&context, &slug).await?.1), &request)
}

pub(super) async fn create(
    State(context): State<Context>,
    _: Operator,
    bytes: Result<Bytes, BytesRejection>,
) -> Answer {
    let Draft { title, text, .. } = body(bytes)?;
    let roster =
        context.create_roster(&title.unwrap_or_default(), &text.unwrap_or_default()).await?;
    Ok((StatusCode::CREATED, Json(roster_json(roster))).into_response())
}

pub(super) async fn update(
    State(context): State<Context>,
    _: Operator,
    Path(slug): Path<String>,
    bytes: Result<Bytes, BytesRejection>,
) -> Answer {
    let (Draft { title, text, revision }, (slug, current)) =
        (body(bytes)?, find(&context, &slug).await?);
    let (title, text) = (title.unwrap_or(current.row.title), text.unwrap_or(current.row.text));
    Ok(Json(roster_json(context.update_roster(&slug, revision, &title, &text).await?))
        .into_response())
}

pub(super) async fn delete(
    State(context): State<Context>,
    _: Operator,
    Path(slug): Path<String>,
) -> Answer {
    let (slug, roster) = find(&context, &slug).await?;
    context.store.set_roster_deleted(&slug, Some(context.now())).await?;
    Ok(Json(roster_json(roster)).into_response())
}

//! `/api/v1/rosters` and `/api/v1/report`.

use std::{collections::BTreeMap, sync::Arc};

use axum::{
    Json,
    body::Bytes,
    extract::{Path, State, rejection::BytesRejection},
    http::{HeaderMap, StatusCode, Uri},
    response::IntoResponse,
};
use protocol::{Host, Slug};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use service::{
    river::{Rivers, Work, parameter},
    rosters::{Draft, Resolved, RosterName, Rosters, local_slug},
};

use super::wire::{Answer, body, json, limit, next_page};
use crate::http::{
    context::{Anyone, AsOperator},
    filters::Filters,
};

#[derive(Deserialize)]
struct Fields {
    title: Option<String>,
    text: Option<String>,
    /// The revision that the edit began from. If it is given and is no longer the latest, the edit
    /// is refused.
    revision: Option<i64>,
}

fn roster_json(Resolved { row, members, problems, .. }: Resolved) -> Value {
    let sites: Vec<_> = members.into_iter().map(|member| member.host).collect();
    json!({ "slug": row.name, "title": row.title, "text": row.text, "sites": sites, "revision": row.revision, "problems": problems, "listed": row.is_listed })
}

async fn find(rosters: &Rosters, slug: &str) -> service::Result<(Slug, Resolved)> {
    let slug = local_slug(slug)?;
    Ok((slug.clone(), rosters.stored(&RosterName::Local(slug)).await?))
}

pub(super) async fn list(
    State(rosters): State<Arc<Rosters>>,
    Anyone(viewer): Anyone,
    uri: Uri,
    request: HeaderMap,
) -> Answer {
    let last: Option<String> = parameter(uri.query().unwrap_or_default(), "before")?;
    let mut slugs = Vec::from_iter(rosters.listed(viewer).await?.into_iter().map(|row| row.name));
    if let Ok(operator) = viewer.operator() {
        slugs.extend(rosters.unlisted_slugs(operator).await?);
    }
    slugs.retain(|slug| Some(slug) > last.as_ref());
    slugs.sort();
    let next = next_page(&mut slugs, limit(&uri)?, String::clone);
    let mut found = Vec::new();
    for slug in slugs {
        found.push(roster_json(find(&rosters, &slug).await?.1));
    }
    json(&json!({ "rosters": found, "next": next }), &request)
}

pub(super) async fn show(
    State(rosters): State<Arc<Rosters>>,
    Anyone(viewer): Anyone,
    Path(slug): Path<String>,
    request: HeaderMap,
) -> Answer {
    rosters.note_asked(viewer, &RosterName::Local(local_slug(&slug)?)).await?;
    json(&roster_json(find(&rosters, &slug).await?.1), &request)
}

pub(super) async fn report(
    State(rivers): State<Arc<Rivers>>,
    Anyone(viewer): Anyone,
    Filters(query): Filters,
    request: HeaderMap,
) -> Answer {
    #[derive(Serialize)]
    struct Week<'a> {
        from: &'a str,
        #[serde(flatten)]
        work: &'a Work,
    }
    #[derive(Serialize)]
    struct Wiki<'a> {
        site: &'a Host,
        weeks: Vec<Week<'a>>,
    }
    let report = rivers.report(viewer, &query).await?;
    let mondays = Vec::from_iter(
        report.mondays.iter().map(|monday| report.span.zone.date(*monday).to_string()),
    );
    let wikis = report.members.iter().map(|member| Wiki {
        site: &member.host,
        weeks: mondays.iter().zip(&member.weeks).map(|(from, work)| Week { from, work }).collect(),
    });
    json(&BTreeMap::from([("wikis", Vec::from_iter(wikis))]), &request)
}

pub(super) async fn create(
    State(rosters): State<Arc<Rosters>>,
    AsOperator(operator): AsOperator,
    bytes: Result<Bytes, BytesRejection>,
) -> Answer {
    let Fields { title, text, .. } = body(bytes)?;
    let draft = Draft { title: title.unwrap_or_default(), text: text.unwrap_or_default() };
    let roster = rosters.create(operator.viewer(), &draft, None).await?.roster;
    Ok((StatusCode::CREATED, Json(roster_json(roster))).into_response())
}

pub(super) async fn update(
    State(rosters): State<Arc<Rosters>>,
    AsOperator(operator): AsOperator,
    Path(slug): Path<String>,
    bytes: Result<Bytes, BytesRejection>,
) -> Answer {
    let Fields { title, text, revision } = body(bytes)?;
    let (slug, current) = find(&rosters, &slug).await?;
    let draft =
        Draft { title: title.unwrap_or(current.row.title), text: text.unwrap_or(current.row.text) };
    Ok(Json(roster_json(rosters.replace(operator, &slug, revision, &draft).await?)).into_response())
}

pub(super) async fn delete(
    State(rosters): State<Arc<Rosters>>,
    AsOperator(operator): AsOperator,
    Path(slug): Path<String>,
) -> Answer {
    let (slug, roster) = find(&rosters, &slug).await?;
    rosters.delete(&operator.into(), &slug).await?;
    Ok(Json(roster_json(roster)).into_response())
}

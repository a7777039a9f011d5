//! Lists as files. They are streamed, since one may hold a hundred thousand sites.

use std::{io, sync::Arc};

use axum::{
    body::Body,
    extract::State,
    http::header,
    response::{IntoResponse, Response},
};
use futures::{StreamExt, stream};
use policy::site::Site;
use protocol::{Timestamp, feeds::csv};
use serde_json::{Map, Value, json};
use service::{Viewer, sites::Sites};
use store::Extent;

use super::list_query::ListQuery;
use crate::http::{context::Anyone, download::csv_download, failure::Failure, page::DashboardPage};

type Column = (&'static str, fn(&Site) -> Value);

/// The columns of `/sites.csv`. They may use only fields that [`Extent::Outline`] loads.
const SITE_COLUMNS: &[Column] = &[
    ("host", |site| json!(site.host)),
    ("kind", |site| json!(site.kind)),
    ("state", |site| json!(site.health.state)),
    ("active", |site| json!(site.schedule.active)),
    ("pages", |site| json!(site.facts.wiki.pages)),
    ("interval_seconds", |site| json!(site.schedule.interval_ms / 1000)),
    ("reasons", |site| json!(site.schedule.reasons.replace('\n', "; "))),
    ("next_check_at", |site| time(Some(site.schedule.next_check_at))),
    ("changed_at", |site| time(site.facts.changed_at)),
    ("first_seen", |site| time(Some(site.added_at))),
    ("found_by", |site| json!(site.found_by)),
    ("last_error", |site| json!(site.health.last_error())),
];

const INSTANCE_COLUMNS: &[Column] = &[
    ("host", |site| json!(site.host)),
    ("kind", |site| json!(site.kind)),
    ("state", |site| json!(site.health.state)),
    ("title", |site| json!(site.facts.instance.title)),
    ("software", |site| json!(site.facts.instance.software)),
    ("version", |site| json!(site.facts.instance.version)),
    ("open_registrations", |site| json!(site.facts.instance.open_registrations)),
    ("users", |site| json!(site.facts.instance.users)),
    ("active_users", |site| json!(site.facts.instance.active_users)),
    ("posts", |site| json!(site.facts.instance.posts)),
    ("doubt", |site| json!(site.facts.instance.doubt)),
    ("alias_of", |site| json!(site.facts.alias_of)),
    ("first_seen", |site| time(Some(site.added_at))),
    ("answered_at", |site| time(site.health.answered_at)),
];

fn time(time: Option<Timestamp>) -> Value {
    json!(time.filter(|time| *time != Timestamp::NEVER).map(Timestamp::rfc3339))
}

pub(super) async fn sites_csv(
    State(sites): State<Arc<Sites>>,
    DashboardPage(page): DashboardPage,
    query: ListQuery,
) -> Result<Response, Failure> {
    as_csv(&sites, page.viewer, &query, "sites", Extent::Outline, SITE_COLUMNS).await
}

pub(super) async fn instances_csv(
    State(sites): State<Arc<Sites>>,
    Anyone(viewer): Anyone,
    query: ListQuery,
) -> Result<Response, Failure> {
    as_csv(&sites, viewer, &query, "instances", Extent::Whole, INSTANCE_COLUMNS).await
}

pub(super) async fn instances_json(
    State(sites): State<Arc<Sites>>,
    Anyone(viewer): Anyone,
    query: ListQuery,
) -> Result<Response, Failure> {
    let mut separator = "";
    let write = move |sites: Vec<Site>| {
        let mut text = String::new();
        for site in &sites {
            let fields =
                INSTANCE_COLUMNS.iter().map(|(name, value)| (name.to_string(), value(site)));
            text += separator;
            text += &Value::Object(Map::from_iter(fields)).to_string();
            separator = ",\n";
        }
        text
    };
    let objects = sites.export(viewer, &query.selection()?, Extent::Whole, write).await?;
    let literal = |text: &str| stream::iter([Ok(text.to_owned())]);
    let body = literal("{\"instances\":[\n").chain(objects).chain(literal("\n]}\n"));
    Ok(([(header::CONTENT_TYPE, "application/json")], Body::from_stream(body)).into_response())
}

async fn as_csv(
    sites: &Sites,
    viewer: Viewer,
    query: &ListQuery,
    name: &str,
    extent: Extent,
    columns: &'static [Column],
) -> Result<Response, Failure> {
    let cell = |value| match value {
        Value::Null => String::new(),
        Value::String(text) => text,
        other => other.to_string(),
    };
    let heading = csv([columns.iter().map(|(name, _)| name.to_string())]);
    let write = move |sites: Vec<Site>| {
        csv(sites.iter().map(|site| columns.iter().map(move |(_, value)| cell(value(site)))))
    };
    let rows = sites.export(viewer, &query.selection()?, extent, write).await?;
    let rows = rows.map(|batch| batch.map_err(io::Error::other)?);
    Ok(csv_download(name, Body::from_stream(stream::iter([heading]).chain(rows))))
}

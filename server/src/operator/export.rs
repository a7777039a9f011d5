//! Lists as files. They are streamed, since one may hold a hundred thousand sites.

use std::io;

use axum::{
    body::Body,
    extract::State,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use futures::{Stream, StreamExt, TryStreamExt, stream};
use policy::site::Site;
use protocol::{Timestamp, feeds::csv};
use serde_json::{Map, Value, json};

use super::{list_query::ListQuery, session::Onlooker};
use crate::{context::Context, failure::Failure};

const BATCH: usize = 500;

type Column = (&'static str, fn(&Site) -> Value);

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
    State(context): State<Context>,
    Onlooker(viewer): Onlooker,
    query: ListQuery,
) -> Result<Response, Failure> {
    Ok(as_csv("sites", SITE_COLUMNS, batches(context, query, viewer.is_operator).await?))
}

pub(super) async fn instances_csv(
    State(context): State<Context>,
    query: ListQuery,
) -> Result<Response, Failure> {
    Ok(as_csv("instances", INSTANCE_COLUMNS, batches(context, query, false).await?))
}

pub(super) async fn instances_json(
    State(context): State<Context>,
    query: ListQuery,
) -> Result<Response, Failure> {
    let mut separator = "";
    let objects = batches(context, query, false).await?.map_ok(move |sites| {
        let mut text = String::new();
        for site in &sites {
            let fields =
                INSTANCE_COLUMNS.iter().map(|(name, value)| (name.to_string(), value(site)));
            text += separator;
            text += &Value::Object(Map::from_iter(fields)).to_string();
            separator = ",\n";
        }
        text
    });
    let literal = |text: &str| stream::iter([Ok(text.to_owned())]);
    let body = literal("{\"instances\":[\n").chain(objects).chain(literal("\n]}\n"));
    Ok(([(header::CONTENT_TYPE, "application/json")], Body::from_stream(body)).into_response())
}

pub(super) fn host_list(name: &str, hosts: Vec<String>) -> Result<Response, Failure> {
    let file = csv(["host".to_owned()].into_iter().chain(hosts).map(|host| [host]))
        .map_err(|error| Failure::new(StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))?;
    Ok(download(name, file.into()))
}

/// The order is fixed first, so that a site checked meanwhile is neither missed nor repeated.
async fn batches(
    context: Context,
    query: ListQuery,
    is_operator: bool,
) -> Result<impl Stream<Item = io::Result<Vec<Site>>>, Failure> {
    let (filter, (order, descending)) = (query.filter(is_operator)?, query.order()?);
    let hosts = context.store.hosts(&filter, order, descending).await?;
    Ok(stream::iter(hosts).chunks(BATCH).then(move |hosts| {
        let store = context.store.clone();
        async move { store.sites_in_order(&hosts).await.map_err(io::Error::other) }
    }))
}

fn as_csv(
    name: &str,
    columns: &'static [Column],
    batches: impl Stream<Item = io::Result<Vec<Site>>> + Send + 'static,
) -> Response {
    let cell = |value| match value {
        Value::Null => String::new(),
        Value::String(text) => text,
        other => other.to_string(),
    };
    let heading = csv([columns.iter().map(|(name, _)| name.to_string())]);
    let rows = batches.map(move |sites| {
        csv(sites?.iter().map(|site| columns.iter().map(move |(_, value)| cell(value(site)))))
    });
    download(name, Body::from_stream(stream::iter([heading]).chain(rows)))
}

fn download(name: &str, body: Body) -> Response {
    let headers = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8".to_owned()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{name}.csv\"")),
    ];
    (headers, body).into_response()
}

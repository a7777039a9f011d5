//! "Add to roster", from any site or item.

use app::pages::rosters::adding::{self, Choice};
use axum::{
    Form,
    extract::{Query, State},
    response::Response,
};
use protocol::{
    Host,
    roster::{self, Line},
};
use serde::Deserialize;

use crate::{
    context::Context,
    failure::Failure,
    operator::{SignedIn, Viewer, redirect_with_notice},
    page::{self, PageError},
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Addition {
    site: String,
    roster: String,
}

impl Addition {
    fn host(&self) -> Result<Host, Failure> {
        Host::parse(&self.site).map_err(|error| Failure::bad_request(error.to_string()))
    }
}

pub(super) async fn choose(
    State(context): State<Context>,
    _: SignedIn,
    viewer: Viewer,
    Query(addition): Query<Addition>,
) -> Result<Response, PageError> {
    let host = addition.host()?;
    let rosters = context.store.local_rosters().await?;
    let choices = rosters
        .into_iter()
        .map(|row| Choice { has_site: lists(&row.text, &host), slug: row.name, title: row.title })
        .collect();
    let head = super::head(format!("Add {host} to a roster"));
    Ok(page::respond(&context, &viewer, head, || adding::page(host.to_string(), choices)).await)
}

pub(super) async fn add(
    State(context): State<Context>,
    _: SignedIn,
    Form(addition): Form<Addition>,
) -> Result<Response, PageError> {
    let (host, slug) = (addition.host()?, super::parse_slug(&addition.roster)?);
    let row = super::local_roster(&context, &slug).await?;
    if !lists(&row.text, &host) {
        let text = with_site(&row.text, &host);
        context.update_roster(&slug, Some(row.revision), &row.title, &text).await?;
    }
    let notice = format!("{host} is now in {}.", row.title);
    Ok(redirect_with_notice(format!("/rosters/{slug}/members"), notice))
}

fn lists(text: &str, host: &Host) -> bool {
    roster::parse(text)
        .iter()
        .any(|line| matches!(line, Line::Sites(hosts, _) if hosts.contains(host)))
}

/// The site goes above the first category, since nobody said that it belongs to one.
fn with_site(text: &str, host: &Host) -> String {
    let mut lines: Vec<&str> = text.lines().collect();
    let loose = lines.iter().take_while(|line| !matches!(Line::parse(line), Line::Category(_)));
    let end = loose.enumerate().filter(|(_, line)| !line.trim().is_empty()).last();
    lines.insert(end.map_or(0, |(index, _)| index + 1), host.as_str());
    lines.join("\n")
}

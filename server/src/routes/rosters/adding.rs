//! "Add to roster", from any site or item.

use std::sync::Arc;

use app::pages::{
    document::{Head, Section},
    rosters::adding::{self, Choice},
};
use axum::{
    Form,
    extract::{Query, State},
    response::Response,
};
use protocol::Host;
use serde::Deserialize;
use service::rosters::{Rosters, local_slug};

use crate::http::{
    cookies::redirect_with_notice,
    failure::{Failure, PageError},
    page::Page,
    reception::SignedIn,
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
    State(rosters): State<Arc<Rosters>>,
    _: SignedIn,
    page: Page,
    Query(addition): Query<Addition>,
) -> Result<Response, PageError> {
    let host = addition.host()?;
    let rosters = rosters.all_local(page.viewer).await?;
    let choices = rosters
        .into_iter()
        .map(|row| Choice { has_site: row.lists(&host), slug: row.name, title: row.title })
        .collect();
    let head = Head::new(format!("Add {host} to a roster"), Section::Rosters);
    Ok(page.respond(head, || adding::page(host.to_string(), choices)))
}

pub(super) async fn add(
    State(rosters): State<Arc<Rosters>>,
    SignedIn(operator): SignedIn,
    Form(addition): Form<Addition>,
) -> Result<Response, PageError> {
    let (host, slug) = (addition.host()?, local_slug(&addition.roster)?);
    let title = rosters.add_site(operator, &slug, &host).await?;
    let notice = format!("{host} is now in {title}.");
    Ok(redirect_with_notice(format!("/rosters/{slug}/members"), notice))
}

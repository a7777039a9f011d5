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
use protocol::{
    Host,
    roster::{Outline, category_name},
};
use serde::Deserialize;
use service::rosters::{Rosters, local_slug};

use crate::http::{
    cookies::redirect_with_notice,
    curator::Curating,
    failure::{Failure, PageError},
    page::Page,
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Addition {
    site: String,
    roster: String,
    category: String,
}

impl Addition {
    fn host(&self) -> Result<Host, Failure> {
        Host::parse(&self.site).map_err(|error| Failure::bad_request(error.to_string()))
    }
}

pub(super) async fn choose(
    State(rosters): State<Arc<Rosters>>,
    Curating(curator): Curating,
    page: Page,
    Query(addition): Query<Addition>,
) -> Result<Response, PageError> {
    rosters.require_keeping(page.viewer)?;
    let host = addition.host()?;
    let mut own = rosters.held_by(&curator).await?;
    own.retain(|roster| roster.deleted_at.is_none());
    if page.viewer.is_operator() {
        own.retain(|roster| !roster.is_listed);
        own.extend(rosters.listed(page.viewer).await?);
    }
    let choice = |row: store::Roster| Choice {
        has_site: row.lists(&host),
        categories: Outline::read(&row.text).categories().into_iter().cloned().collect(),
        slug: row.name,
        title: row.title,
    };
    let choices = own.into_iter().map(choice).collect();
    let head = Head {
        is_kept_from_search_engines: true,
        ..Head::new(format!("Add {host} to a roster"), Section::Rosters)
    };
    Ok(page.respond(head, || adding::page(host.to_string(), choices)))
}

pub(super) async fn add(
    State(rosters): State<Arc<Rosters>>,
    Curating(curator): Curating,
    Form(addition): Form<Addition>,
) -> Result<Response, PageError> {
    let host = addition.host()?;
    let slug = local_slug(&addition.roster)?;
    let saved = rosters
        .add_site(&curator, &slug, &host, category_name(&addition.category).as_deref())
        .await?;
    let notice = format!("{host} is now in {}.", saved.roster.row.title);
    Ok(redirect_with_notice(format!("/rosters/{slug}/members"), notice))
}

//! Shows and replaces the edit link of a visitor's roster, and opens the editor with it.

use std::sync::Arc;

use app::{
    data::rosters::KEY_FRAGMENT,
    pages::{
        document::{Head, Section},
        rosters::sharing::{self, Sharing},
    },
};
use axum::{
    Form,
    extract::{Path, State},
    http::StatusCode,
    response::{IntoResponse, Redirect, Response},
};
use protocol::Slug;
use serde::Deserialize;
use service::{
    ErrorKind, Secret, Services,
    rosters::{Curator, Rosters, local_slug},
};

use crate::http::{
    cookies::redirect_with_notice,
    curator::{Curating, remember},
    failure::{PageError, sentence},
    page::Page,
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Fields {
    link: String,
    form: String,
}

pub(super) fn links(
    services: &Services,
    curator: &Curator,
    row: &store::Roster,
) -> Option<Sharing> {
    let public_address = format!("{}/rosters/{}", services.base.settings.public_url, row.name);
    (row.is_visitors && services.rosters.may_change(curator, row)).then(|| Sharing {
        slug: row.name.clone(),
        edit_link: curator
            .secret_of(row)
            .map(|secret| format!("{public_address}/edit{KEY_FRAGMENT}{}", secret.reveal())),
        public_address,
        form: Secret::random().reveal().into(),
        listing: curator.viewer.is_operator().then_some(row.is_listed),
    })
}

/// Asks for the edit link if that is what the answer lacked.
pub(super) async fn or_locked(
    rosters: &Rosters,
    page: &Page,
    slug: &Slug,
    answer: Result<Response, PageError>,
) -> Result<Response, PageError> {
    match answer {
        Err(PageError(failure))
            if failure.status == StatusCode::UNAUTHORIZED
                && rosters.has_edit_link(page.viewer, slug).await? =>
        {
            Ok(locked(page, slug, None))
        }
        answer => answer,
    }
}

fn locked(page: &Page, slug: &Slug, refusal: Option<String>) -> Response {
    let head = Head {
        is_kept_from_search_engines: true,
        ..Head::new("Open a roster’s editor", Section::Rosters)
    };
    (StatusCode::UNAUTHORIZED, page.respond(head, || sharing::locked(slug.to_string(), refusal)))
        .into_response()
}

pub(super) async fn unlock(
    State(services): State<Arc<Services>>,
    _: Curating,
    page: Page,
    Path(slug): Path<String>,
    Form(Fields { link, .. }): Form<Fields>,
) -> Result<Response, PageError> {
    let slug = local_slug(&slug)?;
    let secret = link
        .rsplit(KEY_FRAGMENT)
        .next()
        .unwrap_or_default()
        .trim_matches(|c: char| !c.is_ascii_alphanumeric());
    let Some(secret) = Secret::parse(secret) else {
        let why =
            format!("That is not a whole edit link, which ends in {KEY_FRAGMENT} and a long code.");
        return Ok(locked(&page, &slug, Some(why)));
    };
    match services.rosters.unlock(page.viewer, &slug, &secret).await {
        Err(error) if error.kind == ErrorKind::NeedsOperator => {
            return Ok(locked(&page, &slug, Some(sentence(&error.message))));
        }
        checked => checked?,
    }
    let mut response = Redirect::to(&format!("/rosters/{slug}/edit")).into_response();
    remember(&mut response, &services.base, slug.as_str(), &secret);
    Ok(response)
}

pub(super) async fn replace_link(
    State(services): State<Arc<Services>>,
    Curating(curator): Curating,
    Path(slug): Path<String>,
    Form(Fields { form, .. }): Form<Fields>,
) -> Result<Response, PageError> {
    let slug = local_slug(&slug)?;
    let form = Secret::parse(&form).unwrap_or_else(Secret::random);
    let secret = services.rosters.replace_secret(&curator, &slug, &form).await?;
    let notice = "The edit link is replaced, and the old one no longer works.";
    let mut response = redirect_with_notice(format!("/rosters/{slug}/members"), notice);
    remember(&mut response, &services.base, slug.as_str(), &secret);
    Ok(response)
}

//! The operator sees, lists and removes visitors' rosters.

use std::sync::Arc;

use app::pages::{
    document::{Head, Section},
    rosters::unlisted::{Unlisted, UnlistedRoster},
};
use axum::{
    extract::{Path, RawQuery, State},
    response::Response,
};
use axum_extra::extract::Form;
use protocol::text::counted;
use serde::Deserialize;
use service::{
    Services,
    river::parameter,
    rosters::{Rosters, local_slug},
};

use super::index::local_entry;
use crate::http::{
    context::SignedIn,
    cookies::redirect_with_notice,
    failure::{Failure, PageError},
    page::Page,
};

const PATH: &str = "/unlisted-rosters";
const PAGE_LENGTH: usize = 50;

pub(super) async fn show(
    State(services): State<Arc<Services>>,
    SignedIn(operator): SignedIn,
    page: Page,
    RawQuery(raw): RawQuery,
) -> Result<Response, PageError> {
    let total = services.rosters.unlisted_slugs(operator).await?.len();
    let number = parameter(&raw.unwrap_or_default(), "page")?
        .unwrap_or(1)
        .clamp(1, total.div_ceil(PAGE_LENGTH).max(1));
    let mut rosters = Vec::new();
    for row in services
        .rosters
        .unlisted(operator, ((number - 1) * PAGE_LENGTH) as u64, PAGE_LENGTH as u64)
        .await?
    {
        let slug = row.name.clone();
        let saved_ms = row.read_at.unwrap_or_default().0;
        let used_ms = row.asked_at.0;
        rosters.push(UnlistedRoster {
            slug,
            saved_ms,
            used_ms,
            entry: local_entry(&services, &operator.into(), row).await?,
        });
    }
    let unlisted = Unlisted {
        total,
        rosters,
        previous: (number > 1).then(|| format!("{PATH}?page={}", number - 1)),
        next: (number * PAGE_LENGTH < total).then(|| format!("{PATH}?page={}", number + 1)),
        now: page.now.0,
    };
    Ok(page.respond(Head::new("Unlisted rosters", Section::Rosters), || unlisted.view()))
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Fields {
    action: String,
    /// The rosters that are ticked. `shown` has all the rosters that the page showed.
    slug: Vec<String>,
    shown: Vec<String>,
    listed: bool,
}

pub(super) async fn act(
    State(rosters): State<Arc<Rosters>>,
    SignedIn(operator): SignedIn,
    Form(fields): Form<Fields>,
) -> Result<Response, PageError> {
    let (slugs, is_listing) = match fields.action.as_str() {
        "list" => (fields.slug, true),
        "remove" => (fields.slug, false),
        "remove-page" => (fields.shown, false),
        _ => {
            return Err(
                Failure::bad_request("action: it must be list, remove or remove-page").into()
            );
        }
    };
    for slug in &slugs {
        match is_listing {
            true => drop(rosters.set_listed(operator, &local_slug(slug)?, true).await?),
            false => rosters.delete(&operator.into(), &local_slug(slug)?).await?,
        }
    }
    let notice = match slugs.len() {
        0 => "Nothing was changed: select some rosters first.".into(),
        count => format!(
            "{} {}.",
            if is_listing { "Listed" } else { "Removed" },
            counted(count, "roster")
        ),
    };
    Ok(redirect_with_notice(PATH, notice))
}

pub(super) async fn set_listed(
    State(rosters): State<Arc<Rosters>>,
    SignedIn(operator): SignedIn,
    Path(slug): Path<String>,
    Form(Fields { listed, .. }): Form<Fields>,
) -> Result<Response, PageError> {
    let slug = local_slug(&slug)?;
    let title = rosters.set_listed(operator, &slug, listed).await?;
    let notice = format!("{title} is {} now.", if listed { "listed" } else { "unlisted" });
    Ok(redirect_with_notice(format!("/rosters/{slug}/members"), notice))
}

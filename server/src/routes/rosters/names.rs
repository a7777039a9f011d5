//! Naming the people who keep a roster's members.

use std::sync::Arc;

use app::pages::{
    document::{Head, Section},
    rosters::names,
};
use axum::{
    body::Bytes,
    extract::{Path, State},
    response::Response,
};
use protocol::Host;
use service::rosters::{Names, RosterName, Rosters, local_slug};

use super::sharing::or_locked;
use crate::http::{
    cookies::redirect_with_notice, curator::Curating, failure::PageError, page::Page,
};

pub(super) async fn show(
    State(rosters): State<Arc<Rosters>>,
    Curating(curator): Curating,
    page: Page,
    Path(slug): Path<String>,
) -> Result<Response, PageError> {
    let slug = local_slug(&slug)?;
    let answer = async {
        let row = rosters.open(&curator, &slug).await?;
        let mut known = rosters.names(&curator, &row)?;
        let members = rosters.stored(&RosterName::Local(slug.clone())).await?.members;
        let members = members
            .iter()
            .map(|it| (it.host.to_string(), known.remove(&it.host).unwrap_or_default()))
            .collect();
        let head = Head {
            is_kept_from_search_engines: true,
            ..Head::new(format!("Names in {}", row.title), Section::Rosters)
        };
        Ok(page.respond_with_secret(head, || {
            names::page(row.name, row.title, members, row.are_names_public)
        }))
    };
    or_locked(&rosters, &page, &slug, answer.await).await
}

pub(super) async fn save(
    State(rosters): State<Arc<Rosters>>,
    Curating(curator): Curating,
    page: Page,
    Path(slug): Path<String>,
    form: Bytes,
) -> Result<Response, PageError> {
    let slug = local_slug(&slug)?;
    let values = |name: &'static str| {
        form_urlencoded::parse(&form).filter(move |it| it.0 == name).map(|it| it.1)
    };
    let changed = values("site")
        .zip(values("was").zip(values("name")))
        .filter(|(_, (was, name))| was != name);
    let changes = Names::from_iter(
        changed.filter_map(|(site, (_, name))| Some((Host::parse(&site).ok()?, name.into()))),
    );
    let [are_public, were_public] =
        ["public", "were_public"].map(|name| values(name).any(|it| it == "true"));
    let saved = rosters
        .name_members(&curator, &slug, &changes, (are_public != were_public).then_some(are_public))
        .await;
    let answer = saved
        .map(|()| redirect_with_notice(format!("/rosters/{slug}/members"), "The names are saved."));
    or_locked(&rosters, &page, &slug, answer.map_err(Into::into)).await
}

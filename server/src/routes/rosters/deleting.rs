//! Deleting a local roster, and undoing that.

use std::sync::Arc;

use axum::{
    extract::{Path, State},
    response::{IntoResponse, Redirect, Response},
};
use service::rosters::{Rosters, local_slug};

use super::sharing::or_locked;
use crate::http::{
    cookies::redirect_with_notice, curator::Curating, failure::PageError, page::Page,
};

/// Deletes a roster without asking for confirmation, since the next page offers to undo it.
pub(super) async fn delete(
    State(rosters): State<Arc<Rosters>>,
    Curating(curator): Curating,
    page: Page,
    Path(slug): Path<String>,
) -> Result<Response, PageError> {
    let slug = local_slug(&slug)?;
    let answer =
        rosters.delete(&curator, &slug).await.map(|()| Redirect::to("/rosters").into_response());
    or_locked(&rosters, &page, &slug, answer.map_err(Into::into)).await
}

pub(super) async fn restore(
    State(rosters): State<Arc<Rosters>>,
    Curating(curator): Curating,
    page: Page,
    Path(slug): Path<String>,
) -> Result<Response, PageError> {
    let slug = local_slug(&slug)?;
    let notice =
        |title| redirect_with_notice("/rosters", format!("{title} is back, at the same address."));
    let answer = rosters.restore(&curator, &slug).await.map(notice);
    or_locked(&rosters, &page, &slug, answer.map_err(Into::into)).await
}

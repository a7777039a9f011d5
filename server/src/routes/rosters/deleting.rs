//! Deleting a local roster, and undoing that.

use std::sync::Arc;

use axum::{
    extract::{Path, State},
    response::{IntoResponse, Redirect, Response},
};
use service::rosters::{RosterName, Rosters, local_slug};

use crate::http::{cookies::redirect_with_notice, failure::PageError, reception::SignedIn};

/// Asks for no confirmation: the list that follows offers the undo.
pub(super) async fn delete(
    State(rosters): State<Arc<Rosters>>,
    SignedIn(operator): SignedIn,
    Path(slug): Path<String>,
) -> Result<Response, PageError> {
    rosters.delete(operator, &local_slug(&slug)?).await?;
    Ok(Redirect::to("/rosters").into_response())
}

pub(super) async fn restore(
    State(rosters): State<Arc<Rosters>>,
    SignedIn(operator): SignedIn,
    Path(slug): Path<String>,
) -> Result<Response, PageError> {
    let slug = local_slug(&slug)?;
    rosters.restore(operator, &slug).await?;
    let title = rosters.stored(operator.viewer(), &RosterName::Local(slug)).await?.row.title;
    Ok(redirect_with_notice("/rosters", format!("{title} is back, at the same address.")))
}

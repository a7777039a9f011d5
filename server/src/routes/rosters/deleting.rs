//! Deleting a local roster, and undoing that.

use std::sync::Arc;

use axum::{
    extract::{Path, State},
    response::{IntoResponse, Redirect, Response},
};
use service::rosters::{Rosters, local_slug};

use crate::http::{cookies::redirect_with_notice, curator::Curating, failure::PageError};

/// Deletes a roster without asking for confirmation, since the next page offers to undo it.
pub(super) async fn delete(
    State(rosters): State<Arc<Rosters>>,
    Curating(curator): Curating,
    Path(slug): Path<String>,
) -> Result<Response, PageError> {
    rosters.delete(&curator, &local_slug(&slug)?).await?;
    Ok(Redirect::to("/rosters").into_response())
}

pub(super) async fn restore(
    State(rosters): State<Arc<Rosters>>,
    Curating(curator): Curating,
    Path(slug): Path<String>,
) -> Result<Response, PageError> {
    let slug = local_slug(&slug)?;
    let title = rosters.restore(&curator, &slug).await?;
    Ok(redirect_with_notice("/rosters", format!("{title} is back, at the same address.")))
}

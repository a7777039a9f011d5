//! Deleting a local roster, and undoing that.

use axum::{
    extract::{Path, State},
    response::{IntoResponse, Redirect, Response},
};

use super::{local_roster, parse_slug};
use crate::{
    context::Context,
    operator::{SignedIn, redirect_with_notice},
    page::PageError,
};

/// Asks for no confirmation: the list that follows offers the undo.
pub(super) async fn delete(
    State(context): State<Context>,
    _: SignedIn,
    Path(slug): Path<String>,
) -> Result<Response, PageError> {
    context.store.set_roster_deleted(&parse_slug(&slug)?, Some(context.now())).await?;
    Ok(Redirect::to("/rosters").into_response())
}

pub(super) async fn restore(
    State(context): State<Context>,
    _: SignedIn,
    Path(slug): Path<String>,
) -> Result<Response, PageError> {
    let slug = parse_slug(&slug)?;
    context.store.set_roster_deleted(&slug, None).await?;
    let title = local_roster(&context, &slug).await?.title;
    Ok(redirect_with_notice("/rosters", format!("{title} is back, at the same address.")))
}

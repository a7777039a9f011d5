//! The block list.

use std::sync::Arc;

use app::pages::{
    document::{Head, Section},
    sites::moderation::block_list,
};
use axum::{Form, extract::State, response::Response};
use protocol::HostPattern;
use serde::Deserialize;
use service::sites::Blocks;

use crate::http::{
    context::SignedIn,
    cookies::redirect_with_notice,
    failure::{Failure, PageError},
    page::Page,
};
use crate::views::operator_actions::blocked;

#[derive(Deserialize)]
pub(super) struct Entry {
    pattern: String,
}

pub(super) async fn list(
    SignedIn(operator): SignedIn,
    State(blocks): State<Arc<Blocks>>,
    page: Page,
) -> Result<Response, PageError> {
    let blocks = blocks.list(operator).await?;
    Ok(page.respond(Head::new("Block list", Section::None), || block_list(blocks)))
}

pub(super) async fn add(
    SignedIn(operator): SignedIn,
    State(blocks): State<Arc<Blocks>>,
    Form(entry): Form<Entry>,
) -> Result<Response, PageError> {
    Ok(redirect_with_notice(
        "/blocks",
        blocked(&blocks.block(operator, [entry.pattern].into()).await?),
    ))
}

pub(super) async fn remove(
    SignedIn(operator): SignedIn,
    State(blocks): State<Arc<Blocks>>,
    Form(entry): Form<Entry>,
) -> Result<Response, PageError> {
    let pattern: HostPattern = entry.pattern.parse().map_err(Failure::bad_request)?;
    blocks.unblock(operator, &pattern).await?;
    Ok(redirect_with_notice("/blocks", format!("Unblocked {pattern}.")))
}

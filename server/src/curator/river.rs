//! A local roster's river, which is the reader's page with the roster as its filter.

use axum::{
    extract::{Path, State},
    http::HeaderMap,
    response::Response,
};

use crate::{
    context::Context, operator::Viewer, page::PageError, reader, rosters::RosterName,
    scope::RiverQuery, visitor::Visitor,
};

pub(super) async fn local(
    State(context): State<Context>,
    Path(slug): Path<String>,
    viewer: Viewer,
    visitor: Visitor,
    headers: HeaderMap,
    query: RiverQuery,
) -> Result<Response, PageError> {
    let roster = Some(RosterName::Local(super::parse_slug(&slug)?));
    reader::show_river(&context, &viewer, visitor, &headers, RiverQuery { roster, ..query }).await
}

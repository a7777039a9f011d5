//! Feeds and reading lists: every route of Federated Wiki Feeds, and RSS for every river.

mod address;
mod write;

pub(crate) use address::{Address, Format};
use axum::{
    extract::{Request, State},
    handler::Handler,
    http::{Method, StatusCode, header},
    response::{IntoResponse, Response},
};

use crate::{
    cache::Depends, context::Context, failure::Failure, reader, rosters::RosterName,
    visitor::Visitor,
};

/// Most of these paths begin with a host, so they are tried after all of the app's own.
pub(crate) async fn fallback(
    State(context): State<Context>,
    visitor: Visitor,
    request: Request,
) -> Response {
    let path_and_query = request.uri().path_and_query().map_or("/", |both| both.as_str());
    let address = match Address::parse(path_and_query) {
        Ok(Some(address)) => address,
        Ok(None) => return Box::pin(reader::not_found.call(request, context)).await,
        Err(failure) => return failure.into_response(),
    };
    if !matches!(*request.method(), Method::GET | Method::HEAD) {
        return (
            [(header::ALLOW, "GET, HEAD")],
            Failure::new(StatusCode::METHOD_NOT_ALLOWED, "feeds can only be read"),
        )
            .into_response();
    }
    let (parts, _) = request.into_parts();
    let asked = parts.uri.path_and_query().map_or("/", |both| both.as_str());
    serve(&context, &address, asked, visitor, &parts.headers).await.into_response()
}

async fn serve(
    context: &Context,
    address: &Address,
    asked: &str,
    visitor: Visitor,
    headers: &header::HeaderMap,
) -> Result<Response, Failure> {
    let depends = match address {
        Address::Site(host) => Depends::Site(host.clone()),
        Address::AllWikis { .. }
        | Address::RosterPage(_)
        | Address::River { format: Format::Opml, .. } => Depends::Lists,
        Address::River { .. } => Depends::River,
    };
    if let Address::River { query, .. } = address
        && let Some(name @ RosterName::Wiki(_)) = &query.roster
    {
        // Asking keeps a wiki's roster active, even when the answer is ready.
        Box::pin(context.roster(name, visitor)).await?;
    }
    let build = async { Box::pin(context.write_feed(address, Some(visitor))).await };
    let response =
        context.cached(asked.into(), depends, address.content_type(), headers, build).await?;
    if let Address::River { format: Format::Rss, query } = address {
        Box::pin(context.keep_watching(query, asked)).await;
    }
    Ok(response)
}

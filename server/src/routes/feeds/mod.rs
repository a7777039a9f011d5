//! Feeds and reading lists: every route of Federated Wiki Feeds, RSS for every river, and our pages as a wiki site.

use std::{
    sync::Arc,
    time::{Duration, UNIX_EPOCH},
};

use axum::{
    extract::State,
    http::{HeaderValue, Method, StatusCode, Uri, header},
    response::{IntoResponse, Response},
};
use headers::{HeaderMapExt, LastModified};
use protocol::text::shorten;
use service::{
    Services,
    feeds::{Address, Feed},
};

use crate::http::{
    cache::Cacheable,
    context::Anonymous,
    failure::{Failure, PageError},
};

/// Serves the feeds. Most of their paths begin with a host, so they are tried after all other
/// routes.
pub async fn fallback(
    State(services): State<Arc<Services>>,
    Anonymous(viewer): Anonymous,
    method: Method,
    uri: Uri,
) -> Result<Response, Failure> {
    let Some(address) = Address::parse(uri.path_and_query().map_or("/", |both| both.as_str()))?
    else {
        let why = format!("there is no page at {}", shorten(uri.path(), 80));
        return Ok(PageError(Failure::not_found(why)).into_response());
    };
    if !matches!(method, Method::GET | Method::HEAD) {
        let refusal = Failure::new(StatusCode::METHOD_NOT_ALLOWED, "feeds can only be read");
        return Ok(([(header::ALLOW, "GET, HEAD")], refusal).into_response());
    }
    let Feed { bytes, link_header } = Box::pin(services.feeds.read(viewer, &address)).await?;
    let mut answer = Cacheable::new(bytes, address.content_type(), address.depends());
    let links = link_header.and_then(|links| HeaderValue::try_from(links).ok());
    answer.headers.extend(links.map(|links| (header::LINK, links)));
    if address == Address::Sitemap {
        // A wiki's client discards a sitemap whose `Last-Modified` is missing, or no later than
        // that of its copy.
        let date = UNIX_EPOCH + Duration::from_millis(services.base.now().0.unsigned_abs());
        answer.headers.typed_insert(LastModified::from(date));
    }
    Ok(answer.into_response())
}

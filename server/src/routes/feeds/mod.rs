//! Feeds and reading lists: every route of Federated Wiki Feeds, RSS for every river, and our pages as a wiki site.

use std::time::{Duration, UNIX_EPOCH};

use axum::{
    extract::{Request, State},
    http::{HeaderMap, Method, StatusCode, header},
    response::{IntoResponse, Response},
};
use headers::{HeaderMapExt, LastModified};
use protocol::text::shorten;
use service::{Viewer, feeds::Address};

use crate::{
    http::{
        cache::Key,
        failure::{Failure, PageError},
        reception::Anonymous,
    },
    state::{AppState, Components},
};

/// Most of these paths begin with a host, so they are tried after all of the app's own.
pub async fn fallback(
    State(state): State<AppState>,
    Anonymous(viewer): Anonymous,
    request: Request,
) -> Response {
    let (request, _) = request.into_parts();
    let asked = request.uri.path_and_query().map_or("/", |both| both.as_str());
    match Address::parse(asked) {
        Ok(Some(_)) if !matches!(request.method, Method::GET | Method::HEAD) => {
            let refusal = Failure::new(StatusCode::METHOD_NOT_ALLOWED, "feeds can only be read");
            ([(header::ALLOW, "GET, HEAD")], refusal).into_response()
        }
        Ok(Some(address)) => {
            serve(&state.0, viewer, &address, &request.headers).await.into_response()
        }
        Ok(None) => {
            let path = shorten(request.uri.path(), 80);
            PageError(Failure::not_found(format!("there is no page at {path}"))).into_response()
        }
        Err(error) => Failure::from(error).into_response(),
    }
}

async fn serve(
    Components { services, cache, .. }: &Components,
    viewer: Viewer,
    address: &Address,
    headers: &HeaderMap,
) -> Result<Response, Failure> {
    let feeds = &services.feeds;
    let prepare = async { Ok(()) };
    let build = async { Ok(Box::pin(feeds.read(viewer, address)).await?.bytes) };
    let now = services.base.now();
    let key = match address.renewed_every() {
        Some(period) => Key::Timed { address: address.clone(), since: now.floor(period).0 },
        None => Key::Feed(address.clone()),
    };
    let mut response = cache.answer(viewer, key, headers, prepare, build).await?;
    if *address == Address::Sitemap {
        // A wiki's client throws away a sitemap that has no such date, or no later one.
        let date = UNIX_EPOCH + Duration::from_millis(now.0.unsigned_abs());
        response.headers_mut().typed_insert(LastModified::from(date));
    }
    Ok(response)
}

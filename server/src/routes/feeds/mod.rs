//! Feeds and reading lists: every route of Federated Wiki Feeds, and RSS for every river.

use axum::{
    extract::{Request, State},
    http::{HeaderMap, Method, StatusCode, header},
    response::{IntoResponse, Response},
};
use policy::settings::HOUR;
use protocol::text::shorten;
use service::{
    Viewer,
    feeds::{Address, Format},
};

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
            serve(&state.0, viewer, &address, asked, &request.headers).await.into_response()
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
    asked: &str,
    headers: &HeaderMap,
) -> Result<Response, Failure> {
    let feeds = &services.feeds;
    feeds.note_asked(viewer, address).await?;
    let prepare = async { Box::pin(feeds.prepare(viewer, address)).await };
    let build = async { Box::pin(feeds.write(viewer, address)).await };
    let key = match address.clone() {
        address @ Address::Digest { .. } => {
            Key::Digest { address, hour: services.base.now().floor(HOUR).0 }
        }
        address => Key::Feed(address),
    };
    let response = cache.answer(viewer, key, headers, prepare, build).await?;
    if let Address::River { format: Format::Rss, query } = address {
        Box::pin(services.hub.keep_watching(viewer, query, asked)).await;
    }
    Ok(response)
}

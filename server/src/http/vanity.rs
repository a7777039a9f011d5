//! Vanity hosts, which are extra host names that each serve one of our paths.

use axum::{
    extract::Request,
    http::{StatusCode, Uri, header},
    response::{IntoResponse, Response},
};
use protocol::{Host, VanityHost};

/// Rewrites `/` on a vanity host to that host's path, and redirects that path on any other host to
/// the vanity host.
pub fn apply_vanity(hosts: &[VanityHost], request: &mut Request) -> Option<Response> {
    if hosts.is_empty() {
        return None;
    }
    let asked =
        request.headers().get(header::HOST).and_then(|host| Host::parse(host.to_str().ok()?).ok());
    let own = hosts.iter().find(|vanity| {
        asked.as_ref().is_some_and(|asked| vanity.host.clone().inheriting_port(asked) == *asked)
    });
    let path = request.uri().path();
    let query = request.uri().query().map(|query| format!("?{query}")).unwrap_or_default();
    match own {
        Some(own) if path == "/" => {
            let query = if own.path.contains('?') { query.replacen('?', "&", 1) } else { query };
            *request.uri_mut() = format!("{}{query}", own.path).parse::<Uri>().ok()?;
            None
        }
        Some(own) if path == own.path => None,
        _ => hosts
            .iter()
            .find(|vanity| vanity.path == path)
            .map(|vanity| moved(&format!("{}/{query}", vanity.host.origin(vanity.scheme)))),
    }
}

fn moved(to: &str) -> Response {
    (StatusCode::MOVED_PERMANENTLY, [(header::LOCATION, to)]).into_response()
}

//! Handling one request: find its site, apply that site's behaviour, and record the request.

use std::{convert::Infallible, time::Duration};

use axum::{
    body::Body,
    extract::{ConnectInfo, State},
    http::{HeaderMap, StatusCode, Uri},
    response::{IntoResponse, Response},
};
use bytes::Bytes;
use futures::stream;
use protocol::{Host, Scheme};
use tokio::time::{Instant, sleep};

use super::{Shared, asked::Asked, connection::Line, hub, services, wiki_routes};
use crate::world::{
    World,
    behaviour::{Answer, Behaviour},
    record::{Request, copy_headers, keep},
};

const DRIP_EVERY: Duration = Duration::from_millis(20);
const PARKED: &str = "<!DOCTYPE html><title>For sale</title><h1>This domain is for sale</h1>";

pub(super) async fn handle(
    State(world): State<Shared>,
    ConnectInfo(line): ConnectInfo<Line>,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let Some(host) = headers.get("host").and_then(|host| host.to_str().ok()?.parse().ok()) else {
        return StatusCode::BAD_REQUEST.into_response();
    };
    let scheme = if line.secure { Scheme::Https } else { Scheme::Http };
    let asked = Asked { host, scheme, uri, headers, body };
    let open = Open::count(&world, &asked.host);
    let (behaviour, answer, latency, notified_feed) = {
        let mut world = world.lock();
        let behaviour = world.behaviour(&asked.host, asked.uri.path());
        let answer = answer(&mut world, &asked, &behaviour);
        let request = Request {
            host: asked.host.clone(),
            path: asked.uri.path().to_owned(),
            secure: line.secure,
            at: Instant::now(),
            status: answer.as_ref().map(|answer| answer.status),
            at_once: open.at_once,
            headers: copy_headers(&asked.headers),
        };
        keep(&mut world.record.requests, request);
        (behaviour, answer, world.latency.clone(), world.feed_to_fetch.take())
    };
    if let Some(feed) = notified_feed {
        tokio::spawn(hub::fetch(world.clone(), feed));
    }
    if let Some(latency) = latency {
        sleep(rand::random_range(latency)).await;
    }
    match behaviour {
        Behaviour::Slow(delay) => sleep(delay).await,
        Behaviour::Hang => line.hang_up.cancelled().await,
        Behaviour::Drip => return drip(),
        Behaviour::Trickle(span) => {
            return answer.map_or_else(|| hang_up(&line), |answer| trickle(answer, span, open));
        }
        _ => {}
    }
    answer.map_or_else(|| hang_up(&line), respond)
}

fn answer(world: &mut World, asked: &Asked, behaviour: &Behaviour) -> Option<Answer> {
    let is_plain = asked.scheme == Scheme::Http;
    let Asked { host, uri, .. } = asked;
    Some(match behaviour {
        Behaviour::Hang | Behaviour::Drip | Behaviour::HangUp => return None,
        Behaviour::HttpsOnly if is_plain => return None,
        Behaviour::RedirectsToHttps if is_plain => {
            Answer::redirect(&format!("https://{host}{uri}"))
        }
        Behaviour::HttpsBeside(answer) if is_plain => answer.clone(),
        Behaviour::Answer(answer) => answer.clone(),
        Behaviour::MovedTo(target) => Answer::redirect(&format!("http://{target}{}", uri.path())),
        Behaviour::SameAs(canonical) => {
            let behaviour = world.behaviour(canonical, uri.path());
            return answer(world, &Asked { host: canonical.clone(), ..asked.clone() }, &behaviour);
        }
        Behaviour::Parked => Answer::html(PARKED),
        Behaviour::LoginOnly => wiki_routes::login_required(uri.path()),
        _ if world.wikis.contains_key(host) => wiki_routes::answer(world, asked),
        _ => match world.instances.get(host) {
            Some(instance) => {
                let query = uri.query().unwrap_or_default();
                instance.answer(&host.origin(asked.scheme), uri.path(), query)
            }
            None => services::answer(world, asked),
        },
    })
}

fn respond(answer: Answer) -> Response {
    let mut response = Response::builder().status(answer.status);
    for (name, value) in answer.headers {
        response = response.header(name, value);
    }
    response.body(answer.body.into()).unwrap_or_else(|error| {
        (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response()
    })
}

/// Drops the connection. The response that this returns is never written.
fn hang_up(line: &Line) -> Response {
    line.hang_up.cancel();
    Response::default()
}

fn drip() -> Response {
    let spaces = stream::unfold((), |()| async {
        sleep(DRIP_EVERY).await;
        Some((Ok::<_, Infallible>(" "), ()))
    });
    Body::from_stream(spaces).into_response()
}

/// Sends the body in ten parts over `span`, the first of them at once.
fn trickle(answer: Answer, span: Duration, open: Open) -> Response {
    let part_size = answer.body.len().div_ceil(10);
    let parts = stream::unfold(
        (answer.body.clone(), Duration::ZERO, open),
        move |(mut rest, pause, open)| async move {
            if rest.is_empty() {
                return None;
            }
            sleep(pause).await;
            let part = rest.split_to(part_size.min(rest.len()));
            Some((Ok::<_, Infallible>(part), (rest, span / 9, open)))
        },
    );
    respond(answer).map(|_| Body::from_stream(parts))
}

/// Counts a request among its domain's open ones until it is dropped.
struct Open {
    world: Shared,
    domain: String,
    at_once: usize,
}

impl Open {
    fn count(world: &Shared, host: &Host) -> Self {
        let domain = host.domain().to_owned();
        let mut locked = world.lock();
        let open = locked.record.open_by_domain.entry(domain.clone()).or_default();
        *open += 1;
        Self { world: world.clone(), domain, at_once: *open }
    }
}

impl Drop for Open {
    fn drop(&mut self) {
        if let Some(open) = self.world.lock().record.open_by_domain.get_mut(&self.domain) {
            *open -= 1;
        }
    }
}

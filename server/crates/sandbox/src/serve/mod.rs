//! The sandbox's side of the wire: HTTP, TLS and DNS.

mod asked;
mod connection;
mod dns;
mod flag;
mod hub;
mod request;
pub(crate) mod services;
mod tls;
mod view;
mod wiki_routes;

use std::{io, sync::Arc};

use axum::Router;
use connection::{Line, SandboxListener};
use parking_lot::Mutex;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use crate::world::World;

pub(crate) use dns::dns;
pub(crate) use tls::Authority;

type Shared = Arc<Mutex<World>>;

/// Serves in the background until `stop`.
pub(crate) fn http(
    listener: TcpListener,
    world: Shared,
    authority: Arc<Authority>,
    stop: CancellationToken,
) -> io::Result<()> {
    let listener = SandboxListener::new(listener, world.clone(), authority, stop.clone())?;
    let routes = Router::new().fallback(request::handle).with_state(world);
    let server = axum::serve(listener, routes.into_make_service_with_connect_info::<Line>());
    tokio::spawn(stop.run_until_cancelled_owned(server.into_future()));
    Ok(())
}

//! Accepting connections. `axum::serve` would wait for ever on a client that never ends its request.

use std::{convert::Infallible, net::SocketAddr, pin::pin, time::Duration};

use axum::{body::Body, extract::ConnectInfo, serve::Listener};
use futures::FutureExt;
use hyper::{Request, body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::routes::FrontDoor;

/// An idle connection ends after this too, so it is longer than the minute that nginx keeps one.
const TIME_FOR_HEADERS: Duration = Duration::from_secs(75);

/// Serves until `stop`, and then until the requests under way are answered.
pub(crate) async fn serve(mut listener: TcpListener, door: FrontDoor, stop: &CancellationToken) {
    let connections = TaskTracker::new();
    while let Some((stream, peer)) = stop.run_until_cancelled(Listener::accept(&mut listener)).await
    {
        // A token each, since a shared one is a lock that every request would take.
        connections.spawn(converse(stream, peer, door.clone(), stop.child_token()));
    }
    drop(listener);
    connections.close();
    connections.wait().await;
}

async fn converse(stream: TcpStream, peer: SocketAddr, door: FrontDoor, stop: CancellationToken) {
    let _only_slower_without = stream.set_nodelay(true);
    let service = service_fn(|mut request: Request<Incoming>| {
        request.extensions_mut().insert(ConnectInfo(peer));
        // Boxed, or an open stream would keep the room for it.
        Box::pin(door.answer(request.map(Body::new)).map(Ok::<_, Infallible>))
    });
    let mut connection = pin!(
        http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(TIME_FOR_HEADERS)
            .serve_connection(TokioIo::new(stream), service)
    );
    if stop.run_until_cancelled(connection.as_mut()).await.is_none() {
        connection.as_mut().graceful_shutdown();
        let _the_client_has_gone = connection.await;
    }
}

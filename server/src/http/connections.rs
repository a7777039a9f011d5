//! Accepting connections. `axum::serve` would wait for ever on a client that never ends its request,
//! and let clients take every open file.

use std::{
    convert::Infallible,
    net::SocketAddr,
    pin::pin,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use axum::{
    body::{Body, HttpBody},
    extract::ConnectInfo,
    response::Response,
    serve::Listener,
};
use hyper::{Request, body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use policy::rules::cost::LONGEST_STALL;
use protocol::TroubleKind;
use service::status::Status;
use tokio::{
    net::{TcpListener, TcpStream},
    sync::{OwnedSemaphorePermit, Semaphore},
    time::{Instant, sleep_until},
};
use tokio_io_timeout::TimeoutWriter;
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tower::{ServiceExt, util::BoxCloneSyncService};
use tower_http::timeout::DeadlineBody;

const TIME_FOR_BODY: Duration = Duration::from_secs(300);
/// How long a client has to send its headers. An idle connection also ends after this, so it is
/// longer than the minute for which nginx keeps one.
const TIME_FOR_HEADERS: Duration = Duration::from_secs(75);
/// How long a new client has to send its headers while others are waiting for a connection.
const TIME_FOR_HEADERS_WHEN_FULL: Duration = Duration::from_secs(1);

/// The open files that the crawler and the database may need at once.
const OWN_FILES: u64 = 1024;

/// The router, with the layers around it.
pub type App = BoxCloneSyncService<Request<Body>, Response, Infallible>;

/// Serves until `stop`, and then until the requests under way are answered.
pub(crate) async fn serve(
    mut listener: TcpListener,
    app: App,
    status: &Arc<Status>,
    stop: &CancellationToken,
) {
    let connections = TaskTracker::new();
    let permits = Arc::new(Semaphore::new(most_connections()));
    let mut leave = stop.child_token();
    let accepting = async {
        loop {
            let (stream, peer) = Listener::accept(&mut listener).await;
            let permit = match permits.clone().try_acquire_owned() {
                Ok(permit) => Some(permit),
                Err(_) => make_room(&permits, &mut leave, status, stop).await,
            };
            // Each connection gets its own token, since a shared one is a lock that every request
            // would take.
            connections.spawn(serve_connection(
                stream,
                peer,
                app.clone(),
                leave.child_token(),
                permit,
            ));
        }
    };
    stop.run_until_cancelled(accepting).await;
    drop(listener);
    connections.close();
    connections.wait().await;
}

/// Asks every connection to close once it is idle, and waits for a free permit.
async fn make_room(
    permits: &Arc<Semaphore>,
    leave: &mut CancellationToken,
    status: &Arc<Status>,
    stop: &CancellationToken,
) -> Option<OwnedSemaphorePermit> {
    std::mem::replace(leave, stop.child_token()).cancel();
    let message = format!(
        "clients hold all {} connections that our open files allow them, so idle ones are closed. \
         The crawler keeps files of its own. Raise the limit (`ulimit -n`, or LimitNOFILE in systemd)",
        most_connections()
    );
    let status = status.clone();
    tokio::spawn(async move { status.note_trouble(TroubleKind::Files, message).await });
    permits.clone().acquire_owned().await.ok()
}

async fn serve_connection(
    stream: TcpStream,
    peer: SocketAddr,
    app: App,
    leave: CancellationToken,
    _permit: Option<OwnedSemaphorePermit>,
) {
    let _only_slower_without = stream.set_nodelay(true);
    let mut socket = Box::pin(TimeoutWriter::new(stream));
    socket.as_mut().set_timeout_pinned(Some(LONGEST_STALL));
    let accepted_at = Instant::now();
    let has_asked = AtomicBool::new(false);
    let service = service_fn(|mut request: Request<Incoming>| {
        has_asked.store(true, Ordering::Relaxed);
        request.extensions_mut().insert(ConnectInfo(peer));
        app.clone().oneshot(request.map(|body| match body.is_end_stream() {
            true => Body::empty(),
            false => Body::new(DeadlineBody::new(TIME_FOR_BODY, body)),
        }))
    });
    let mut connection = pin!(
        http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(TIME_FOR_HEADERS)
            .serve_connection(TokioIo::new(socket), service)
    );
    let told_to_leave = async {
        leave.cancelled().await;
        if !has_asked.load(Ordering::Relaxed) {
            sleep_until(accepted_at + TIME_FOR_HEADERS_WHEN_FULL).await;
        }
    };
    tokio::select! {
        biased;
        _the_client_has_gone = &mut connection => {}
        () = told_to_leave => if has_asked.load(Ordering::Relaxed) {
            connection.as_mut().graceful_shutdown();
            let _the_client_has_gone = connection.await;
        }
    }
}

/// Returns how many connections clients may have in all, which is what the limit on open files
/// leaves for them.
pub(crate) fn most_connections() -> usize {
    // Asking for a limit of 0 changes nothing and returns the current limit, on every system that
    // has one.
    let files = rlimit::increase_nofile_limit(0)
        .ok()
        .filter(|files| *files > 0)
        .unwrap_or(u64::MAX)
        .min(1 << 24);
    (files - OWN_FILES.min(files * 2 / 3)) as usize
}

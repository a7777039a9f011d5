//! Connections that are plain or TLS on one port, and that a handler can drop unanswered.

use std::{
    io,
    net::SocketAddr,
    pin::Pin,
    sync::Arc,
    task::{Context, Poll},
    time::Duration,
};

use axum::{
    extract::connect_info::Connected,
    serve::{IncomingStream, Listener},
};
use protocol::Host;
use tokio::{
    io::{AsyncRead, AsyncWrite, AsyncWriteExt, ReadBuf},
    net::{TcpListener, TcpStream},
    task::JoinSet,
};
use tokio_rustls::{LazyConfigAcceptor, server::TlsStream};
use tokio_util::{either::Either, sync::CancellationToken};

use super::{Shared, tls::Authority};
use crate::world::drill::Drill;

/// The first byte of every TLS handshake.
const TLS_HELLO: u8 = 0x16;
const PAUSE_WHEN_OUT_OF_SOCKETS: Duration = Duration::from_millis(50);

type Stream = Either<TcpStream, TlsStream<TcpStream>>;

/// What a handler knows of its connection.
#[derive(Clone)]
pub(super) struct Line {
    pub secure: bool,
    /// Cancelling this token stops all reading and writing on the connection.
    pub hang_up: CancellationToken,
}

impl Connected<IncomingStream<'_, SandboxListener>> for Line {
    fn connect_info(incoming: IncomingStream<'_, SandboxListener>) -> Self {
        let Connection { stream, hang_up } = incoming.io();
        Self { secure: matches!(stream, Either::Right(_)), hang_up: hang_up.clone() }
    }
}

pub(super) struct SandboxListener {
    listener: TcpListener,
    address: SocketAddr,
    world: Shared,
    authority: Arc<Authority>,
    stop: CancellationToken,
    /// A task for each new connection waits for the first byte, so that a silent client holds up no
    /// other.
    greetings: JoinSet<Option<Stream>>,
}

impl SandboxListener {
    pub fn new(
        listener: TcpListener,
        world: Shared,
        authority: Arc<Authority>,
        stop: CancellationToken,
    ) -> io::Result<Self> {
        let address = listener.local_addr()?;
        Ok(Self { listener, address, world, authority, stop, greetings: JoinSet::new() })
    }
}

impl Listener for SandboxListener {
    type Io = Connection;
    type Addr = ();

    async fn accept(&mut self) -> (Connection, ()) {
        loop {
            tokio::select! {
                accepted = self.listener.accept() => match accepted {
                    Ok((stream, _)) => {
                        let world = self.world.clone();
                        let authority = self.authority.clone();
                        self.greetings.spawn(greet(stream, self.address.port(), world, authority));
                    }
                    Err(_) => tokio::time::sleep(PAUSE_WHEN_OUT_OF_SOCKETS).await,
                },
                Some(greeted) = self.greetings.join_next() => {
                    if let Ok(Some(stream)) = greeted {
                        return (Connection { stream, hang_up: self.stop.child_token() }, ());
                    }
                }
            }
        }
    }

    fn local_addr(&self) -> io::Result<()> {
        Ok(())
    }
}

async fn greet(
    mut stream: TcpStream,
    port: u16,
    world: Shared,
    authority: Arc<Authority>,
) -> Option<Stream> {
    stream.set_nodelay(true).ok()?;
    let mut first = [0];
    stream.peek(&mut first).await.ok()?;
    if first != [TLS_HELLO] {
        return Some(Either::Left(stream));
    }
    if world.lock().drills.is_on(Drill::CutNetwork) {
        return None;
    }
    let mut handshake = LazyConfigAcceptor::new(Default::default(), stream);
    let start = (&mut handshake).await.ok()?;
    let host = Host::parse(&format!("{}:{port}", start.client_hello().server_name()?)).ok()?;
    if world.lock().site_behaviours.get(&host).is_some_and(|behaviour| behaviour.speaks_tls()) {
        return start.into_stream(authority.server_for(&host)?).await.ok().map(Either::Right);
    }
    // This is how a plain HTTP server answers a TLS handshake.
    stream = start.io;
    stream.write_all(b"HTTP/1.1 400 Bad Request\r\nConnection: close\r\n\r\n").await.ok()?;
    None
}

pub(super) struct Connection {
    stream: Stream,
    hang_up: CancellationToken,
}

impl Connection {
    fn open(&mut self) -> io::Result<Pin<&mut Stream>> {
        if self.hang_up.is_cancelled() {
            return Err(io::ErrorKind::ConnectionAborted.into());
        }
        Ok(Pin::new(&mut self.stream))
    }
}

impl AsyncRead for Connection {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        self.open()?.poll_read(context, buffer)
    }
}

impl AsyncWrite for Connection {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.open()?.poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.open()?.poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.open()?.poll_shutdown(context)
    }
}

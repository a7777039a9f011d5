//! Many open live streams, one of which is never read.

use std::{net::Ipv4Addr, path::Path, time::Duration};

use anyhow::{Context, Result, ensure};
use protocol::{FoundBy, Timestamp};
use sandbox::Sandbox;
use store::NewSite;
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::{TcpSocket, TcpStream},
    task::JoinSet,
    time::{Instant, timeout},
};

use crate::{
    install::{Install, output},
    report,
};

const STREAMS: u32 = 10_000;
const EDITS: usize = 10;
const SETTINGS: &str = "schedule = { fastest = '1s', active = '1s' }";

/// Opens a stream. Each reader has its own loopback address, since streams are limited by address.
async fn open(port: u16, reader: u32) -> Result<BufReader<TcpStream>> {
    let socket = TcpSocket::new_v4()?;
    socket.set_recv_buffer_size(4096)?;
    socket.bind((Ipv4Addr::from_bits(Ipv4Addr::new(127, 1, 0, 1).to_bits() + reader), 0).into())?;
    let mut stream = BufReader::new(socket.connect((Ipv4Addr::LOCALHOST, port).into()).await?);
    stream.write_all(b"GET /api/v1/river/events HTTP/1.1\r\nHost: localhost\r\n\r\n").await?;
    let mut status = String::new();
    stream.read_line(&mut status).await?;
    ensure!(status.contains(" 200 "), "stream {reader} was refused: {status}");
    Ok(stream)
}

/// Returns when the last of the items came.
async fn read_items(stream: BufReader<TcpStream>) -> Result<Instant> {
    let mut lines = stream.lines();
    let mut items = 0;
    while items < EDITS {
        let line = lines.next_line().await?.context("a stream ended")?;
        items += usize::from(line.replace(' ', "") == "event:item");
    }
    Ok(Instant::now())
}

pub async fn measure(binary: &Path) -> Result<()> {
    let sandbox = Sandbox::start().await?;
    let install = Install::new(binary)?;
    let host = sandbox.add_wiki("busy");
    let now = Timestamp::now();
    sandbox.edit(&host, "Welcome Visitors", "Hello.", now);
    install
        .store()
        .await?
        .add_sites(vec![NewSite::wiki(host.clone(), FoundBy::Import)], now)
        .await?;
    output(install.command(&[], SETTINGS)?.args(["crawl", "--once"])).await?;
    let server = install.serve(SETTINGS, &[]).await?;
    let before = server.peak_mb()?;

    let _stalled = open(server.port, 0).await?;
    let mut readers = JoinSet::new();
    for reader in 1..STREAMS {
        readers.spawn(read_items(open(server.port, reader).await?));
    }
    let text = "Long enough to fill the stalled reader's window. ".repeat(20);
    for number in 0..EDITS {
        tokio::time::sleep(Duration::from_secs(1)).await;
        sandbox.edit(&host, &format!("News {number}"), &text, Timestamp::now());
    }
    let edited_at = Instant::now();
    let ends = timeout(Duration::from_secs(120), readers.join_all()).await;
    let ends = ends.context("a stream missed an item")?.into_iter().collect::<Result<Vec<_>>>()?;
    let slowest = ends.into_iter().max().unwrap_or(edited_at) - edited_at;
    let measured = format!(
        "{:.0} MB more; all that read got {EDITS} of {EDITS} items, the last {:.1} s after its edit",
        server.peak_mb()? - before,
        slowest.as_secs_f64()
    );
    report("10,000 live streams, one stalled", measured);
    Ok(())
}

//! `tributary healthcheck`, for a container that has no other program to ask with.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

use super::report::say;
use crate::settings::Settings;

const PATIENCE: Duration = Duration::from_secs(5);

pub async fn healthcheck(settings: &Settings) -> Result<()> {
    let url = settings.local_address();
    let ask = async {
        // The system takes an unspecified address, such as 0.0.0.0, for its own.
        let mut server = TcpStream::connect(settings.listen).await?;
        server.write_all(b"GET /healthz HTTP/1.0\r\nHost: localhost\r\n\r\n").await?;
        let mut answer = String::new();
        server.take(4096).read_to_string(&mut answer).await.map(|_| answer)
    };
    let answer = tokio::time::timeout(PATIENCE, ask).await.map_err(std::io::Error::from).flatten();
    let answer = answer.with_context(|| format!("no answer from {url}"))?;
    let status = answer.split_whitespace().nth(1).unwrap_or("nothing");
    ensure!(status == "200", "{url} is not healthy: /healthz answered {status}");
    say(format!("{url} is healthy"))
}

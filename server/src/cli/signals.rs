//! Ctrl-C and SIGTERM.

use anyhow::{Result, bail};

/// Drops `command` at a signal, which deletes its unfinished files and undoes its transaction.
pub async fn unless_interrupted(command: impl Future<Output = Result<()>>) -> Result<()> {
    let signal = stop_signal()?;
    tokio::select! {
        ended = Box::pin(command) => ended,
        () = signal => bail!("interrupted, so its work was discarded"),
    }
}

#[cfg(unix)]
pub fn stop_signal() -> Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
pub fn stop_signal() -> Result<impl Future<Output = ()>> {
    Ok(async { _ = tokio::signal::ctrl_c().await })
}

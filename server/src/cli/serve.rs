//! `tributary serve` and `tributary demo`.

use std::{io::ErrorKind, path::PathBuf, time::Duration};

use anyhow::{Context as _, Result, anyhow};
use app::pages::assets::Assets;
use crawler::Crawler;
use protocol::Clock;
use tokio::{
    net::{TcpListener, TcpSocket},
    task::JoinSet,
};

use super::{demo, greeting::introduce, process::Process, signals::stop_signal};
use crate::{
    http::connections,
    routes,
    settings::{Role, Settings},
};

/// How long requests under way get to finish.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(3);

pub async fn serve(mut settings: Settings, assets: &'static Assets) -> Result<()> {
    let listener = match listen(&mut settings) {
        // A crawler can run without a port, so that several can share one machine.
        Err(error) if settings.role == Role::Crawler => {
            eprintln!("Crawling without /healthz and /metrics: {error}");
            None
        }
        bound => Some(bound?),
    };
    run_until_signal(Process::open(settings, Clock::system(), None).await?, listener, assets).await
}

pub async fn demo(
    mut settings: Settings,
    sites: Option<PathBuf>,
    assets: &'static Assets,
) -> Result<()> {
    let listener = listen(&mut settings)?;
    let folder = tempfile::Builder::new()
        .prefix("tributary-demo-")
        .tempdir()
        .context("cannot make a temporary folder")?;
    let (process, _editors) = demo::stage(settings, sites.as_deref(), folder.path()).await?;
    run_until_signal(process, Some(listener), assets).await
}

/// Binds `settings.listen`, and writes back the port that was really given.
pub fn listen(settings: &mut Settings) -> Result<TcpListener> {
    let address = settings.listen;
    let bind = || {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        socket.set_reuseaddr(cfg!(unix))?;
        socket.bind(address)?;
        // After a restart, every open river connects again at once.
        socket.listen(4096)
    };
    let listener = bind().map_err(|error| match error.kind() {
        ErrorKind::AddrInUse => anyhow!(
            "cannot listen on {address}: the port is already in use. Choose another with --listen"
        ),
        _ => anyhow!("cannot listen on {address}: {error}"),
    })?;
    settings.listen = listener.local_addr()?;
    Ok(listener)
}

async fn run_until_signal(
    process: Process,
    listener: Option<TcpListener>,
    assets: &'static Assets,
) -> Result<()> {
    let signal = stop_signal()?;
    introduce(&process, listener.is_some(), assets).await?;
    let stop = process.stop.clone();
    tokio::spawn(async move {
        signal.await;
        stop.cancel();
    });
    let mut tasks = JoinSet::new();
    if let Some(crawler) = process.crawler.clone() {
        let stop = process.stop.clone();
        let process = process.clone();
        tasks.spawn(async move { crawler.run(stop).await });
        tasks.spawn(
            async move { _ = process.stop.run_until_cancelled(keep_notifying(&process)).await },
        );
    }
    tasks.spawn(serve_web(process.clone(), listener, assets));
    // If one task dies, the rest stop too, and the supervisor restarts the process.
    let mut outcome = Ok(());
    while let Some(ended) = tasks.join_next().await {
        process.stop.cancel();
        outcome = outcome.and(ended);
    }
    let _left_to_the_next_start =
        tokio::time::timeout(SHUTDOWN_GRACE, process.store.clone().close()).await;
    Ok(outcome?)
}

/// Serves requests and follows the database until `process.stop`. It does not crawl.
pub async fn serve_web(process: Process, listener: Option<TcpListener>, assets: &'static Assets) {
    let serving = async {
        let Some(listener) = listener else { return process.stop.cancelled().await };
        let app = routes::app(&process.state(assets));
        connections::serve(listener, app, &process.services.status, &process.stop).await;
    };
    let grace_period = async {
        process.stop.cancelled().await;
        tokio::time::sleep(SHUTDOWN_GRACE).await;
    };
    tokio::select! {
        () = serving => {}
        () = grace_period => {}
        () = process.services.live.follow() => {}
        () = run_housekeeping(&process) => {}
    }
}

async fn run_housekeeping(process: &Process) {
    loop {
        // Counting takes longer with more sites, so large installations count less often.
        tokio::time::sleep(Duration::from_secs(
            1 + process.services.status.census().total().unsigned_abs() / 25_000,
        ))
        .await;
        process.services.status.refresh_census().await;
        process.services.base.limits.forget_idle_clients();
        let is_behind = process.crawler.as_ref().is_some_and(Crawler::is_behind);
        process.services.base.line.note_crawler(is_behind);
    }
}

async fn keep_notifying(process: &Process) {
    loop {
        tokio::time::sleep(4 * process.settings.schedule.tick()).await;
        if let Err(error) = process.services.hub.send_notifications().await {
            tracing::debug!(%error, "the hub notifications stay in the outbox");
        }
    }
}

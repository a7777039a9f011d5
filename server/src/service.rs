//! Running: `serve`, `demo` and `crawl --once`.

use std::{
    io::{ErrorKind, IsTerminal},
    net::SocketAddr,
    path::PathBuf,
    time::Duration,
};

use anyhow::{Context as _, Result, anyhow, bail};
use axum::serve::ListenerExt;
use crawler::Clock;
use indicatif::ProgressBar;
use protocol::{SiteKind, text::counted};
use tokio::{
    net::{TcpListener, TcpSocket},
    task::JoinSet,
};

use crate::{
    assets,
    context::{Context, CrawlerState, local_url},
    demo, operator, routes,
    settings::{Role, Settings},
};

/// How long requests under way get to finish.
const FAREWELL: Duration = Duration::from_secs(3);

pub async fn serve(mut settings: Settings) -> Result<()> {
    let listener = match listen(&mut settings) {
        // Several crawlers on one machine need no port each.
        Err(error) if settings.role == Role::Crawler => {
            eprintln!("Crawling without /healthz and /metrics: {error}");
            None
        }
        bound => Some(bound?),
    };
    run_until_signal(Context::open(settings, Clock::system(), None).await?, listener).await
}

pub async fn demo(mut settings: Settings, sites: Option<PathBuf>) -> Result<()> {
    let listener = listen(&mut settings)?;
    let folder = tempfile::Builder::new()
        .prefix("tributary-demo-")
        .tempdir()
        .context("cannot make a temporary folder")?;
    let (context, _editors) = demo::stage(settings, sites.as_deref(), folder.path()).await?;
    run_until_signal(context, Some(listener)).await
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

async fn run_until_signal(context: Context, listener: Option<TcpListener>) -> Result<()> {
    let signal = stop_signal()?;
    introduce(&context, listener.is_some()).await?;
    let stop = context.stop.clone();
    tokio::spawn(async move {
        signal.await;
        stop.cancel();
    });
    let mut tasks = JoinSet::new();
    if let Some(crawler) = context.crawler.clone() {
        let (stop, context) = (context.stop.clone(), context.clone());
        tasks.spawn(async move { crawler.run(stop).await });
        tasks.spawn(
            async move { _ = context.stop.run_until_cancelled(keep_pinging(&context)).await },
        );
    }
    tasks.spawn(serve_web(context.clone(), listener));
    // Should one part die, the rest stops too, and the supervisor starts it all afresh.
    let mut outcome = Ok(());
    while let Some(ended) = tasks.join_next().await {
        context.stop.cancel();
        outcome = outcome.and(ended);
    }
    let _left_to_the_next_start =
        tokio::time::timeout(FAREWELL, context.store.clone().close()).await;
    Ok(outcome?)
}

/// Serves requests and follows the database until `context.stop`. It does not crawl.
pub async fn serve_web(context: Context, listener: Option<TcpListener>) {
    let serving = async {
        let Some(listener) = listener else { return context.stop.cancelled().await };
        let listener = listener.tap_io(|connection| _ = connection.set_nodelay(true));
        let app =
            routes::router(context.clone()).into_make_service_with_connect_info::<SocketAddr>();
        let _never_fails = axum::serve(listener, app)
            .with_graceful_shutdown(context.stop.clone().cancelled_owned())
            .await;
    };
    let farewell = async {
        context.stop.cancelled().await;
        tokio::time::sleep(FAREWELL).await;
    };
    tokio::select! {
        () = serving => {}
        () = farewell => {}
        () = context.live.follow(&context.store, context.settings.schedule.tick()) => {}
        () = context.store.relay_notifications() => {}
        () = keep_house(&context) => {}
    }
}

async fn keep_house(context: &Context) {
    loop {
        // Counting takes longer the more there is to count.
        tokio::time::sleep(Duration::from_secs(
            1 + context.census().total().unsigned_abs() / 25_000,
        ))
        .await;
        context.refresh_census().await;
        context.limits.forget_idle_clients();
    }
}

async fn keep_pinging(context: &Context) {
    loop {
        tokio::time::sleep(4 * context.settings.schedule.tick()).await;
        if let Err(error) = context.send_pings().await {
            tracing::debug!(%error, "the pings stay in the outbox");
        }
    }
}

#[cfg(unix)]
fn stop_signal() -> Result<impl Future<Output = ()>> {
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
fn stop_signal() -> Result<impl Future<Output = ()>> {
    Ok(async { _ = tokio::signal::ctrl_c().await })
}

async fn introduce(context: &Context, is_listening: bool) -> Result<()> {
    let (settings, census) = (&context.settings, context.census());
    let mut lines = Vec::new();
    if is_listening {
        lines.push(format!("Listening on {}", local_url(settings.listen)));
    }
    let lifetime = if context.sandbox.is_some() { " (deleted on exit)" } else { "" };
    lines.push(format!("Data in {}{lifetime}", context.store.location()));
    let count = |kind, noun| counted(census.count(Some(kind), None) as usize, noun);
    let mut known = count(SiteKind::Wiki, "known wiki");
    if census.count(Some(SiteKind::Instance), None) > 0 {
        known = format!("{known} and {}", count(SiteKind::Instance, "instance"));
    }
    lines.push(match &settings.directory_url {
        _ if settings.role == Role::Web => {
            "Not crawling: that is left to a process with --role crawler".into()
        }
        _ if context.sandbox.is_some() => {
            "Crawling a simulated federation on loopback: nothing leaves this machine".into()
        }
        Some(directory) => format!("Crawling {known}, and those in the directory at {directory}"),
        None if census.total() == 0 => {
            "Nothing to crawl yet: add a wiki with `tributary add HOST`".into()
        }
        None => format!("Crawling {known}"),
    });
    if settings.role != Role::Crawler {
        lines.extend(operator::sign_in_link(context).await?.map(|link| format!("Sign in: {link}")));
        if assets::SCRIPT.is_none() {
            eprintln!(
                "WARNING: this build has no WASM, so pages are not live. Run `rustup target add wasm32-unknown-unknown` and build again."
            );
        }
    }
    // A closed pipe is no reason to stop serving.
    let _unread = std::io::Write::write_all(
        &mut std::io::stdout(),
        format!("{}\n", lines.join("\n")).as_bytes(),
    );
    Ok(())
}

pub async fn crawl_once(settings: Settings) -> Result<()> {
    let context =
        Context::open(Settings { role: Role::Crawler, ..settings }, Clock::system(), None).await?;
    let crawler = context.crawler.clone().context("this process has no crawler")?;
    let bar =
        if std::io::stderr().is_terminal() { ProgressBar::new(0) } else { ProgressBar::hidden() };
    bar.set_style(indicatif::ProgressStyle::with_template("{wide_bar} {msg}")?);
    let crawl = crawler.crawl_once(|progress| {
        bar.set_position(progress.sites_checked + progress.pages_read);
        bar.set_message(format!("{} sites, {} pages", progress.sites_checked, progress.pages_read));
    });
    let estimate = async {
        loop {
            context.refresh_census().await;
            let unread = context.store.unread_pages().await.unwrap_or(0).unsigned_abs();
            bar.set_length((bar.position() + unread).max(context.census().total().unsigned_abs()));
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
    };
    let progress = tokio::select! {
        progress = crawl => progress?,
        never = estimate => never,
    };
    bar.finish_and_clear();
    context.send_pings().await?;
    let (sites, pages) = (
        counted(progress.sites_checked as usize, "site"),
        counted(progress.pages_read as usize, "page"),
    );
    println!("Checked {sites} ({} with an error) and read {pages}.", progress.sites_failed);
    let status = context.status().await?;
    context.store.clone().close().await?;
    match status.notice {
        Some(notice) if status.crawler == CrawlerState::Paused => bail!("{notice}"),
        _ => Ok(()),
    }
}

//! `tributary crawl --once`.

use std::{io::IsTerminal, time::Duration};

use anyhow::{Context as _, Result, bail};
use indicatif::ProgressBar;
use protocol::{Clock, text::counted};
use service::status::CrawlerState;

use super::{process::Process, report::say};
use crate::settings::{Role, Settings};

pub async fn crawl_once(settings: Settings) -> Result<()> {
    let process =
        Process::open(Settings { role: Role::Crawler, ..settings }, Clock::system(), None).await?;
    let crawler = process.crawler.clone().context("this process has no crawler")?;
    let bar =
        if std::io::stderr().is_terminal() { ProgressBar::new(0) } else { ProgressBar::hidden() };
    bar.set_style(indicatif::ProgressStyle::with_template("{wide_bar} {msg}")?);
    let crawl = crawler.crawl_once(|progress| {
        bar.set_position(progress.sites_checked + progress.pages_read);
        bar.set_message(format!("{} sites, {} pages", progress.sites_checked, progress.pages_read));
    });
    let estimate = async {
        loop {
            process.services.status.refresh_census().await;
            let unread = process.store.unfetched_pages().await.unwrap_or(0).unsigned_abs();
            bar.set_length(
                (bar.position() + unread)
                    .max(process.services.status.census().total().unsigned_abs()),
            );
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
    };
    let progress = tokio::select! {
        progress = crawl => progress?,
        never = estimate => never,
    };
    bar.finish_and_clear();
    process.services.hub.send_notifications().await?;
    let (sites, pages) = (
        counted(progress.sites_checked as usize, "site"),
        counted(progress.pages_read as usize, "page"),
    );
    say(format!("Checked {sites} ({} with an error) and read {pages}.", progress.sites_failed))?;
    let status = process.services.status.report().await?;
    process.store.clone().close().await?;
    match status.notice {
        Some(notice) if status.crawler == CrawlerState::Paused => bail!("{notice}"),
        _ => Ok(()),
    }
}

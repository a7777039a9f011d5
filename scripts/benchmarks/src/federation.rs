//! A federation of today's size, crawled once for the rows that need it.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use protocol::{Host, SiteState, Timestamp};
use sandbox::Sandbox;
use sea_orm::sqlx;

use crate::{
    install::{CAPPED, Install, Server, until},
    report,
};

const WIKIS: usize = 2_500;
const PAGES: usize = 60_000;

pub struct Federation {
    pub sandbox: Sandbox,
    pub hosts: Vec<Host>,
    pub install: Install,
    first_crawl: String,
    writing: String,
}

impl Federation {
    pub async fn crawl(binary: &Path) -> Result<Self> {
        let sandbox = Sandbox::start().await?;
        let install = Install::new(binary)?;
        let hosts = sandbox.populate(WIKIS, PAGES, 1, Timestamp::now());
        let store = install.store().await?;
        let started = Instant::now();
        let flags = ["--directory-url", &sandbox.directory_url()];
        let server = install.serve("crawl.background_rate = 0", &flags).await?;
        let is_read = async || {
            let census = store.census(Timestamp::UNDATED).await.unwrap_or_default();
            // One wiki in twenty is dead.
            census.in_state(SiteState::Up) as usize >= WIKIS * 19 / 20 - 1
                && store.unfetched_pages().await.is_ok_and(|unread| unread == 0)
        };
        until("the first crawl", Duration::from_secs(1800), is_read).await?;
        let took = started.elapsed();
        let peak = server.peak_mb()?;
        let cpu = server.cpu_seconds()?;
        let count = "SELECT count(*) FROM pages WHERE search_position IS NOT NULL";
        let read: i64 = sqlx::query_scalar(count).fetch_one(&mut install.connect().await?).await?;
        ensure!(read as usize > PAGES * 99 / 100, "only {read} pages were read");
        let written = server.written()? / 1e6;
        let size = store.size_in_bytes().await? as f64 / 1e6;
        let writing =
            format!("{:.1}× the database: {written:.0} against {size:.0} MB", written / size);
        let first_crawl = format!(
            "{peak:.0} MB at the peak; {read} pages read in {} s, with {cpu:.0} s of CPU",
            took.as_secs()
        );
        Ok(Self { sandbox, hosts, install, first_crawl, writing })
    }

    pub fn report_first_crawl(&self) {
        report("first crawl: 2,500 wikis, 60,000 pages", self.first_crawl.clone());
        report("written to disk in that crawl", self.writing.clone());
    }

    pub async fn idle(&self) -> Result<()> {
        let launcher = [CAPPED, &["taskset", "-c", "0"]].concat();
        let server = Server::start(self.install.command(&launcher, "")?, &[]).await?;
        // This waits until the sites that fell due while no server ran have been checked.
        tokio::time::sleep(Duration::from_secs(20)).await;
        let (share, overdue) = server.watch(Duration::from_secs(60)).await?;
        let peak = server.peak_mb()?;
        report(
            "that federation, idle, on one core, capped at 512 MB",
            format!("{share:.1}% of the core; {peak:.0} MB; {overdue} overdue"),
        );
        Ok(())
    }
}

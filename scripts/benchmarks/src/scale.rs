//! How pages, queries and memory grow with the number of sites and items.

use std::{path::Path, time::Duration};

use anyhow::{Context, Result, ensure};
use protocol::search::Query;
use store::Filter;

use crate::{
    archive::Archive,
    compare_ms,
    install::{Server, WEB_ONLY, client},
    median, report, time_ms,
};

impl Archive {
    /// Returns a job that reads a page of 50 items, and fails if that scans a table.
    async fn reading(&self, view: View, items: usize) -> Result<impl AsyncFn() -> Result<()>> {
        let mut filter = Filter::default();
        let mut before = None;
        match view {
            View::First => {}
            View::Deep => {
                let middle = self.store.item(items as i64 / 2).await?.context("no such item")?;
                before = Some(middle.position);
            }
            View::Roster => filter.sites = Some(self.hosts[..500].to_vec()),
            View::QuietRoster => filter.sites = Some(self.hosts[self.hosts.len() - 500..].to_vec()),
            View::Search => filter.query = Some(Query::parse("clay kiln")),
        }
        let plan = self.store.river_plan(&filter, before).await?;
        let scans = |step: &&String| {
            ["items", "pages", "sites"]
                .iter()
                .any(|table| step.starts_with(&format!("SCAN {table}")))
        };
        ensure!(plan.iter().find(scans).is_none(), "a table is scanned: {plan:?}");
        Ok(async move || {
            ensure!(self.store.river(&filter, before, 50).await?.len() == 50, "a short page");
            Ok(())
        })
    }
}

#[derive(Clone, Copy)]
enum View {
    First,
    Deep,
    Roster,
    QuietRoster,
    Search,
}

pub async fn dashboard(binary: &Path) -> Result<()> {
    let (small, large) =
        (Archive::new(binary, 1_000, 1_000).await?, Archive::new(binary, 100_000, 1_000).await?);
    let (small, large) = (small.install.serve("", &[]).await?, large.install.serve("", &[]).await?);
    let client = client()?;
    let load = async |server: &Server| {
        client.get(server.url("/dashboard")).send().await?.error_for_status()?.bytes().await?;
        Ok(())
    };
    let [small, large] = compare_ms(101, || load(&small), || load(&large)).await?;
    let measured = format!("{:.2}×: {large:.1} against {small:.1} ms", large / small);
    report("the dashboard, 100,000 sites against 1,000", measured);
    Ok(())
}

pub async fn export(binary: &Path) -> Result<()> {
    let archive = Archive::new(binary, 100_000, 1_000).await?;
    let server = archive.install.serve("", WEB_ONLY).await?;
    let download = async || {
        let lines =
            server.get("/sites.csv", "identity").await?.split(|byte| *byte == b'\n').count();
        ensure!(lines > 100_000, "only {lines} lines");
        Ok(())
    };
    let mut times = Vec::new();
    for _ in 0..5 {
        // This waits until the visitor's allowance of work has refilled.
        tokio::time::sleep(Duration::from_secs(5)).await;
        times.push(time_ms(download()).await?);
    }
    report("`/sites.csv` at 100,000 sites", format!("{:.2} s", median(times) / 1000.0));
    Ok(())
}

pub async fn queries(binary: &Path) -> Result<()> {
    let small = Archive::new(binary, 2_500, 100_000).await?;
    let large = Archive::new(binary, 2_500, 1_000_000).await?;
    for (what, view) in [
        ("the river's first page", View::First),
        ("a deep page", View::Deep),
        ("a roster of 500 wikis", View::Roster),
        ("a roster of 500 wikis that have fallen quiet", View::QuietRoster),
        ("a search", View::Search),
    ] {
        let (small, large) =
            (small.reading(view, 100_000).await?, large.reading(view, 1_000_000).await?);
        let [small, large] = compare_ms(301, small, large).await?;
        let measured = format!("{:.2}×: {large:.2} against {small:.2} ms", large / small);
        report(&format!("{what}, 1,000,000 items against 100,000"), measured);
    }
    Ok(())
}

pub async fn steady(binary: &Path) -> Result<()> {
    let archive = Archive::new(binary, 100_000, 1_000_000).await?;
    let server = archive.install.serve("", &[]).await?;
    tokio::time::sleep(Duration::from_secs(20)).await;
    for path in ["/", "/river.json", "/river.opml", "/sites", "/dashboard"] {
        server.get(path, "gzip").await?;
    }
    let (share, overdue) = server.watch(Duration::from_secs(60)).await?;
    let measured = format!(
        "{:.0} MB; {overdue} overdue; {share:.0}% of a core; database {} MB",
        server.peak_mb()?,
        archive.store.size_in_bytes().await? / 1_000_000
    );
    report("100,000 sites and 1,000,000 items, steady", measured);
    Ok(())
}

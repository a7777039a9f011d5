//! Readers who open pages, searches and counts that no cache holds: during a first crawl, beside
//! scrapers, and as fast as they can.

use std::{
    cell::Cell,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use futures::future::try_join_all;
use protocol::Timestamp;
use rand::{RngExt, SeedableRng, rngs::SmallRng, seq::IndexedRandom};
use reqwest::{Client, RequestBuilder};
use sandbox::Sandbox;
use sea_orm::sqlx;
use tokio::time::sleep;

use crate::{
    install::{Install, Server, WEB_ONLY, client, client_address, until},
    report,
};

const WIKIS: usize = 2_500;
const PAGES: i64 = 60_000;
const SETTINGS: &str = "service.trusted_proxies = ['127.0.0.0/8']\ncrawl.background_rate = 0";
const SPAN: Duration = Duration::from_secs(40);

/// A server, with the host, slug and title of pages that it has.
struct Library {
    server: Server,
    client: Client,
    pages: Vec<(String, String, String)>,
}

impl Library {
    /// Waits until the crawl has stored this many pages. It asks only what every release can answer.
    async fn once_it_has(count: i64, install: &Install, server: Server) -> Result<Self> {
        let mut database = install.connect().await?;
        let stored = "SELECT count(*) FROM pages WHERE family IS NOT NULL";
        let has_them = async || {
            sqlx::query_scalar::<_, i64>(stored)
                .fetch_one(&mut database)
                .await
                .is_ok_and(|it| it >= count)
        };
        until("the crawl", Duration::from_secs(1800), has_them).await?;
        let sample = "SELECT host, slug, pages.title FROM pages JOIN sites ON sites.id = site_id
                      WHERE family IS NOT NULL ORDER BY host, slug";
        let pages = sqlx::query_as(sample).fetch_all(&mut database).await?;
        Ok(Self { server, client: client()?, pages })
    }

    fn page(&self, rng: &mut SmallRng) -> RequestBuilder {
        let (host, slug, _) = self.pages.choose(rng).cloned().unwrap_or_default();
        self.client.get(self.server.url(&format!("/pages/{host}/{slug}")))
    }

    fn page_search_or_counts(&self, rng: &mut SmallRng) -> RequestBuilder {
        let (host, _, title) = self.pages.choose(rng).cloned().unwrap_or_default();
        match rng.random_range(0..4) {
            0 => {
                self.client.get(self.server.url(&format!("/search?q={}", title.replace(' ', "+"))))
            }
            1 => {
                let form = [
                    ("rivers", format!("\nsite={host}\nconcerning={host}")),
                    ("marks", String::new()),
                ];
                self.client.post(self.server.url("/fn/unread-counts")).form(&form)
            }
            _ => self.page(rng),
        }
    }
}

/// Returns whether it was served rather than refused.
async fn ask(request: RequestBuilder, address: &str) -> Result<bool> {
    let answer =
        request.header("x-forwarded-for", address).header("accept-encoding", "gzip").send().await?;
    let status = answer.status();
    ensure!([200, 429].contains(&status.as_u16()), "{} answered {status}", answer.url());
    answer.bytes().await?;
    Ok(status == 200)
}

/// Each reader asks for something, and then reads for one to three seconds.
async fn read(library: &Library, readers: usize, addresses: usize) -> Result<String> {
    let reader = async |number: usize| {
        let (mut rng, started) = (SmallRng::seed_from_u64(number as u64), Instant::now());
        let (address, mut waits) = (client_address(number, addresses), Vec::new());
        while started.elapsed() < SPAN {
            sleep(Duration::from_millis(rng.random_range(1000..3000))).await;
            let asked_at = Instant::now();
            let was_served = ask(library.page_search_or_counts(&mut rng), &address).await?;
            waits.push((asked_at.elapsed(), was_served));
        }
        anyhow::Ok(waits)
    };
    let mut waits = try_join_all((0..readers).map(reader)).await?.concat();
    waits.sort();
    let within = |percent: usize| waits[(waits.len() * percent).div_ceil(100) - 1].0.as_millis();
    let refused = waits.iter().filter(|(_, was_served)| !was_served).count();
    Ok(format!(
        "{refused} of {} refused; half within {} ms, 99% within {} ms, all within {} ms",
        waits.len(),
        within(50),
        within(99),
        within(100)
    ))
}

/// Each client has an address of its own, and asks for another page as soon as it is answered. It does not end.
async fn scrape(library: &Library, clients: usize, served: &Cell<u32>) -> Result<()> {
    let scraper = async |number: usize| {
        let mut rng = SmallRng::seed_from_u64(1000 + number as u64);
        let address = format!("198.18.{}.{}", number / 250, number % 250);
        for _ in 0..1_000_000 {
            let was_served = ask(library.page(&mut rng), &address).await?;
            served.set(served.get() + u32::from(was_served));
        }
        anyhow::bail!("a scraper ran out")
    };
    try_join_all((0..clients).map(scraper)).await.map(|_: Vec<()>| ())
}

/// With the pages a second that the scrapers got meanwhile.
async fn beside_scrapers<T>(
    library: &Library,
    clients: usize,
    meanwhile: impl Future<Output = Result<T>>,
) -> Result<(T, f64)> {
    let (served, started) = (Cell::new(0), Instant::now());
    let outcome = tokio::select! {
        ended = scrape(library, clients, &served) => ended.and(Err(anyhow::anyhow!("the scrapers stopped"))),
        outcome = meanwhile => outcome,
    }?;
    Ok((outcome, f64::from(served.get()) / started.elapsed().as_secs_f64()))
}

async fn pages_a_second(install: &Install, crawling: Server) -> Result<f64> {
    crawling.kill().await?;
    let library =
        Library::once_it_has(0, install, install.serve(SETTINGS, WEB_ONLY).await?).await?;
    let wait = async || {
        sleep(SPAN / 3).await;
        Ok(())
    };
    // A server may allow a burst at first, so the first round does not count.
    beside_scrapers(&library, 20, wait()).await?;
    Ok(beside_scrapers(&library, 20, wait()).await?.1)
}

/// With `BENCH_BASELINE`, that binary crawls the same federation and serves the busy clients too.
pub async fn measure(binary: &Path) -> Result<()> {
    let (sandbox, install) = (Sandbox::start().await?, Install::new(binary)?);
    sandbox.populate(WIKIS, PAGES as usize, 1, Timestamp::now());
    let (flags, all) = (["--directory-url", &sandbox.directory_url()], PAGES * 99 / 100);

    let library =
        Library::once_it_has(2000, &install, install.serve(SETTINGS, &flags).await?).await?;
    let measured = read(&library, 30, 1).await?;
    ensure!(
        install.store().await?.unfetched_pages().await? > 0,
        "the crawl ended before the readers did"
    );
    report("30 readers behind one address, during a first crawl", measured);

    let library = Library::once_it_has(all, &install, library.server).await?;
    let (measured, scraped) = beside_scrapers(&library, 600, read(&library, 20, 20)).await?;
    let measured = format!("{measured}; the scrapers got {scraped:.0} pages a second");
    report("20 readers beside 600 scrapers", measured);

    let ours = pages_a_second(&install, library.server).await?;
    let mut measured = format!("{ours:.0}");
    if let Some(baseline) = std::env::var_os("BENCH_BASELINE").map(PathBuf::from) {
        let install = Install::new(&baseline)?;
        let library =
            Library::once_it_has(all, &install, install.serve(SETTINGS, &flags).await?).await?;
        let theirs = pages_a_second(&install, library.server).await?;
        measured = format!("{:.1}× the baseline: {ours:.0} against {theirs:.0}", ours / theirs);
    }
    report("uncached pages a second, for 20 busy clients", measured);
    Ok(())
}

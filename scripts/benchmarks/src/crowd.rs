//! Forty anonymous clients who make the most expensive requests, beside a crawl at its full pace.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use futures::future::try_join_all;
use policy::settings::{DAY, HOUR, MINUTE};
use protocol::{Host, Timestamp};
use serde_json::{Value, json};
use store::{Filter, Store};
use tokio::{io::AsyncWriteExt, net::TcpStream, time::sleep};

use crate::{
    archive::Archive,
    crawling::add_wikis,
    install::{CAPPED, Server, client, client_address, until},
    median, report, time_ms,
};

pub const CLIENTS: usize = 40;
const LONG_PAGES: usize = 500;
pub const QUIET: Duration = Duration::from_secs(15);
pub const CROWDED: Duration = Duration::from_secs(45);
/// Settings under which every site is due again long before the crawler gets round to it.
const FLAT_OUT: &str = r#"
service.trusted_proxies = ["127.0.0.0/8"]
schedule = { fastest = "5s", active = "5s", slowest = "5s" }
crawl.background_rate = 0
"#;

/// Returns words that hardly repeat, so that two such texts have little in common.
fn prose(seed: usize, length: usize) -> String {
    let word = |number: usize| {
        format!("{}ing{} ", ["th", "sw", "br", "cl"][number % 4], number * seed % 9973)
    };
    (1..).flat_map(|number| word(number).into_bytes()).take(length).map(char::from).collect()
}

/// Adds a wiki whose pages have the longest text, ending in "thyme", and one page with the largest
/// diff.
async fn add_expensive_wiki(archive: &Archive) -> Result<Host> {
    let Archive { sandbox, store, .. } = archive;
    let wiki = add_wikis(sandbox, store, ["library".to_owned()].into_iter()).await?.remove(0);
    let now = Timestamp::now();
    for page in 0..LONG_PAGES {
        sandbox.edit(
            &wiki,
            &format!("Volume {page}"),
            &format!("{} thyme", prose(page + 1, 49_000)),
            now - DAY,
        );
    }
    let item = |number: usize, seed: usize| json!({"type": "paragraph", "id": number.to_string(), "text": prose(seed + number, 4000)});
    let action = |kind: &str, number: usize, seed, at: Timestamp| json!({"type": kind, "id": number.to_string(), "item": item(number, seed), "date": at});
    let journal = (0..40).map(|number| action("add", number, 1, now - DAY));
    let journal: Value =
        journal.chain((0..40).map(|number| action("edit", number, 500, now - HOUR))).collect();
    let story: Value = (0..40).map(|number| item(number, 500)).collect();
    sandbox.put_page(
        &wiki,
        "rewritten",
        json!({"title": "Rewritten", "story": story, "journal": journal}).to_string(),
    );
    Ok(wiki)
}

/// Measures the crawler's checks per second while `meanwhile` runs.
pub async fn pace<T>(
    store: &Store,
    meanwhile: impl Future<Output = Result<T>>,
) -> Result<(f64, T)> {
    let checks = async || {
        Ok::<i64, store::Error>(
            store
                .samples(MINUTE, Timestamp::UNDATED)
                .await?
                .iter()
                .map(|sample| sample.checks)
                .sum(),
        )
    };
    let before = checks().await?;
    let started = Instant::now();
    let outcome = meanwhile.await?;
    Ok(((checks().await? - before) as f64 / started.elapsed().as_secs_f64(), outcome))
}

/// Makes expensive requests until the future is dropped.
async fn pester(server: &Server, number: usize, address: String, largest_diff: i64) -> Result<()> {
    let client = client()?;
    let mut unread = Vec::new();
    for turn in (0..100_000).map(|turn| turn * CLIENTS + number) {
        let path = match (number % 4, turn / CLIENTS % 3) {
            (0, 0) => format!("/river.opml?_={turn}"),
            (0, 1) => format!("/river.js?callback=c{turn}"),
            (0, _) => format!("/sites?q=farm&sort=software&page={}", 2000 - turn % 100),
            (1, _) => format!("/api/v1/river?q=thyme&limit=500&before={}", i64::MAX - turn as i64),
            (2, _) => format!("/items/{largest_diff}"),
            (_, kind) => {
                let path = if kind == 0 { "/river.opml" } else { "/sites.csv" };
                let mut stream = TcpStream::connect(("127.0.0.1", server.port)).await?;
                let request =
                    format!("GET {path} HTTP/1.1\r\nHost: a\r\nX-Forwarded-For: {address}\r\n\r\n");
                stream.write_all(request.as_bytes()).await?;
                unread.push(stream);
                sleep(Duration::from_secs(1)).await;
                continue;
            }
        };
        let mut answer =
            client.get(server.url(&path)).header("x-forwarded-for", &address).send().await?;
        ensure!(
            [200, 429].contains(&answer.status().as_u16()),
            "{path} answered {}",
            answer.status()
        );
        while answer.chunk().await?.is_some() {}
    }
    Ok(())
}

/// Returns the front page's median response time, for a reader who asks ten times a second.
pub async fn read_front_page(server: &Server, span: Duration) -> Result<f64> {
    let client = client()?;
    let started = Instant::now();
    let mut times = Vec::new();
    while started.elapsed() < span {
        let load = async {
            let request = client.get(server.url("/")).header("accept-encoding", "br");
            Ok(request.send().await?.error_for_status()?.bytes().await.map(drop)?)
        };
        times.push(time_ms(load).await?);
        sleep(Duration::from_millis(100)).await;
    }
    Ok(median(times))
}

pub async fn serve_flat_out(archive: &Archive) -> Result<Server> {
    // This caches every robots.txt, as a day's crawling would, and makes every site due.
    let warm = "INSERT OR REPLACE INTO robots SELECT 'http://' || host, '', answered_at FROM sites; UPDATE sites SET next_check_at = checked_at";
    sea_orm::sqlx::raw_sql(warm).execute(&mut archive.install.connect().await?).await?;
    let server = Server::start(archive.install.command(CAPPED, FLAT_OUT)?, &[]).await?;
    read_front_page(&server, QUIET).await?;
    Ok(server)
}

pub async fn measure(binary: &Path) -> Result<()> {
    let archive = Archive::new(binary, 100_000, 100_000).await?;
    let store = &archive.store;
    let wiki = add_expensive_wiki(&archive).await?;
    let reading = archive.install.serve("crawl.background_rate = 0", &[]).await?;
    let is_read = async || {
        let site = store.site(&wiki).await.ok().flatten();
        site.is_some_and(|site| site.facts.wiki.pages > 0 && site.schedule.fetch_rank.is_none())
    };
    until("the long pages", 5 * MINUTE, is_read).await?;
    reading.kill().await?;
    let own = Filter { sites: Some(vec![wiki]), ..Filter::default() };
    let largest_diff = store.river(&own, None, 1).await?.pop().context("no item")?.id;
    ensure!(store.changes(largest_diff).await?.len() == 40, "the largest diff is not on top");

    let server = serve_flat_out(&archive).await?;
    let (mut before, _) = pace(store, read_front_page(&server, QUIET)).await?;
    for (whence, addresses) in [("40 addresses", CLIENTS), ("one address", 1)] {
        let crowd = (0..CLIENTS)
            .map(|number| pester(&server, number, client_address(number, addresses), largest_diff));
        let crowded = async {
            tokio::select! {
                ended = try_join_all(crowd) => ended.and_then(|_| Err(anyhow::anyhow!("the crowd ran out"))),
                median = read_front_page(&server, CROWDED) => median,
            }
        };
        let (during, front_page) = pace(store, crowded).await?;
        let (after, _) = pace(store, read_front_page(&server, QUIET)).await?;
        let usual = before.midpoint(after);
        let measured = format!(
            "the front page in {front_page:.1} ms; the crawl at {:.2}×: {during:.0} against {usual:.0} checks a second; {:.0} MB",
            during / usual,
            server.peak_mb()?
        );
        report(
            &format!("40 clients at {whence} ask for the most expensive things, at 100,000 sites"),
            measured,
        );
        before = after;
    }
    Ok(())
}

//! What a check costs: of many unchanged sites, and of one huge sitemap.

use std::{path::Path, time::Duration};

use anyhow::{Context, Error, Result, ensure};
use crawler::Crawler;
use fetch::{Client, Network};
use futures::{StreamExt, TryStreamExt, stream};
use policy::schedule::Crawling;
use protocol::{Clock, FoundBy, Host, Timestamp, sitemap::Sitemap};
use sandbox::Sandbox;
use store::{Location, NewSite, Store};

use crate::{
    compare_ms,
    install::{Install, output},
    median, report, time_ms,
};

pub const SITEMAP: &str = "/system/sitemap.json";
const SITES: usize = 4_000;
/// How many requests the baseline has under way, which is as many as the crawler has.
const AT_ONCE: usize = 128;

/// Adds empty wikis, ten to a domain, to the sandbox and the store.
pub async fn empty_wikis(sandbox: &Sandbox, store: &Store, count: usize) -> Result<Vec<Host>> {
    let name = |number| format!("wiki-{number}.farm-{}", number % (count / 10));
    add_wikis(sandbox, store, (0..count).map(name)).await
}

pub async fn add_wikis(
    sandbox: &Sandbox,
    store: &Store,
    names: impl Iterator<Item = String>,
) -> Result<Vec<Host>> {
    let hosts: Vec<Host> = names.map(|name| sandbox.add_wiki(&name)).collect();
    let sites = hosts.iter().map(|host| NewSite::wiki(host.clone(), FoundBy::Import));
    store.add_sites(sites.collect(), Timestamp::now()).await?;
    Ok(hosts)
}

pub async fn checks(binary: &Path) -> Result<()> {
    let sandbox = Sandbox::start().await?;
    let install = Install::new(binary)?;
    let store = install.store().await?;
    let hosts = empty_wikis(&sandbox, &store, SITES).await?;
    let crawl =
        async || output(install.command(&[], "")?.args(["crawl", "--once"])).await.map(drop);
    crawl().await?;
    sandbox.take_requests();
    crawl().await?;
    let unchanged = sandbox.take_requests().iter().filter(|got| got.status == Some(304)).count();
    ensure!(unchanged == SITES, "{unchanged} of {SITES} checks were answered with 304");

    let mut etags = Vec::new();
    for host in &hosts {
        etags.push(store.site(host).await?.and_then(|site| site.facts.etag).context("no ETag")?);
    }
    // The baseline reuses no connections. The crawler cannot either, as each site has its own name.
    let client = reqwest::Client::builder().no_proxy().pool_max_idle_per_host(0).build()?;
    let url = format!("http://127.0.0.1:{}{SITEMAP}", sandbox.port());
    let bare_loop = async || {
        let requests = hosts.iter().zip(&etags).map(|(host, etag)| {
            tokio::spawn(
                client.get(&url).header("host", host.as_str()).header("if-none-match", etag).send(),
            )
        });
        let answers = stream::iter(requests).buffer_unordered(AT_ONCE).map_err(Error::from);
        let is_unchanged = async |answer: reqwest::Result<reqwest::Response>| {
            ensure!(answer?.status() == 304, "the baseline got no 304");
            Ok(())
        };
        answers.try_for_each(is_unchanged).await
    };
    let [ours, bare] = compare_ms(9, crawl, bare_loop).await?.map(|ms| 1000.0 * SITES as f64 / ms);
    let rates = format!("{:.2}× a bare reqwest loop: {ours:.0} against {bare:.0}", ours / bare);
    report("checks of unchanged sites a second", rates);
    Ok(())
}

pub async fn sitemap() -> Result<()> {
    let sandbox = Sandbox::start().await?;
    let folder = tempfile::tempdir()?;
    let store = Store::open(&Location::Sqlite(folder.path().join("tributary.db"))).await?;
    let host = sandbox.add_wiki("huge");
    let clock = Clock::manual(Timestamp::now());
    let text = "The clay is wedged, weighed and left to rest under a damp cloth. ".repeat(7);
    for number in 0..19_000 {
        let at = clock.now() - Duration::from_secs(3600 * (number + 1));
        sandbox.edit(&host, &format!("Page {number}"), &text, at);
    }
    store.add_sites(vec![NewSite::wiki(host.clone(), FoundBy::Import)], clock.now()).await?;
    let mut settings = Crawling::default();
    settings.crawl.background_rate = 0.0;
    let network = Network { loopback_only: true, ..Network::default() };
    let client =
        Client::new(&network, &settings, store.clone(), clock.clone()).map_err(Error::msg)?;
    let crawler = Crawler::new(store, client, settings, clock.clone());
    crawler.crawl_once(|_| {}).await?;

    let mut checks = Vec::new();
    let mut parses = Vec::new();
    let mut pages = 0;
    let mut size = 0;
    for number in 0..5 {
        clock.advance(Duration::from_secs(61));
        sandbox.edit(&host, &format!("Page {number}"), "Changed.", clock.now());
        let body = sandbox.sitemap(&host);
        size = body.len();
        sandbox.take_requests();
        parses.push(time_ms(async { Ok(Sitemap::parse(&body).map(drop)?) }).await?);
        checks.push(time_ms(async { Ok(crawler.run_until_idle().await?) }).await?);
        let requests = sandbox.take_requests();
        pages = pages.max(requests.iter().filter(|got| got.path.starts_with("/page-")).count());
    }
    let [check, parse] = [checks, parses].map(median);
    report(
        &format!("a sitemap of 19,000 pages ({:.1} MB), one changed", size as f64 / 1e6),
        format!(
            "{:.1}× parsing it: {check:.0} against {parse:.0} ms; {pages} fetched",
            check / parse
        ),
    );
    Ok(())
}

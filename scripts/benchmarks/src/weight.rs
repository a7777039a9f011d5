//! What heavy pages cost: a first crawl at the real weight, and pages at the limits.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Result, ensure};
use protocol::{Host, Timestamp};
use sandbox::Sandbox;
use sea_orm::sqlx;
use serde_json::{Value, json};

use crate::{
    crawling::add_wikis,
    install::{CAPPED, Install, Server, until},
    report,
};

const WIKIS: usize = 860;
const PAGES: usize = 20_739;
const UNPACED: &str = "crawl.background_rate = 0";

struct Cost {
    cpu_seconds: f64,
    written_mb: f64,
    database_mb: f64,
    peak_mb: f64,
}

/// Measures a first crawl. If `BENCH_BASELINE` names a binary, that one crawls the same federation
/// for comparison.
pub async fn first_crawl(binary: &Path) -> Result<()> {
    let sandbox = Sandbox::start().await?;
    let served_mb = sandbox.populate_at_real_weight(WIKIS, PAGES, 1, Timestamp::now()) / 1_000_000;
    let baseline = match std::env::var_os("BENCH_BASELINE").map(PathBuf::from) {
        Some(binary) => Some(crawl(&binary, &sandbox).await?),
        None => None,
    };
    let ours = crawl(binary, &sandbox).await?;
    let figure = |of: fn(&Cost) -> f64, unit: &str| match baseline.as_ref().map(of) {
        Some(theirs) => format!(
            "{:.2}× the baseline: {:.0} against {theirs:.0} {unit}",
            of(&ours) / theirs,
            of(&ours)
        ),
        None => format!("{:.0} {unit}", of(&ours)),
    };
    let what = format!("a first crawl of 20,739 pages of real weight ({served_mb} MB): CPU");
    report(&what, figure(|cost| cost.cpu_seconds, "s"));
    report("that crawl: written to disk", figure(|cost| cost.written_mb, "MB"));
    report("that crawl: the database", figure(|cost| cost.database_mb, "MB"));
    report("that crawl: memory at the peak", figure(|cost| cost.peak_mb, "MB"));
    Ok(())
}

/// Crawls the sandbox and returns the cost. Its queries must suit the baseline binary's database
/// too.
async fn crawl(binary: &Path, sandbox: &Sandbox) -> Result<Cost> {
    let install = Install::new(binary)?;
    let server = install.serve(UNPACED, &["--directory-url", &sandbox.directory_url()]).await?;
    let mut database = install.connect().await?;
    let mut number =
        async |query| sqlx::query_scalar::<_, i64>(query).fetch_one(&mut database).await;
    let indexed = "SELECT count(*) FROM pages WHERE family IS NOT NULL";
    let is_done = async || number(indexed).await.is_ok_and(|count| count == PAGES as i64);
    until("the first crawl", Duration::from_secs(1800), is_done).await?;
    let size = "SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()";
    Ok(Cost {
        cpu_seconds: server.cpu_seconds()?,
        written_mb: server.written()? / 1e6,
        database_mb: number(size).await? as f64 / 1e6,
        peak_mb: server.peak_mb()?,
    })
}

/// A page of nearly 16 MB in prose, in pictures, or in a journal of 100,000 actions.
fn largest_page(kind: usize, now: Timestamp) -> Value {
    let ago = |hours: usize| now - Duration::from_secs(3600 * hours as u64);
    let (count, ids) = [(5000, 5000), (4, 4), (99_999, 2000)][kind];
    let item = |number: usize| match kind {
        0 => {
            json!({"type": "paragraph", "id": number, "text": format!("Line {number} of a long tale. ").repeat(55)})
        }
        1 => {
            json!({"type": "image", "id": number, "url": format!("data:image/jpeg;base64,/9j/{}", format!("{number:04}").repeat(490_000))})
        }
        _ => {
            json!({"type": "paragraph", "id": number % ids, "text": format!("Draft {number} of a paragraph that will not rest.")})
        }
    };
    let edit = |number| json!({"type": "edit", "item": item(number), "date": ago(count - number)});
    let story = Value::from_iter((count - ids..count).map(item));
    json!({"title": "Largest", "story": story, "journal": Value::from_iter((0..count).map(edit))})
}

pub async fn largest(binary: &Path) -> Result<()> {
    let sandbox = Sandbox::start().await?;
    let install = Install::new(binary)?;
    let store = install.store().await?;
    let wikis = add_wikis(&sandbox, &store, (0..12).map(|number| format!("wiki-{number}"))).await?;
    let pages = [0, 1, 2].map(|kind| largest_page(kind, Timestamp::now()).to_string());
    for (wiki, page) in wikis.iter().zip(pages.iter().cycle()) {
        sandbox.put_page(wiki, "largest", page.clone());
    }
    let server = Server::start(install.command(CAPPED, UNPACED)?, &[]).await?;
    let source = async |wiki: &Host| {
        server.get(&format!("/api/v1/pages/{wiki}/largest/source"), "identity").await
    };
    for (wiki, page) in wikis.iter().zip(pages.iter().cycle()) {
        until("a page", Duration::from_secs(120), async || source(wiki).await.is_ok()).await?;
        ensure!(source(wiki).await? == page.as_bytes(), "the source on {wiki} differs");
    }
    for wiki in &wikis {
        sandbox.edit(wiki, "Largest", "One more word.", Timestamp::now());
    }
    store.edit_sites(&wikis, Timestamp::now(), |site| site.check_at(Timestamp::now())).await?;
    let are_announced = async || {
        store.announced(0, i64::MAX, 100).await.is_ok_and(|items| items.len() == wikis.len())
    };
    until("the edits", Duration::from_secs(120), are_announced).await?;
    for wiki in &wikis {
        server.get(&format!("/pages/{wiki}/largest"), "gzip").await?;
    }
    let sizes = pages.map(|page| format!("{:.1}", page.len() as f64 / 1e6)).join(", ");
    report(
        &format!("twelve pages at the limits ({sizes} MB), fetched, edited and read"),
        format!("{:.0} MB", server.peak_mb()?),
    );
    Ok(())
}

//! What a page view and a search cost, as the number of pages grows and for extreme pages.

use std::{path::Path, time::Duration};

use anyhow::{Result, ensure};
use protocol::{Timestamp, search::Entry, source::Source};
use sandbox::Sandbox;
use sea_orm::sqlx::{self, Connection};
use serde_json::{Value, json};

use crate::{
    crawling::add_wikis,
    federation::Federation,
    install::{Install, Server, WEB_ONLY, output},
    report,
};

const SAMPLE: usize = 200;

/// The server's mean CPU time for these requests, in milliseconds.
pub async fn cpu_ms(server: &Server, paths: &[String]) -> Result<f64> {
    let before = server.cpu_seconds()?;
    for path in paths {
        server.get(path, "gzip").await?;
    }
    Ok((server.cpu_seconds()? - before) * 1000.0 / paths.len() as f64)
}

fn plain_text(packed: &[u8]) -> String {
    Source::unpack(packed).map(|source| source.plain_text()).unwrap_or_default()
}

pub async fn growth(federation: &Federation) -> Result<()> {
    let mut database = federation.install.connect().await?;
    let sample = "SELECT host, slug, pages.title, packed FROM pages JOIN versions ON versions.id = version_id JOIN sites ON sites.id = pages.site_id WHERE family IS NOT NULL ORDER BY pages.id * 7919 % 60013 LIMIT ?";
    let pages: Vec<(String, String, String, Vec<u8>)> =
        sqlx::query_as(sample).bind(SAMPLE as i64).fetch_all(&mut database).await?;
    let search = |words: &str| {
        format!("/search?q={}", words.replace(|c: char| !c.is_ascii_alphanumeric(), "+"))
    };
    let four_words = |text: &str| {
        text.split(' ')
            .filter(|word| word.len() > 4)
            .step_by(3)
            .take(4)
            .collect::<Vec<_>>()
            .join(" ")
    };
    let asked = [
        (
            "a page view",
            Vec::from_iter(pages.iter().map(|(host, slug, ..)| format!("/pages/{host}/{slug}"))),
        ),
        ("a search for a title", pages.iter().map(|(_, _, title, _)| search(title)).collect()),
        (
            "a search for four words",
            pages.iter().map(|(.., packed)| search(&four_words(&plain_text(packed)))).collect(),
        ),
        ("a search for “the”", vec![search("the"); SAMPLE]),
        (
            "a corrected search",
            pages.iter().map(|(_, _, title, _)| search(&format!("{title}q"))).collect(),
        ),
        (
            "a prefix search",
            pages
                .iter()
                .map(|(_, _, title, _)| search(title.get(..3).unwrap_or("the")) + "*")
                .collect(),
        ),
        ("Explore, when it is not cached", vec!["/explore".into()]),
        (
            "Explore, after that",
            (0..SAMPLE).map(|number| format!("/explore?again={number}")).collect(),
        ),
    ];
    let large = Install::new(federation.install.binary())?;
    sqlx::query("VACUUM INTO ?")
        .bind(large.database().display().to_string())
        .execute(&mut database)
        .await?;
    multiply(&large).await?;
    let (small, large) =
        (federation.install.serve("", WEB_ONLY).await?, large.serve("", WEB_ONLY).await?);
    for (what, paths) in asked {
        let (small, large) = (cpu_ms(&small, &paths).await?, cpu_ms(&large, &paths).await?);
        report(
            &format!("{what}, CPU at 60,000 and 600,000 pages"),
            format!("{small:.1} and {large:.1} ms"),
        );
    }
    Ok(())
}

/// Adds nine copies of every wiki under other names, since crawling them would take half an hour.
async fn multiply(install: &Install) -> Result<()> {
    let mut database = install.connect().await?;
    let texts = "SELECT search_position, title, packed FROM pages JOIN versions ON versions.id = version_id ORDER BY search_position";
    let pages: Vec<(i64, String, Vec<u8>)> = sqlx::query_as(texts).fetch_all(&mut database).await?;
    sqlx::raw_sql(include_str!("tenfold.sql")).execute(&mut database).await?;
    let mut tx = database.begin().await?;
    for (position, title, packed) in pages {
        let Entry { words, extra } = Entry::new(&title, &plain_text(&packed));
        let insert = "INSERT INTO search (rowid, words, extra) SELECT ? + shift, ?, ? FROM shifts";
        sqlx::query(insert).bind(position).bind(words).bind(extra).execute(&mut *tx).await?;
    }
    tx.commit().await?;
    Ok(database.close().await?)
}

pub async fn extremes(binary: &Path) -> Result<()> {
    let sandbox = Sandbox::start().await?;
    let install = Install::new(binary)?;
    let now = Timestamp::now();
    let store = install.store().await?;
    let wikis =
        add_wikis(&sandbox, &store, (0..1001).map(|number| format!("wiki-{number}"))).await?;
    let source = &wikis[0];
    let hours_ago = |hours: usize| now - Duration::from_secs(3600 * hours as u64);
    sandbox.edit(source, "Popular", "Everybody wants this page.", hours_ago(2000));
    for (number, wiki) in wikis.iter().enumerate().skip(1) {
        sandbox.fork(&wikis[number / 4], wiki, "Popular", hours_ago(1500 - number));
        sandbox.edit(
            wiki,
            "Popular",
            &format!("Wiki {number} has its own view."),
            hours_ago(1500 - number),
        );
    }
    let item = |number: usize| json!({"type": "paragraph", "id": number % 200, "text": format!("Draft {number} of a paragraph that will not rest.")});
    let journal: Value = (0..10_000).map(|number| json!({"type": "edit", "item": item(number), "date": hours_ago(10_000 - number)})).collect();
    let page = json!({"title": "Restless", "story": Value::from_iter((9800..10_000).map(item)), "journal": journal});
    sandbox.put_page(source, "restless", page.to_string());
    output(install.command(&[], "crawl.background_rate = 0")?.args(["crawl", "--once"])).await?;

    let server = install.serve("", WEB_ONLY).await?;
    let page_view =
        String::from_utf8(server.get(&format!("/pages/{source}/popular"), "identity").await?)?;
    ensure!(page_view.contains("on 1,000 other wikis"), "the copies are not all known");
    for (what, path) in [
        ("the view of a page with 1,000 copies", "popular"),
        ("the view of a page with 10,000 actions", "restless"),
        ("a diff across 3,000 of its edit sessions", "restless/diff?from=1&to=3000"),
    ] {
        let cpu = cpu_ms(&server, &vec![format!("/pages/{source}/{path}"); 50]).await?;
        report(what, format!("{cpu:.1} ms of CPU"));
    }
    Ok(())
}

//! What a large wiki's link report costs, and what its download costs the server and other readers.

use std::{path::Path, time::Duration};

use anyhow::{Result, ensure};
use protocol::Timestamp;
use sandbox::Sandbox;
use serde_json::json;

use crate::{
    crawling::add_wikis,
    install::{Install, WEB_ONLY, output},
    pages::cpu_ms,
    report, time_ms,
};

const PAGES: usize = 19_000;

pub async fn measure(binary: &Path) -> Result<()> {
    let sandbox = Sandbox::start().await?;
    let install = Install::new(binary)?;
    let wiki =
        add_wikis(&sandbox, &install.store().await?, ["large".into()].into_iter()).await?.remove(0);
    for number in 0..PAGES {
        let word = |word: usize| format!("w{:x}", (number * 7919 + word * word * 31) % 5003);
        let text = |item: usize| {
            Vec::from_iter((60 * item..60 * item + 60).map(word)).join(" ")
                + &format!(" [[Page {}]]", (number * 13 + item * 1999) % (PAGES + 500))
        };
        let story = Vec::from_iter((0..10).map(|item| json!({"type": "paragraph", "id": format!("{number}-{item}"), "text": text(item)})));
        let at = Timestamp::now() - Duration::from_hours(number as u64);
        let journal = [json!({"type": "create", "item": {"story": story}, "date": at})];
        let page = json!({"title": format!("Page {number}"), "story": story, "journal": journal});
        sandbox.put_page(&wiki, &format!("page-{number}"), page.to_string());
    }
    output(install.command(&[], "crawl.background_rate = 0")?.args(["crawl", "--once"])).await?;

    let (server, links) = (install.serve("", WEB_ONLY).await?, [format!("/links?site={wiki}")]);
    let (first, again) =
        (cpu_ms(&server, &links).await?, cpu_ms(&server, &vec![links[0].clone(); 50]).await?);
    report(
        "the link report of a wiki of 19,000 pages",
        format!("{first:.0} ms of CPU, and {again:.1} ms while it is cached"),
    );
    drop(server);

    for file in ["export.json", "export.tar.gz"] {
        let server = install.serve("", WEB_ONLY).await?;
        let view = async |number| {
            time_ms(async {
                server.get(&format!("/pages/{wiki}/page-{number}"), "gzip").await.map(drop)
            })
            .await
        };
        view(0).await?;
        let before = server.peak_mb()?;
        let (mut size, mut slowest) = (0, 0.0_f64);
        let download = time_ms(async {
            size = server.get(&format!("/wikis/{wiki}/{file}"), "identity").await?.len();
            Ok(())
        });
        let reader = async {
            for number in 1..PAGES {
                slowest = slowest.max(view(number).await?);
                tokio::time::sleep(Duration::from_millis(20)).await;
            }
            anyhow::bail!("the download did not end")
        };
        let ms = tokio::select! { ms = download => ms?, never = reader => return never };
        ensure!(size > 1000 * PAGES, "{file} has only {size} bytes");
        report(
            &format!("`{file}` of a wiki of 19,000 pages"),
            format!(
                "{} MB in {:.1} s; {:.0} MB more memory; the slowest page view meanwhile took {slowest:.0} ms",
                size / 1_000_000,
                ms / 1000.0,
                server.peak_mb()? - before
            ),
        );
    }
    Ok(())
}

//! Editing a roster of 1,000 wikis in a browser, and a flood of visitors' rosters beside the crawl.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use futures::future::try_join_all;
use protocol::{Host, Slug, Timestamp, Zone};
use store::RosterEdit;

use crate::{
    archive::Archive,
    crowd::{CLIENTS, CROWDED, QUIET, pace, read_front_page, serve_flat_out},
    install::{Server, WEB_ONLY, client, figures, playwright},
    pages::cpu_ms,
    report,
};

const MEMBERS: usize = 1_000;

pub async fn editor(binary: &Path) -> Result<()> {
    let archive = Archive::new(binary, 2_500, 60_000).await?;
    let server = archive.install.serve("", &[]).await?;
    let members = Vec::from_iter(archive.hosts[..=MEMBERS].iter().map(Host::as_str)).join("\n");
    let variables = [("ORIGIN", server.url("")), ("WIKIS", members)];
    let measured =
        figures(playwright("editor").envs(variables)).await?.pop().context("no figures")?;
    report("editing a roster of 1,000 wikis", measured);
    Ok(())
}

/// The members' work stays the same, while the river grows tenfold.
pub async fn weekly_report(binary: &Path) -> Result<()> {
    let since = Zone::UTC.date(Zone::UTC.midnight(Timestamp::now(), -365));
    let paths = ["/api/v1/report", "/report"]
        .map(|path| vec![format!("{path}?roster=class&since={since}"); 20]);
    let mut times = Vec::new();
    for scale in [1, 10] {
        let archive = Archive::new(binary, 2_500 * scale, 60_000 * scale).await?;
        let members = Vec::from_iter(archive.hosts[..MEMBERS].iter().map(Host::as_str)).join("\n");
        let slug = Slug::parse("class").context("no slug")?;
        archive
            .store
            .create_roster(
                &slug,
                None,
                RosterEdit::by_operator("Class", &members),
                Timestamp::now(),
            )
            .await?;
        let server = archive.install.serve("", WEB_ONLY).await?;
        times.push([cpu_ms(&server, &paths[0]).await?, cpu_ms(&server, &paths[1]).await?]);
    }
    let measured = format!(
        "the API {:.0} and {:.0} ms; the page {:.0} and {:.0} ms",
        times[0][0], times[1][0], times[0][1], times[1][1]
    );
    report("a year's report on 1,000 members, CPU at 60,000 and 600,000 items", measured);
    Ok(())
}

/// Makes full rosters of unknown hosts until it is dropped.
async fn flood(server: &Server, number: usize, port: u16) -> Result<()> {
    let client = client()?;
    for turn in 0..100_000 {
        let text = String::from_iter(
            (0..MEMBERS).map(|site| format!("w.c{number}t{turn}s{site}.localhost:{port}\n")),
        );
        let part = |name, value: &str| {
            format!("--edge\r\ncontent-disposition: form-data; name=\"{name}\"\r\n\r\n{value}\r\n")
        };
        let request = client
            .post(server.url("/rosters/new"))
            .header("x-forwarded-for", format!("198.51.100.{number}"));
        let request = request
            .header("content-type", "multipart/form-data; boundary=edge")
            .header("accept", "application/json");
        let answer = request
            .body(format!("{}{}--edge--\r\n", part("title", "Flood"), part("text", &text)))
            .send()
            .await?;
        ensure!(
            [200, 429].contains(&answer.status().as_u16()),
            "a save answered {}",
            answer.status()
        );
    }
    bail!("the flood ran out")
}

pub async fn flooded(binary: &Path) -> Result<()> {
    let archive = Archive::new(binary, 100_000, 100_000).await?;
    let store = &archive.store;
    let server = serve_flat_out(&archive).await?;
    let (before, _) = pace(store, read_front_page(&server, QUIET)).await?;
    let crowd = (0..CLIENTS).map(|number| flood(&server, number, archive.sandbox.port()));
    let crowded = async {
        tokio::select! {
            Err(error) = try_join_all(crowd) => Err(error),
            median = read_front_page(&server, CROWDED) => median,
        }
    };
    let (during, front_page) = pace(store, crowded).await?;
    let (after, _) = pace(store, read_front_page(&server, QUIET)).await?;
    let usual = before.midpoint(after);
    let made = store.unlisted_roster_names().await?.len();
    let measured = format!(
        "{made} made; the front page in {front_page:.1} ms; the crawl at {:.2}×: {during:.0} against {usual:.0} checks a second",
        during / usual
    );
    report("40 clients make rosters of 1,000 unknown hosts, at 100,000 sites", measured);
    Ok(())
}

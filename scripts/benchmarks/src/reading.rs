//! What catching up and counting the unread cost, as the archive grows.

use std::{path::Path, time::Duration};

use anyhow::{Result, ensure};
use protocol::Timestamp;
use serde_json::Value;

use crate::{
    archive::Archive,
    compare_ms,
    install::{Server, WEB_ONLY, client},
    report,
};

const TURNS: usize = 51;
/// How long the reader has been away. At an item a minute, that is 14,400 items.
const ABSENCE: Duration = Duration::from_hours(24 * 10);

pub async fn measure(binary: &Path) -> Result<()> {
    let (small, large) =
        (Reader::new(binary, 100_000).await?, Reader::new(binary, 1_000_000).await?);
    let tell = |what: &str, [small, large]: [f64; 2]| {
        let measured = format!("{:.2}×: {large:.1} against {small:.1} ms", large / small);
        report(&format!("{what}, 1,000,000 items against 100,000"), measured);
    };
    tell("catching up", compare_ms(TURNS, || small.catch_up(), || large.catch_up()).await?);
    tell("the unread counts", compare_ms(TURNS, || small.count(), || large.count()).await?);
    Ok(())
}

struct Reader {
    server: Server,
    archive: Archive,
    client: reqwest::Client,
    left_at: Timestamp,
}

impl Reader {
    async fn new(binary: &Path, items: usize) -> Result<Self> {
        let left_at = Timestamp::now() - ABSENCE;
        let archive = Archive::new(binary, 2_500, items).await?;
        let server = archive.install.serve("", WEB_ONLY).await?;
        Ok(Self { server, archive, client: client()?, left_at })
    }

    async fn catch_up(&self) -> Result<()> {
        let url = self.server.url(&format!("/catch-up?arrived={}", self.left_at.rfc3339()));
        let page = self.client.get(url).send().await?.error_for_status()?.text().await?;
        ensure!(page.contains(" changes to 14,"), "the absence is not all summed up");
        Ok(())
    }

    /// Asks for the unread counts of four rivers: Everything, 50 followed wikis, My wiki and a
    /// saved search.
    async fn count(&self) -> Result<()> {
        let hosts = &self.archive.hosts;
        let following = Vec::from_iter(hosts[..50].iter().map(|host| format!("site={host}")));
        let rivers = format!("\n{}\nconcerning={}\nq=kiln", following.join("&"), hosts[0]);
        let marks = format!("{:x}-", store::position_before(self.left_at));
        let request = self.client.post(self.server.url("/fn/unread-counts"));
        let request = request.form(&[("rivers", rivers), ("marks", marks)]);
        let counts: Value = request.send().await?.error_for_status()?.json().await?;
        let counted = |river: usize| counts["rivers"][river]["count"].as_u64();
        ensure!(counted(0) >= Some(14_000), "the absence is not all counted: {counts}");
        ensure!((1..4).all(|river| counted(river).is_some()), "a river is not counted: {counts}");
        Ok(())
    }
}

//! What catching up and counting the unread cost, as the archive and the stored readers grow.

use std::{path::Path, time::Duration};

use anyhow::{Result, ensure};
use protocol::{
    Timestamp,
    marks::Marks,
    reading::{FOLLOWING, Kept, Reading},
};
use serde_json::{Value, json};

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

/// Compares a server that keeps 10,000 readings with one that keeps one. A third server is the same
/// as the second, and so gives the spread.
pub async fn stored(binary: &Path) -> Result<()> {
    let mut readers = Vec::new();
    for count in [10_000, 1, 1] {
        let reader = Reader::new(binary, 20_000).await?;
        let mut id = String::new();
        for number in 0..count {
            id = reader.store(number).await?;
        }
        readers.push((reader, id));
    }
    for page in ["/following?follows=ID", "/fn/river?query=mutes%3DID", "/wikis", "/reading"] {
        let open = async |which: usize| {
            let (reader, id) = &readers[which];
            let answer =
                reader.client.get(reader.server.url(&page.replace("ID", id))).send().await?;
            Ok(answer.error_for_status()?.bytes().await.map(drop)?)
        };
        let [many, one] = compare_ms(4 * TURNS, || open(0), || open(1)).await?;
        let [again, twin] = compare_ms(4 * TURNS, || open(1), || open(2)).await?;
        let measured = format!(
            "{:.2}×: {many:.2} against {one:.2} ms; two alike differ by {:.2}×",
            many / one,
            again / twin
        );
        report(&format!("`{page}`, 10,000 stored readers against one"), measured);
    }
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

    /// Has the server keep a reading of 30 follows and 200 marks, and returns its id.
    async fn store(&self, number: usize) -> Result<String> {
        let mut marks = Marks::default();
        marks.set((0..200).map(|mark| (mark << 40, mark << 40)), true, self.left_at.0);
        let mut reading = Reading { marks: Some(marks), choices: Vec::new() };
        let follows = self.archive.hosts[..30]
            .iter()
            .map(|host| (format!("{FOLLOWING} {host}"), String::new()));
        reading.choose(follows.collect(), number as i64);
        let request = self
            .client
            .post(self.server.url("/reading/sync"))
            .json(&json!({"offer": {"reading": reading}}));
        Ok(request.send().await?.error_for_status()?.json::<Kept>().await?.id)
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

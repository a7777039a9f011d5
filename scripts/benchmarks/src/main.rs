//! Measures a release binary against the sandbox, and prints a Markdown table. Linux only.

mod archive;
mod crawling;
mod crowd;
mod download;
mod federation;
mod finding;
mod fleet;
mod hostile;
mod install;
mod lopsided;
mod pages;
mod pings;
mod readers;
mod reading;
mod rosters;
mod scale;
mod serving;
mod streams;
mod weight;

use std::{path::PathBuf, process::ExitCode};

use anyhow::Result;
use clap::{Parser, ValueEnum};
use federation::Federation;
use tokio::sync::OnceCell;

#[derive(Parser)]
#[command(bin_name = "scripts/bench [FOLDER_OF_WIKIS]")]
struct Arguments {
    #[arg(long, env = "BENCH_BINARY", hide = true)]
    binary: PathBuf,
    /// The benchmarks to run; all of them if none is named
    rows: Vec<Row>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Row {
    FirstCrawl,
    RealWeight,
    Largest,
    Transfer,
    Dashboard,
    Export,
    Download,
    Feeds,
    Idle,
    Pages,
    Extremes,
    Finding,
    Checks,
    Sitemap,
    Streams,
    Queries,
    Reading,
    Readers,
    StoredReaders,
    Steady,
    Hostile,
    Crowd,
    Editor,
    RosterFlood,
    Report,
    Pings,
    Lopsided,
    Fleet,
}

fn report(what: &str, measured: String) {
    println!("| {what} | {measured} |");
}

async fn time_ms(run: impl Future<Output = Result<()>>) -> Result<f64> {
    let started = std::time::Instant::now();
    run.await.map(|()| started.elapsed().as_secs_f64() * 1000.0)
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// Returns the median times of two jobs, in milliseconds. They take turns, since a machine's speed
/// drifts.
async fn compare_ms(
    turns: usize,
    one: impl AsyncFn() -> Result<()>,
    other: impl AsyncFn() -> Result<()>,
) -> Result<[f64; 2]> {
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..turns {
        times[0].push(time_ms(one()).await?);
        times[1].push(time_ms(other()).await?);
    }
    Ok(times.map(median))
}

#[tokio::main]
async fn main() -> ExitCode {
    let Arguments { binary, rows } = Arguments::parse();
    #[allow(deprecated, reason = "the crawler's provider; nothing here speaks TLS")]
    let _already_installed = rustls::crypto::ring::default_provider().install_default();
    let crawled = OnceCell::new();
    let federation = || crawled.get_or_try_init(|| Federation::crawl(&binary));
    let mut exit = ExitCode::SUCCESS;
    println!("| what | measured |\n|---|---|");
    for row in if rows.is_empty() { Row::value_variants() } else { &rows } {
        let measured = async {
            match row {
                Row::FirstCrawl => federation().await.map(Federation::report_first_crawl),
                Row::RealWeight => weight::first_crawl(&binary).await,
                Row::Largest => weight::largest(&binary).await,
                Row::Transfer => serving::transfer(federation().await?).await,
                Row::Dashboard => scale::dashboard(&binary).await,
                Row::Export => scale::export(&binary).await,
                Row::Download => download::measure(&binary).await,
                Row::Feeds => serving::feeds(federation().await?).await,
                Row::Idle => federation().await?.idle().await,
                Row::Pages => pages::growth(federation().await?).await,
                Row::Extremes => pages::extremes(&binary).await,
                Row::Finding => finding::measure(&binary).await,
                Row::Checks => crawling::checks(&binary).await,
                Row::Sitemap => crawling::sitemap().await,
                Row::Streams => streams::measure(&binary).await,
                Row::Queries => scale::queries(&binary).await,
                Row::Reading => reading::measure(&binary).await,
                Row::StoredReaders => reading::stored(&binary).await,
                Row::Readers => readers::measure(&binary).await,
                Row::Steady => scale::steady(&binary).await,
                Row::Hostile => hostile::measure(&binary).await,
                Row::Crowd => crowd::measure(&binary).await,
                Row::Editor => rosters::editor(&binary).await,
                Row::RosterFlood => rosters::flooded(&binary).await,
                Row::Report => rosters::weekly_report(&binary).await,
                Row::Pings => pings::measure(&binary).await,
                Row::Lopsided => lopsided::drill(&binary).await,
                Row::Fleet => fleet::drill(&binary).await,
            }
        };
        if let Err(error) = measured.await {
            eprintln!("{row:?} failed: {error:#}");
            exit = ExitCode::FAILURE;
        }
    }
    exit
}

//! Measures a release binary against the sandbox, and prints a Markdown table. Linux only.

mod crawling;
mod federation;
mod fleet;
mod hostile;
mod install;
mod scale;
mod serving;
mod streams;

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
    /// All, if none is named
    rows: Vec<Row>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Row {
    FirstCrawl,
    Transfer,
    Dashboard,
    Feeds,
    Idle,
    Checks,
    Sitemap,
    Streams,
    Queries,
    Steady,
    Hostile,
    Fleet,
}

fn report(what: &str, measured: String, target: &str) {
    println!("| {what} | {measured} | {target} |");
}

/// The middle time of `runs`, in milliseconds.
async fn median_ms(runs: usize, mut run: impl AsyncFnMut() -> Result<()>) -> Result<f64> {
    let mut times = Vec::new();
    for _ in 0..runs {
        let started = std::time::Instant::now();
        run().await?;
        times.push(started.elapsed());
    }
    times.sort();
    Ok(times[runs / 2].as_secs_f64() * 1000.0)
}

#[tokio::main]
async fn main() -> ExitCode {
    let Arguments { binary, rows } = Arguments::parse();
    #[allow(deprecated, reason = "the crawler's provider; nothing here speaks TLS")]
    let _already_installed = rustls::crypto::ring::default_provider().install_default();
    let crawled = OnceCell::new();
    let federation = || crawled.get_or_try_init(|| Federation::crawl(&binary));
    let mut exit = ExitCode::SUCCESS;
    println!("| what | measured | target |\n|---|---|---|");
    for row in if rows.is_empty() { Row::value_variants() } else { &rows } {
        let measured = async {
            match row {
                Row::FirstCrawl => federation().await.map(Federation::report_first_crawl),
                Row::Transfer => serving::transfer(federation().await?).await,
                Row::Dashboard => scale::dashboard(&binary).await,
                Row::Feeds => serving::feeds(federation().await?).await,
                Row::Idle => federation().await?.idle().await,
                Row::Checks => crawling::checks(&binary).await,
                Row::Sitemap => crawling::sitemap().await,
                Row::Streams => streams::measure(&binary).await,
                Row::Queries => scale::queries(&binary).await,
                Row::Steady => scale::steady(&binary).await,
                Row::Hostile => hostile::measure(&binary).await,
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

//! The binary under test, in a folder of its own, and what `/proc` says of it.

use std::{
    fs,
    net::TcpListener,
    path::{Path, PathBuf},
    process::Stdio,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use sea_orm::sqlx::{Connection, SqliteConnection};
use serde_json::Value;
use store::{Location, Store};
use tempfile::TempDir;
use tokio::process::{Child, Command};

/// A launcher under which an allocation past 512 MB fails.
pub const CAPPED: &[&str] = &["prlimit", "--data=512000000"];

pub const WEB_ONLY: &[&str] = &["--role", "web"];

pub struct Install {
    binary: PathBuf,
    pub folder: TempDir,
    postgres: Option<String>,
}

pub struct Server {
    process: Child,
    pub port: u16,
}

pub fn free_port() -> Result<u16> {
    Ok(TcpListener::bind("127.0.0.1:0")?.local_addr()?.port())
}

pub fn client() -> Result<reqwest::Client> {
    let builder = reqwest::Client::builder().no_proxy().no_gzip();
    Ok(builder.timeout(Duration::from_secs(60)).build()?)
}

/// Returns the address of one client in a group that shares this many. Groups with different counts
/// have none in common, since the server remembers what an address has asked for.
pub fn client_address(number: usize, addresses: usize) -> String {
    format!("198.51.{addresses}.{}", number % addresses)
}

pub async fn until(what: &str, most: Duration, mut done: impl AsyncFnMut() -> bool) -> Result<()> {
    let started = Instant::now();
    while !done().await {
        ensure!(started.elapsed() < most, "waited {most:?} for {what}");
        tokio::time::sleep(Duration::from_millis(250)).await;
    }
    Ok(())
}

pub async fn output(command: &mut Command) -> Result<String> {
    let output = command.output().await.with_context(|| format!("{:?}", command.as_std()))?;
    ensure!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
    );
    Ok(String::from_utf8(output.stdout)?)
}

/// Returns the command that runs a benchmark's browser part, from `end2end/benchmarks`.
pub fn playwright(row: &str) -> Command {
    let mut command = Command::new("npx");
    command.args([
        "playwright",
        "test",
        "--config",
        "benchmarks/playwright.config.ts",
        &format!("{row}.spec"),
    ]);
    command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../end2end"));
    command
}

impl Install {
    pub fn new(binary: &Path) -> Result<Self> {
        Ok(Self {
            binary: std::path::absolute(binary)?,
            folder: tempfile::tempdir()?,
            postgres: None,
        })
    }

    pub fn on_postgres(self, url: String) -> Self {
        Self { postgres: Some(url), ..self }
    }

    pub fn binary(&self) -> &Path {
        &self.binary
    }

    pub fn database(&self) -> PathBuf {
        self.folder.path().join("tributary.db")
    }

    pub async fn store(&self) -> Result<Store> {
        let postgres = self.postgres.clone().map(Location::Postgres);
        Ok(Store::open(&postgres.unwrap_or(Location::Sqlite(self.database()))).await?)
    }

    /// Connects straight to the SQLite file, for queries that the store does not have.
    pub async fn connect(&self) -> Result<SqliteConnection> {
        Ok(SqliteConnection::connect(&format!("sqlite://{}", self.database().display())).await?)
    }

    /// Returns a command that runs the binary with these settings. `launcher` is a program to run
    /// it under, such as `taskset`, with its arguments.
    pub fn command(&self, launcher: &[&str], settings: &str) -> Result<Command> {
        fs::write(self.folder.path().join("settings.toml"), settings)?;
        let mut command = Command::new("env");
        command.args(launcher).arg(&self.binary).current_dir(&self.folder).kill_on_drop(true);
        command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path))).envs([
            ("TRIBUTARY_CONFIG", "settings.toml"),
            ("TRIBUTARY_LOOPBACK_ONLY", "true"),
            ("TRIBUTARY_DIRECTORY_URL", "none"),
            ("TRIBUTARY_RSSCLOUD_URL", "none"),
        ]);
        command.envs(self.postgres.iter().map(|url| ("TRIBUTARY_DATABASE", url)));
        Ok(command)
    }

    pub async fn serve(&self, settings: &str, flags: &[&str]) -> Result<Server> {
        Server::start(self.command(&[], settings)?, flags).await
    }
}

impl Server {
    pub async fn start(mut command: Command, flags: &[&str]) -> Result<Self> {
        let port = free_port()?;
        command.args(["serve", "--listen", &port.to_string()]).args(flags).stdout(Stdio::null());
        let server = Self { process: command.spawn()?, port };
        let is_up = async || server.get("/healthz", "identity").await.is_ok();
        until("the server", Duration::from_secs(60), is_up).await?;
        Ok(server)
    }

    pub async fn kill(mut self) -> Result<()> {
        Ok(self.process.kill().await?)
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    /// Fetches a path, and returns the body as it was sent, without decompressing it.
    pub async fn get(&self, path: &str, encoding: &str) -> Result<Vec<u8>> {
        let request = client()?.get(self.url(path)).header("accept-encoding", encoding);
        Ok(request.send().await?.error_for_status()?.bytes().await?.into())
    }

    pub async fn status(&self) -> Result<Value> {
        Ok(serde_json::from_slice(&self.get("/api/v1/status", "identity").await?)?)
    }

    fn proc(&self, file: &str) -> Result<String> {
        let id = self.process.id().context("the server has ended")?;
        Ok(fs::read_to_string(format!("/proc/{id}/{file}"))?)
    }

    /// Returns the server's peak resident memory, in millions of bytes.
    pub fn peak_mb(&self) -> Result<f64> {
        let status = self.proc("status")?;
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        let kibibytes: f64 = peak.context("no VmHWM")?.trim_end_matches("kB").trim().parse()?;
        Ok(kibibytes * 1024.0 / 1e6)
    }

    /// Returns how many bytes the server has written to disk.
    pub fn written(&self) -> Result<f64> {
        let counts = self.proc("io")?;
        let written = counts.lines().find_map(|line| line.strip_prefix("write_bytes:"));
        Ok(written.context("no write_bytes")?.trim().parse()?)
    }

    pub fn cpu_seconds(&self) -> Result<f64> {
        // Fields 14 and 15 are the user and system time, in hundredths of a second.
        let stat = self.proc("stat")?;
        let ticks = stat.split(' ').skip(13).take(2).map(str::parse::<f64>);
        Ok(ticks.sum::<Result<f64, _>>()? / 100.0)
    }

    /// Watches for a while. Returns the percentage of a core used, and the most sites overdue.
    pub async fn watch(&self, span: Duration) -> Result<(f64, u64)> {
        let started = Instant::now();
        let cpu = self.cpu_seconds()?;
        let mut overdue = 0;
        while started.elapsed() < span {
            tokio::time::sleep(Duration::from_secs(5)).await;
            let status = self.status().await?;
            ensure!(status["crawler"] == "running", "the crawler is {}", status["crawler"]);
            overdue = overdue.max(status["overdue"].as_u64().context("no overdue count")?);
        }
        Ok((100.0 * (self.cpu_seconds()? - cpu) / started.elapsed().as_secs_f64(), overdue))
    }
}

/// Runs a browser benchmark, and returns what it prints after each `measured: `.
pub async fn figures(benchmark: &mut Command) -> Result<Vec<String>> {
    let said = output(benchmark).await?;
    Ok(said.lines().filter_map(|line| line.strip_prefix("measured: ")).map(String::from).collect())
}

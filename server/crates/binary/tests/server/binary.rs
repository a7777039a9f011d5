//! The real binary, in a folder and a database of its own.

use std::{
    fs::{self, File},
    io::Write,
    path::PathBuf,
    process::{ExitStatus, Stdio},
    time::{Duration, Instant},
};

use scratch::Postgres;
use sea_orm::{ConnectionTrait, Statement};
use serde_json::Value;
use store::{Location, Store};
use tempfile::TempDir;
use tokio::process::{Child, Command};

/// A process has no clock to advance, so it runs on short intervals.
pub const FAST: &str = r#"
schedule = { fastest = "400ms", active = "800ms", slowest = "2s" }
crawl = { timeout = "3s", background_rate = 0 }
river = { settle = "200ms" }
"#;

pub struct Install {
    folder: TempDir,
    pub database: String,
    pub postgres: Option<Postgres>,
    /// Shell commands that set its processes' limits.
    pub limits: String,
    pub token: Option<&'static str>,
}

pub struct Ran {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

pub async fn until(what: &str, mut done: impl AsyncFnMut() -> bool) {
    let started = Instant::now();
    while !done().await {
        assert!(started.elapsed() < Duration::from_secs(120), "gave up waiting for {what}");
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
}

impl Install {
    /// On PostgreSQL if the tests were given one.
    pub async fn new() -> Self {
        let Some(postgres) = Postgres::create().await else { return Self::on_sqlite() };
        Self { database: postgres.url.clone(), postgres: Some(postgres), ..Self::on_sqlite() }
    }

    pub fn on_sqlite() -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("fast.toml"), FAST).unwrap();
        Self {
            database: folder.path().join("test.db").display().to_string(),
            postgres: None,
            folder,
            limits: String::new(),
            token: None,
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub async fn store(&self) -> Store {
        Store::open(&self.database.parse::<Location>().unwrap()).await.unwrap()
    }

    /// Runs SQL behind the store's back.
    pub async fn execute(&self, sql: &str) {
        scratch::execute(&self.url(), sql).await;
    }

    /// The first value of a query's first row, if the database gives any just now.
    pub async fn number(&self, sql: &str) -> Option<i64> {
        let connection = sea_orm::Database::connect(self.url()).await.unwrap();
        let row = connection
            .query_one_raw(Statement::from_string(connection.get_database_backend(), sql))
            .await;
        connection.close().await.unwrap();
        row.ok()??.try_get_by_index(0).ok()
    }

    fn url(&self) -> String {
        match self.database.parse().unwrap() {
            Location::Sqlite(path) => format!("sqlite://{}", path.display()),
            Location::Postgres(url) => url,
        }
    }

    /// `line` is split at spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new("/bin/sh");
        // A write past `Process::limit_files` must fail, as on a full disk, rather than kill.
        let limit = &self.limits;
        command.args([
            "-c",
            &format!(r#"{limit} trap '' XFSZ; exec "$0" "$@""#),
            env!("CARGO_BIN_EXE_tributary"),
        ]);
        command.args(line.split(' ')).current_dir(&self.folder).kill_on_drop(true);
        command.env_clear().envs([
            ("TRIBUTARY_DATABASE", self.database.as_str()),
            ("TRIBUTARY_CONFIG", "fast.toml"),
            ("TRIBUTARY_LOOPBACK_ONLY", "1"),
            ("TRIBUTARY_DIRECTORY_URL", "none"),
            ("TRIBUTARY_RSSCLOUD_URL", "none"),
        ]);
        command.envs(self.token.map(|token| ("TRIBUTARY_TOKEN", token)));
        command
    }

    pub async fn run(&self, line: &str) -> Ran {
        Ran::of(&mut self.command(line), "").await
    }

    /// Starts `serve` and waits until it says where it listens.
    pub async fn serve(&self, flags: &str) -> Process {
        let mut process = self.spawn(format!("serve --listen 127.0.0.1:0 {flags}").trim_end());
        until("the server to start", async || {
            assert!(process.child.try_wait().unwrap().is_none(), "{}", process.log());
            process.port().is_some()
        })
        .await;
        process
    }

    /// Its commands run at the default settings.
    pub fn at_defaults(self) -> Self {
        self.write("fast.toml", "");
        self
    }

    pub fn spawn(&self, line: &str) -> Process {
        let log_path = self.path(&format!("log-{}", rand::random::<u32>()));
        let log = File::create(&log_path).unwrap();
        let child = self.command(line).stdout(log.try_clone().unwrap()).stderr(log).spawn();
        Process { child: child.unwrap(), log_path }
    }
}

impl Ran {
    pub async fn of(command: &mut Command, input: &str) -> Self {
        let (reader, mut writer) = std::io::pipe().unwrap();
        writer.write_all(input.as_bytes()).unwrap();
        drop(writer);
        let child = command.stdin(reader).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let ended = child.unwrap().wait_with_output();
        let output = tokio::time::timeout(Duration::from_secs(120), ended).await.unwrap().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        Self { code: output.status.code(), out, err }
    }

    #[track_caller]
    pub fn succeeds(self) -> String {
        assert_eq!(self.code, Some(0), "{}{}", self.out, self.err);
        self.out
    }

    #[track_caller]
    pub fn fails_in_one_line(&self, naming: &str) {
        assert_eq!((self.code, self.err.lines().count()), (Some(1), 1), "{}{}", self.out, self.err);
        assert!(self.err.contains(naming), "{naming:?} is not in {:?}", self.err);
    }
}

pub struct Process {
    child: Child,
    log_path: PathBuf,
}

impl Process {
    pub fn log(&self) -> String {
        fs::read_to_string(&self.log_path).unwrap()
    }

    pub fn port(&self) -> Option<u16> {
        let log = self.log();
        let (_, rest) = log.split_once("http://127.0.0.1:")?;
        rest.split_once(|c: char| !c.is_ascii_digit())?.0.parse().ok()
    }

    pub async fn get(&self, path: &str) -> reqwest::Response {
        self.request(path).send().await.unwrap()
    }

    pub fn request(&self, path: &str) -> reqwest::RequestBuilder {
        #[allow(deprecated, reason = "the crawler's provider; nothing here speaks TLS")]
        let _already_installed = rustls::crypto::ring::default_provider().install_default();
        let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        client.get(format!("http://127.0.0.1:{}{path}", self.port().unwrap()))
    }

    pub async fn text(&self, path: &str) -> String {
        self.get(path).await.error_for_status().unwrap().text().await.unwrap()
    }

    pub async fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.text(path).await).unwrap()
    }

    /// The newest 500 items.
    pub async fn river(&self) -> Vec<Value> {
        self.json("/api/v1/river?limit=500").await["items"].as_array().unwrap().clone()
    }

    /// From now on it can write to no file past this many bytes.
    #[cfg(target_os = "linux")]
    pub fn limit_files(&self, bytes: u64) {
        let id = self.child.id().unwrap().try_into().unwrap();
        rlimit::prlimit(id, rlimit::Resource::FSIZE, Some((bytes, rlimit::INFINITY)), None)
            .unwrap();
    }

    /// From now on it can have this many files open, and up to its hard limit later.
    #[cfg(target_os = "linux")]
    pub fn limit_open_files(&self, files: u64, hard: u64) {
        let id = self.child.id().unwrap().try_into().unwrap();
        rlimit::prlimit(id, rlimit::Resource::NOFILE, Some((files, hard)), None).unwrap();
    }

    pub async fn kill(mut self) {
        self.child.kill().await.unwrap();
    }

    pub async fn signal(mut self, name: &str) -> ExitStatus {
        let kill = format!("kill -{name} {}", self.child.id().unwrap());
        assert!(Command::new("sh").args(["-c", &kill]).status().await.unwrap().success());
        tokio::time::timeout(Duration::from_secs(20), self.child.wait()).await.unwrap().unwrap()
    }
}

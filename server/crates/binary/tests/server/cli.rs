//! The command line and the settings, through the real binary.

use protocol::SiteKind;
use store::Preference;
use toml::Table;

use crate::binary::{Install, Ran};

/// Every key, and only the secrets at their defaults.
const EVERYTHING: &str = r#"
listen = "127.0.0.1:4000"
public_url = "https://river.example/"
database = "elsewhere.db"
role = "web"
log_format = "json"
directory_url = "none"
rsscloud_url = "http://hub.localhost/ping"
loopback_only = true
allow_net = ["127.0.0.0/8"]
nameserver = "127.0.0.1:5353"
token = ""
schedule = { fastest = "250ms", active = "90s", active_for = "45d", slowest = "2h" }
instances = { fastest = "1m", slowest = "2d", discover = false, floors = { "write.as" = "5m" } }
crawl = { timeout = "3s", per_domain = 2, background_rate = 0.5, proxy = "http://localhost:3128/" }
discovery = { directory_every = "2d", peers_every = "2m", only = ["*.school.example"] }
rosters = { refresh_every = "5m", forget_after = "1d", visitors = false }
river = { merge_edits_within = "0ms", settle = "1s" }
archive = { per_wiki = "1500KB", total = "2TB" }
alerts = { webhook = "", format = "google-chat", heartbeat = "" }
[service]
title = "Écluse \"5\""
about = "Run by *us*."
contact = "river@example.org"
public_dashboard = false
public_api = false
trusted_proxies = ["127.0.0.1/32"]
[feeds]
river_limit = 40
blocked = ["*.spam.example"]
vanity = [{ host = "club.example", path = "/a.example/friends/roster.html", scheme = "https" }]
[outage]
window = "1m"
min_changes = 3
down_share = 0.5
recheck_every = "1s"
canaries = ["http://canary.localhost/"]
"#;

async fn config(file: impl AsRef<[u8]>, variables: &[(&str, &str)], flags: &str) -> Ran {
    let install = Install::on_sqlite();
    install.write("given.toml", file);
    let mut command = install.command(format!("config --config given.toml {flags}").trim_end());
    Ran::of(command.env_clear().envs(variables.iter().copied()), "").await
}

fn table(toml: &str) -> Table {
    toml.parse().unwrap()
}

#[tokio::test]
async fn config_prints_every_setting_and_reads_its_own_output_back() {
    assert_eq!(table(&config(EVERYTHING, &[], "").await.succeeds()), table(EVERYTHING));
    let defaults = config("", &[], "").await.succeeds();
    assert_eq!(table(&defaults)["schedule"]["active_for"].as_str(), Some("7d"));
    assert_eq!(config(&defaults, &[], "").await.succeeds(), defaults);
}

#[tokio::test]
async fn a_flag_beats_a_variable_which_beats_the_file() {
    let variables = [
        ("TRIBUTARY_LISTEN", "127.0.0.1:5000"),
        ("TRIBUTARY_RIVER_LIMIT", "50"),
        ("TRIBUTARY_LOOPBACK_ONLY", "no"),
    ];
    let printed = table(&config(EVERYTHING, &variables, "--listen 6000").await.succeeds());
    assert_eq!(printed["listen"].as_str(), Some("127.0.0.1:6000"));
    assert_eq!(printed["feeds"]["river_limit"].as_integer(), Some(50));
    assert_eq!(printed["loopback_only"].as_bool(), Some(false));
    assert_eq!(printed["role"].as_str(), Some("web"));
}

#[tokio::test]
async fn config_shows_no_secret() {
    let file = "crawl.proxy = 'http://me:hush@localhost:3128'
        alerts = { webhook = 'http://chat.localhost/hush', heartbeat = 'http://beat.localhost/hush' }";
    let variables = [
        ("TRIBUTARY_TOKEN", "hush"),
        ("TRIBUTARY_DATABASE", "postgres://me:hush@localhost/river?password=hush&sslmode=require"),
    ];
    let printed = config(file, &variables, "").await.succeeds();
    assert!(!printed.contains("hush"), "{printed}");
    assert!(printed.contains("postgres://me@localhost/river?sslmode=require"));
    for stray in ["http://chat.localhost/hush?a=b", "hush=="] {
        let ran = config(stray, &[], "").await;
        ran.fails_in_one_line("line 1");
        assert!(!ran.err.contains("hush"), "{}", ran.err);
    }
}

#[tokio::test]
async fn a_settings_file_reads_the_same_however_it_was_saved() {
    let windows = format!("\u{feff}{}", EVERYTHING.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [windows.as_bytes(), &utf16] {
        assert_eq!(table(&config(file, &[], "").await.succeeds()), table(EVERYTHING));
    }
}

#[tokio::test]
async fn an_unknown_key_or_a_senseless_value_is_named() {
    for (file, naming) in [
        ("[schedule]\nfastets = '1s'", "line 2: schedule.fastets: unknown key"),
        ("[shedule]", "line 1: shedule: unknown key"),
        ("[crawl]\n\ntimeout = 'soon'", "line 3: crawl.timeout"),
        ("service.title = Plain", "line 1: service.title"),
        ("service.trusted_proxies = [\n'nginx']", "service.trusted_proxies"),
        ("public_url = 'river.example'", "public_url"),
        ("schedule.fastest = '0s'", "schedule.fastest"),
        ("schedule.active = '2h'", "schedule.active (2h) must not be longer than schedule.slowest"),
        ("crawl.per_domain = 0", "crawl.per_domain"),
        ("crawl.background_rate = nan", "crawl.background_rate"),
        ("outage.down_share = 80", "outage.down_share"),
        ("outage.canaries = ['canary']", "outage.canaries"),
        ("feeds.vanity = [{ host = 'a.example', path = 'x' }]", "feeds.vanity"),
    ] {
        config(file, &[], "").await.fails_in_one_line(naming);
    }
}

#[tokio::test]
async fn add_takes_what_people_paste_and_names_what_it_cannot_take() {
    let install = Install::new().await;
    let ran =
        install.run("add HTTP://Kiln.Localhost:4000/view/glazes kiln.localhost:4000 oops").await;
    ran.fails_in_one_line("\"oops\"");
    assert_eq!(ran.out, "Added 1 site\n  kiln.localhost:4000\n");
    install.run("add --instance @someone@toot.localhost").await.succeeds();
    let site = install.store().await.site(&"toot.localhost".parse().unwrap()).await.unwrap();
    assert_eq!(site.unwrap().kind, SiteKind::Instance);

    install.write("block.toml", "feeds.blocked = ['*.spam.localhost']");
    let blocked = install.run("add a.spam.localhost --config block.toml").await;
    blocked.fails_in_one_line("a.spam.localhost is on the block list");
}

#[tokio::test]
async fn a_password_comes_from_standard_input_and_is_stored_as_a_hash() {
    let install = Install::new().await;
    Ran::of(&mut install.command("password"), "").await.fails_in_one_line("no password was set");
    Ran::of(&mut install.command("password"), "seven..\r\n").await.fails_in_one_line("at least 8");
    Ran::of(&mut install.command("password"), "long enough\n").await.succeeds();
    let hash = install.store().await.preference::<String>(Preference::PasswordHash).await;
    assert!(hash.unwrap().unwrap().starts_with("$argon2id$"));
}

#[tokio::test]
async fn completions_know_the_flags() {
    assert!(Install::on_sqlite().run("completions bash").await.succeeds().contains("--public-url"));
}

//! Starting, stopping and killing the real binary, alone and in company.

use std::{collections::BTreeSet, net::TcpListener, sync::Arc, time::Duration};

use parking_lot::Mutex;
use protocol::{Host, Timestamp};
use rand::{RngExt, SeedableRng, rngs::SmallRng};
use sandbox::{Behaviour, Sandbox};
use sea_orm::sqlx::{self, Connection, SqliteConnection};
use serde_json::Value;

use crate::binary::{Install, Process, until};

const FIRST_TEXT: &str = "As first written.";

/// Adds wikis with some pages each, slow enough to be caught in mid-crawl.
async fn federation(install: &Install, wikis: usize, pages: usize) -> (Sandbox, Vec<Host>) {
    let sandbox = Sandbox::start().await.unwrap();
    let hosts: Vec<Host> =
        (0..wikis).map(|wiki| sandbox.add_wiki(&format!("wiki-{wiki}"))).collect();
    for host in &hosts {
        sandbox.set_site(host, Behaviour::Slow(Duration::from_millis(40)));
        for page in 0..pages {
            sandbox.edit(host, &format!("Page {page}"), FIRST_TEXT, Timestamp::now());
        }
    }
    let names: Vec<&str> = hosts.iter().map(Host::as_str).collect();
    install.run(&format!("add {}", names.join(" "))).await.succeeds();
    (sandbox, hosts)
}

fn saying(items: &[Value], text: &str) -> usize {
    items.iter().filter(|item| item["html"].as_str().unwrap().contains(text)).count()
}

async fn shows(server: &Process, text: &str, times: usize) {
    until(text, async || saying(&server.river().await, text) >= times).await;
}

fn assert_each_page_once(items: &[Value], pages: usize) {
    let names: BTreeSet<_> =
        items.iter().map(|item| format!("{}{}", item["site"], item["slug"])).collect();
    assert_eq!((items.len(), names.len()), (pages, pages));
}

#[tokio::test]
async fn a_busy_port_gets_one_clear_line() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap().to_string();
    Install::on_sqlite()
        .run(&format!("serve --listen {address}"))
        .await
        .fails_in_one_line(&address);
}

#[tokio::test]
async fn a_folder_that_cannot_be_written_gets_one_clear_line() {
    // Permissions would not stop root, but a file in the folder's place does.
    let ran = Install::on_sqlite().run("serve --listen 0 --database fast.toml/river.db").await;
    ran.fails_in_one_line("fast.toml/river.db");
}

#[tokio::test]
async fn sigterm_and_ctrl_c_stop_it_cleanly_even_with_a_live_stream_open() {
    let install = Install::new().await;
    let _federation = federation(&install, 1, 1).await;
    for signal in ["TERM", "INT"] {
        let server = install.serve("").await;
        shows(&server, FIRST_TEXT, 1).await;
        let _stream = server.get("/api/v1/river/events").await;
        assert_eq!(server.signal(signal).await.code(), Some(0));
    }
}

#[tokio::test]
async fn killed_in_mid_crawl_it_loses_no_item_and_shows_none_twice() {
    let install = Install::new().await;
    let (sandbox, hosts) = federation(&install, 6, 30).await;
    let (store, mut ids) = (install.store().await, BTreeSet::new());
    for round in 0..4 {
        let server = install.serve("").await;
        shows(&server, FIRST_TEXT, 1).await;
        ids.extend(server.river().await.iter().map(|item| item["id"].to_string()));
        for host in &hosts {
            sandbox.edit(host, &format!("News {round}"), "Just in.", Timestamp::now());
        }
        sandbox.take_requests();
        let reads_a_page = |request: &sandbox::Request| request.path.starts_with("/news-");
        until("a page to be asked for", async || sandbox.take_requests().iter().any(reads_a_page))
            .await;
        server.kill().await;
    }
    let server = install.serve("").await;
    shows(&server, "Just in.", 6 * 4).await;
    until("every page to be read", async || store.unfetched_pages().await.unwrap() == 0).await;
    let items = server.river().await;
    assert_each_page_once(&items, 6 * (30 + 4));
    assert!(ids.is_subset(&items.iter().map(|item| item["id"].to_string()).collect()));
}

#[tokio::test]
async fn add_import_and_a_second_server_work_beside_a_running_one() {
    let (install, sandbox) = (Install::new().await, Sandbox::start().await.unwrap());
    let servers = [install.serve("").await, install.serve("").await];
    let (added, imported) = (sandbox.add_wiki("added"), sandbox.add_wiki("imported"));
    for host in [&added, &imported] {
        sandbox.edit(host, "Glazes", FIRST_TEXT, Timestamp::now());
    }
    install.write("list", imported.as_str());
    install.run(&format!("add {added}")).await.succeeds();
    install.run("import list").await.succeeds();
    for server in &servers {
        shows(server, FIRST_TEXT, 2).await;
        assert_each_page_once(&server.river().await, 2);
        let is_listed = async || server.text("/river.opml").await.contains(imported.as_str());
        until("the reading list", is_listed).await;
    }
}

#[tokio::test]
async fn a_locked_database_pauses_the_crawl_while_reading_goes_on_and_heals() {
    let install = Install::on_sqlite();
    let (sandbox, hosts) = federation(&install, 2, 1).await;
    let server = install.serve("").await;
    shows(&server, FIRST_TEXT, 2).await;

    let mut other_program = SqliteConnection::connect(&install.database).await.unwrap();
    // The crawler leaves the lock only briefly between its turns.
    sqlx::raw_sql("PRAGMA busy_timeout = 60000; BEGIN IMMEDIATE")
        .execute(&mut other_program)
        .await
        .unwrap();
    sandbox.edit(&hosts[0], "Meanwhile", "Written during the lock.", Timestamp::now());
    until("the pause", async || server.json("/api/v1/status").await["crawler"] == "paused").await;
    assert!(server.log().contains("the database is locked"), "{}", server.log());
    assert!(server.text("/").await.contains(FIRST_TEXT));

    other_program.close().await.unwrap();
    shows(&server, "Written during the lock.", 1).await;
    until("the crawl", async || server.json("/api/v1/status").await["crawler"] == "running").await;
    assert_eq!(server.json("/api/v1/status").await["sites"]["up"], 2);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_full_disk_pauses_the_crawl_while_reading_goes_on_and_corrupts_nothing() {
    let install = Install::on_sqlite();
    let (sandbox, hosts) = federation(&install, 2, 1).await;
    install.run("crawl --once").await.succeeds();
    let server = install.serve("").await;

    // Room for its log, but not for the database.
    server.limit_files(4096);
    sandbox.edit(&hosts[0], "Meanwhile", "Written while it was full.", Timestamp::now());
    until("the pause", async || server.json("/api/v1/status").await["crawler"] == "paused").await;
    assert!(server.log().contains("disk full"), "{}", server.log());
    assert!(server.text(&format!("/{}/rss.xml", hosts[1])).await.contains(FIRST_TEXT));

    server.limit_files(rlimit::INFINITY);
    shows(&server, "Written while it was full.", 1).await;
    until("the crawl", async || server.json("/api/v1/status").await["crawler"] == "running").await;
    assert_each_page_once(&server.river().await, 3);
    assert_eq!(server.json("/api/v1/status").await["sites"]["up"], 2);
    let mut database = SqliteConnection::connect(&install.database).await.unwrap();
    let verdict: String =
        sqlx::query_scalar("PRAGMA integrity_check").fetch_one(&mut database).await.unwrap();
    assert_eq!(verdict, "ok");
}

/// As on PostgreSQL, where a full disk still takes small changes.
#[tokio::test]
async fn a_disk_with_no_room_for_an_item_keeps_the_crawl_paused_until_there_is() {
    let install = Install::on_sqlite();
    let (sandbox, hosts) = federation(&install, 1, 1).await;
    install.run("crawl --once").await.succeeds();
    let mut database = SqliteConnection::connect(&install.database).await.unwrap();
    // A table that has used up its row numbers gives SQLite's code for a full disk.
    let fill = "CREATE TABLE spent (id INTEGER PRIMARY KEY AUTOINCREMENT); INSERT INTO spent VALUES (9223372036854775807);
                CREATE TRIGGER no_room BEFORE INSERT ON items BEGIN INSERT INTO spent VALUES (NULL); END";
    sqlx::raw_sql(fill).execute(&mut database).await.unwrap();
    sandbox.edit(&hosts[0], "Meanwhile", "Written while it was full.", Timestamp::now());
    let server = install.serve("").await;

    until("the pause", async || server.log().contains("disk is full")).await;
    let mut sightings = BTreeSet::new();
    until("some signs of life", async || {
        let status = server.json("/api/v1/status").await;
        assert_eq!(status["crawler"], "paused");
        sightings.insert(status["crawler_seen_at"].to_string());
        sightings.len() > 3
    })
    .await;

    sqlx::raw_sql("DROP TRIGGER no_room").execute(&mut database).await.unwrap();
    shows(&server, "Written while it was full.", 1).await;
}

async fn listen(server: &Process) -> Arc<Mutex<Vec<u8>>> {
    let (mut stream, heard) =
        (server.get("/api/v1/river/events").await, Arc::<Mutex<Vec<u8>>>::default());
    let writer = heard.clone();
    tokio::spawn(async move {
        while let Ok(Some(chunk)) = stream.chunk().await {
            writer.lock().extend(chunk);
        }
    });
    heard
}

/// On PostgreSQL the database also goes away for a while.
#[tokio::test(flavor = "multi_thread")]
async fn three_crawlers_killed_at_random_and_two_web_processes_lose_and_repeat_nothing() {
    const WIKIS: usize = 20;
    let install = Install::new().await;
    let (sandbox, hosts) = federation(&install, WIKIS, 2).await;
    install.run("crawl --once").await.succeeds();
    let webs = [install.serve("--role web").await, install.serve("--role web").await];
    let streams = [listen(&webs[0]).await, listen(&webs[1]).await];
    let crawler = || install.spawn("serve --role crawler --listen 127.0.0.1:0");
    let mut crawlers = vec![crawler(), crawler(), crawler()];

    let mut rng = SmallRng::seed_from_u64(7);
    for round in 0..5 {
        let text = format!("Round {round}.");
        for host in &hosts {
            sandbox.edit(host, "Diary", &text, Timestamp::now());
        }
        shows(&webs[0], &text, rng.random_range(1..WIKIS / 2)).await;
        crawlers.swap_remove(rng.random_range(0..3)).kill().await;
        crawlers.push(crawler());
        if let Some(postgres) = install.postgres.as_ref().filter(|_| round == 2) {
            let name = &postgres.name;
            let allow = |allowed| format!("ALTER DATABASE {name} ALLOW_CONNECTIONS {allowed}");
            postgres.administer(&allow(false)).await;
            let cut = format!(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{name}'"
            );
            postgres.administer(&cut).await;
            let has_noticed =
                async || crawlers.iter().any(|crawler| crawler.log().contains("paused"));
            until("a crawler to miss the database", has_noticed).await;
            postgres.administer(&allow(true)).await;
        }
    }

    for (web, stream) in webs.iter().zip(&streams) {
        shows(web, "Round 4.", WIKIS).await;
        assert_each_page_once(&web.river().await, WIKIS * 3);
        until("the live stream", async || {
            let heard = String::from_utf8_lossy(&stream.lock()).into_owned();
            let last_edits: Vec<_> =
                heard.lines().filter(|line| line.contains("Round 4.")).collect();
            hosts.iter().all(|host| last_edits.iter().any(|line| line.contains(host.as_str())))
        })
        .await;
    }
    let store = install.store().await;
    for host in &hosts {
        let site = store.site(host).await.unwrap().unwrap();
        assert_eq!(store.state_changes(site.id).await.unwrap().len(), 1, "{host} was blamed");
    }
    // Each wiki is a domain of its own. Asking for a roll is no check, and may overlap one.
    let requests = sandbox.take_requests();
    let rolls = requests.iter().filter(|request| request.path.ends_with("/roll"));
    let asked_for_roll: BTreeSet<_> = rolls.map(|request| &request.host).collect();
    assert!(asked_for_roll.len() < WIKIS / 2);
    for request in requests.iter().filter(|request| !asked_for_roll.contains(&request.host)) {
        assert_eq!(request.at_once, 1, "checked by two at a time: {request:?}");
    }
}

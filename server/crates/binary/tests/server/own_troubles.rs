//! Open files used up, a damaged database and time off: told to the operator, and blamed on no site.

use protocol::{Host, Timestamp};
use sandbox::{Answer, Sandbox};
use sea_orm::sqlx::{self, Connection, SqliteConnection};
use tokio::{io::AsyncWriteExt, net::TcpStream};

use crate::{
    binary::{Install, Process, until},
    service::{HOUR, MINUTE, Service},
};

/// Wikis that were crawled once, and are due again.
async fn due_wikis(
    install: &Install,
    sandbox: &Sandbox,
    names: impl Iterator<Item = String>,
    flags: &str,
) -> Vec<Host> {
    let hosts: Vec<Host> = names.map(|name| sandbox.add_wiki(&name)).collect();
    hosts.iter().for_each(|host| sandbox.edit(host, "Wax", "Six sides.", Timestamp::now()));
    install
        .run(&format!("add {}", hosts.iter().map(Host::as_str).collect::<Vec<_>>().join(" ")))
        .await
        .succeeds();
    install.run(format!("crawl --once {flags}").trim_end()).await.succeeds();
    hosts
}

async fn make_due(install: &Install, hosts: &[Host]) {
    let (store, now) = (install.store().await, Timestamp::now());
    store.edit_sites(hosts, now, |site| site.check_at(now)).await.unwrap();
    store.close().await.unwrap();
}

async fn trouble(server: &Process, kind: &str) -> Option<String> {
    let status = server.json("/api/v1/status").await;
    let trouble =
        status["troubles"].as_array().unwrap().iter().find(|trouble| trouble["kind"] == kind);
    trouble.map(|trouble| trouble["message"].as_str().unwrap().into())
}

async fn assert_nobody_was_blamed(install: &Install, hosts: &[Host]) {
    for site in install.store().await.sites_in_order(hosts).await.unwrap() {
        assert!(
            site.health.checks().all(|check| check.went_well),
            "{}: {}",
            site.host,
            site.health.recent_checks
        );
    }
}

#[tokio::test]
async fn idle_clients_take_neither_the_crawlers_files_nor_another_readers_place() {
    let (mut install, sandbox) =
        (Install::new().await.at_defaults(), Sandbox::start().await.unwrap());
    let hosts =
        due_wikis(&install, &sandbox, (0..60).map(|number| format!("wiki{number}")), "").await;
    install.limits = "ulimit -n 256;".into();
    let server = install.serve("").await;
    let mut idlers = Vec::new();
    for number in 0..300 {
        let mut idler = TcpStream::connect(("127.0.0.1", server.port().unwrap())).await.unwrap();
        idler.write_all(&b"GET / HT"[..number % 2 * 8]).await.unwrap();
        idlers.push(idler);
    }
    hosts.iter().for_each(|host| sandbox.edit(host, "Comb", "Just built.", Timestamp::now()));
    make_due(&install, &hosts).await;

    until("the edits", async || server.river().await.len() == 120).await;
    assert!(trouble(&server, "files").await.unwrap().contains("ulimit -n"));
    assert!(server.log().contains("idle ones are closed"), "{}", server.log());
    assert_nobody_was_blamed(&install, &hosts).await;
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn checks_that_find_no_file_to_open_blame_no_site_and_are_made_later() {
    let (mut install, sandbox) =
        (Install::on_sqlite().at_defaults(), Sandbox::start().await.unwrap());
    let flags = format!("--nameserver {}", sandbox.nameserver());
    let names = (0..20).map(|number| format!("wiki{number}.{}", ["test", "localhost"][number % 2]));
    let hosts = due_wikis(&install, &sandbox, names, &flags).await;
    install.limits = "ulimit -n 256;".into();
    let server = install.serve(&flags).await;
    until("the crawler", async || server.json("/api/v1/status").await["crawler"] == "running")
        .await;

    server.limit_open_files(3, 256);
    hosts.iter().for_each(|host| sandbox.edit(host, "Comb", "Just built.", Timestamp::now()));
    make_due(&install, &hosts).await;
    until("the log", async || server.log().contains("open files are used up")).await;
    server.limit_open_files(256, 256);
    assert!(trouble(&server, "files").await.unwrap().contains("ulimit -n"));
    assert!(server.text("/dashboard").await.contains("The fault is ours."));
    until("the edits", async || server.river().await.len() == 40).await;
    assert_nobody_was_blamed(&install, &hosts).await;
}

/// Overwrites the first page of an SQLite index, with what `page` makes of its size.
async fn damage(install: &Install, index: &str, page: fn(usize) -> Vec<u8>) {
    let mut database = SqliteConnection::connect(&install.database).await.unwrap();
    let query = "SELECT rootpage, page_size FROM sqlite_master, pragma_page_size() WHERE name = ?";
    let (root, size): (u32, u32) =
        sqlx::query_as(query).bind(index).fetch_one(&mut database).await.unwrap();
    database.close().await.unwrap();
    let (mut file, size) = (std::fs::read(&install.database).unwrap(), size as usize);
    file[(root as usize - 1) * size..][..size].copy_from_slice(&page(size));
    std::fs::write(&install.database, file).unwrap();
}

#[tokio::test]
async fn a_damaged_index_is_reported_with_advice_that_mends_it() {
    let garbage: fn(usize) -> Vec<u8> = |size| vec![0x55; size];
    // A leaf with no entries: every query is answered, wrongly.
    let emptied: fn(usize) -> Vec<u8> = |size| {
        let mut page = vec![0; size];
        page[..7].copy_from_slice(&[0x0a, 0, 0, 0, 0, (size >> 8) as u8, 0]);
        page
    };
    for (index, page) in
        [("pages_listing", garbage), ("sites_due", emptied), ("items_of_page", garbage)]
    {
        let (mut install, sandbox) =
            (Install::on_sqlite().at_defaults(), Sandbox::start().await.unwrap());
        let hosts = due_wikis(&install, &sandbox, ["hive".into()].into_iter(), "").await;
        make_due(&install, &hosts).await;
        damage(&install, index, page).await;
        sandbox.edit(&hosts[0], "Comb", "Just built.", Timestamp::now());
        let server = install.serve("").await;
        until("the report", async || trouble(&server, "database").await.is_some()).await;
        assert!(
            server.log().contains("the database is damaged")
                && server.log().contains("tributary backup")
        );
        assert_eq!(server.json("/api/v1/status").await["crawler"], "paused");
        assert!(server.text("/dashboard").await.contains("tributary backup"), "{index}");
        server.signal("TERM").await;

        install.run("backup saved.db").await.succeeds();
        install.database = install.path("new.db").display().to_string();
        install.run("restore saved.db").await.succeeds();
        let server = install.serve("").await;
        until("the edit", async || server.river().await.len() == 2).await;
        assert_eq!(trouble(&server, "database").await, None);
    }
}

#[tokio::test]
async fn time_switched_off_counts_neither_for_nor_against_a_site() {
    let service = Service::start().await;
    let hive = service.wiki("hive", &["Wax"]).await;
    service.wiki("other", &["Oak"]).await;
    service.crawl().await;
    service.sandbox.set_site(&hive, Answer::status(502));
    for minutes in [58, 1, 1, 20] {
        service.after(minutes * MINUTE).await;
    }
    let shows_three_quarters =
        async || service.text(&format!("/sites/{hive}")).await.contains(">75%<");
    assert!(shows_three_quarters().await);

    service.process.clock.advance(5 * HOUR);
    assert!(shows_three_quarters().await, "while it is off");
    let (process, stop) = (&service.process, tokio_util::sync::CancellationToken::new());
    let watch = async {
        until("the trouble", async || {
            service.json("/api/v1/status").await["troubles"][0]["kind"] == "off"
        })
        .await;
        stop.cancel();
    };
    tokio::join!(process.crawler.as_ref().unwrap().run(stop.clone()), watch);
    assert!(shows_three_quarters().await, "afterwards");
}

//! What an anonymous request can make the server compute or hold.

use std::{thread::available_parallelism, time::Duration};

use ::service::{Permit, Visitor};
use futures::{StreamExt, future::join_all, stream};
use protocol::{FoundBy, Host};
use reqwest::Method;
use serde_json::Value;
use store::NewSite;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpSocket, TcpStream},
};

use crate::{
    binary::until,
    service::{Service, assert_refused},
};

const SITES: usize = 1000;

/// Its lists are some ten megabytes long, which no socket's buffers hold.
async fn with_long_lists() -> Service {
    let long_url = format!("https://feeds.example/{}", "a".repeat(10_000));
    let service = Service::with(|settings| settings.public_url = long_url.parse().ok()).await;
    let hosts =
        (0..SITES).map(|number| format!("wiki-{number}.localhost").parse::<Host>().unwrap());
    let sites = hosts.map(|host| NewSite::wiki(host, FoundBy::Import)).collect();
    service.process.store.add_sites(sites, service.now()).await.unwrap();
    service.install.execute(&format!("UPDATE sites SET reasons = '{}'", "a".repeat(10_000))).await;
    service
}

/// Asks, takes the first byte of the answer, and reads no more.
async fn stall(service: &Service, path: &str) -> TcpStream {
    let socket = TcpSocket::new_v4().unwrap();
    socket.set_recv_buffer_size(4096).unwrap();
    let mut reader = socket.connect(service.process.settings.listen).await.unwrap();
    reader
        .write_all(format!("GET {path} HTTP/1.1\r\nHost: slow\r\n\r\n").as_bytes())
        .await
        .unwrap();
    reader.read_u8().await.unwrap();
    reader
}

#[tokio::test]
async fn one_build_serves_every_cache_buster_whole_and_compressed_too() {
    let service = with_long_lists().await;
    // A new count of the sites outdates the cache, so the count must not change from here on.
    service.process.services.status.refresh_census().await;
    assert_eq!(service.listed("/river.opml?_=0").await.len(), SITES);
    // A second build would see this.
    service.install.execute("UPDATE sites SET state = 'private'").await;
    let readers =
        (1..=8).map(async |buster| service.listed(&format!("/river.opml?_={buster}")).await.len());
    assert_eq!(join_all(readers).await, [SITES; 8]);

    let request = || service.request(Method::GET, "/river.opml");
    let packed = request().header("accept-encoding", "br, gzip").send().await.unwrap();
    let etag = packed.headers()["etag"].clone();
    let unpacked =
        std::io::read_to_string(flate2::read::GzDecoder::new(&*packed.bytes().await.unwrap()));
    assert_eq!(unpacked.unwrap(), service.text("/river.opml").await);
    assert_eq!(request().header("if-none-match", etag).send().await.unwrap().status(), 304);
}

#[tokio::test]
async fn a_reader_who_stops_reading_is_dropped() {
    let service = with_long_lists().await;
    for path in ["/river.opml", "/sites.csv"] {
        let mut reader = stall(&service, path).await;
        until("the hang-up", async || {
            tokio::time::pause();
            tokio::time::advance(Duration::from_secs(4)).await;
            tokio::time::resume();
            reader.write_all(b" ").await.is_err()
        })
        .await;
    }
}

#[tokio::test]
async fn there_are_only_so_many_exports_at_once() {
    let service = Service::start().await;
    let services = &service.process.services;
    let all = ::service::sites::Selection::wikis_like("");
    let export = |client| {
        let viewer = services.account.anonymous(Visitor([198, 51, 100, client].into()));
        services.sites.export(viewer, &all, store::Extent::Outline, drop)
    };
    let mut unread = join_all((0..4).map(|_| export(0))).await;
    assert!(export(0).await.is_err_and(|error| error.message.contains("4 for one address")));
    unread.extend(join_all((4..64).map(|number| export(number / 4))).await);
    assert_refused(service.get("/sites.csv").await, 429, "too many exports").await;
    assert_eq!(service.as_operator(Method::GET, "/sites.csv", Value::Null).await.status(), 200);
    unread.pop();
    service.text("/sites.csv").await;
}

/// Takes every permit, as expensive work under way would.
async fn occupy(service: &Service) -> Vec<Permit> {
    let (line, cores) = (&service.process.services.base.line, available_parallelism().unwrap());
    let permits = (0..cores.get()).map(|_| line.enter(Visitor([198, 51, 100, 255].into())));
    join_all(permits).await.into_iter().map(Result::unwrap).collect()
}

async fn until_waiting(service: &Service, count: usize) {
    until("the line", async || service.process.services.base.line.length() == count).await;
}

#[tokio::test]
async fn while_every_core_works_only_other_expensive_work_waits() {
    let service = Service::start().await;
    let hive = service.wiki("hive", &["Wax"]).await;
    service.crawl().await;
    let ready = ["/", "/river.json", "/api/v1/river?q=wax", &format!("/flags/{hive}")];
    join_all(ready.map(|path| service.text(path))).await;
    let permits = occupy(&service).await;
    for path in ready.into_iter().chain(["/river.json?_=1", "/healthz", "/robots.txt"]) {
        service.text(path).await;
    }
    assert_eq!(service.as_operator(Method::GET, "/sites", Value::Null).await.status(), 200);
    let expensive = [
        "/api/v1/river?q=notes",
        "/items/1",
        "/sites?q=a",
        "/?before=9",
        &format!("/{hive}/rss.xml"),
        "/embed",
        "/fn/river?query=",
        "/search?q=wax",
        "/system/sitemap.json",
    ];
    let search = service.request(Method::POST, "/match").body("query=wax").send();
    let release = async {
        until_waiting(&service, expensive.len() + 1).await;
        drop(permits);
    };
    let (_, search, ()) =
        tokio::join!(join_all(expensive.map(|path| service.text(path))), search, release);
    assert_eq!(search.unwrap().status(), 200);
}

#[tokio::test]
async fn the_front_page_is_renewed_while_every_core_works() {
    let service = Service::start().await;
    service.wiki("hive", &["Wax"]).await;
    service.crawl().await;
    assert!(!service.text("/").await.contains("Propolis"));
    let _permits = occupy(&service).await;
    service.wiki("apiary", &["Propolis"]).await;
    service.crawl().await;
    assert!(service.text("/").await.contains("Propolis"));
}

#[tokio::test]
async fn a_client_that_sends_slowly_or_waits_for_a_wiki_holds_no_permit() {
    let service = Service::start().await;
    let mut slow = TcpStream::connect(service.process.settings.listen).await.unwrap();
    slow.write_all(b"POST /match HTTP/1.1\r\nHost: a\r\nContent-Length: 99\r\n\r\nquery")
        .await
        .unwrap();
    // No crawler runs, so this request waits for the wiki's first check.
    let unknown = service.sandbox.add_wiki("unknown");
    let feed = format!("/{unknown}/rss.xml");
    let meanwhile = async {
        until("the candidate", async || {
            service.process.store.site(&unknown).await.unwrap().is_some()
        })
        .await;
        occupy(&service).await.len()
    };
    tokio::select! {
        answer = service.get(&feed) => panic!("it did not wait: {}", answer.status()),
        permits = meanwhile => assert_eq!(permits, available_parallelism().unwrap().get()),
    }
}

#[tokio::test]
async fn a_feed_reader_gets_all_of_many_feeds_that_it_asks_for_at_once() {
    let service = Service::behind_a_proxy().await;
    service.wiki("hive", &["Wax"]).await;
    service.crawl().await;
    let permits = occupy(&service).await;
    let fetch = |number| {
        let request = service.request(Method::GET, &format!("/river.xml?slug=page-{number}"));
        request.header("x-forwarded-for", "198.51.100.1").send()
    };
    let all = stream::iter((0..1500).map(fetch)).buffer_unordered(800).collect::<Vec<_>>();
    let release = async {
        until_waiting(&service, 800).await;
        drop(permits);
    };
    let (answers, ()) = tokio::join!(all, release);
    assert!(answers.into_iter().all(|answer| answer.unwrap().status() == 200));
}

#[tokio::test]
async fn the_operator_signs_in_ahead_of_a_crowd_that_guesses() {
    let service = Service::behind_a_proxy().await;
    let hash = ::service::account::hash_password("open sesame").unwrap();
    service.process.store.set_password_hash(&hash, None).await.unwrap();
    let sign_in = |client: usize, password: &'static str| {
        let request = service.request(Method::POST, "/login").form(&[("password", password)]);
        request.header("x-forwarded-for", format!("198.51.100.{client}")).send()
    };
    let permits = occupy(&service).await;
    let guesses = join_all((0..500).map(|number| sign_in(number % 100, "a guess")));
    let operator = async {
        until_waiting(&service, 500).await;
        let release = async {
            until_waiting(&service, 501).await;
            drop(permits);
        };
        tokio::join!(sign_in(200, "open sesame"), release).0.unwrap()
    };
    tokio::select! {
        _ = guesses => panic!("the guesses all went first"),
        answer = operator => assert_eq!(answer.status(), 303),
    }
}

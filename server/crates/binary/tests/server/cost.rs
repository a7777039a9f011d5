//! What an anonymous request can make the server compute or hold.

use std::time::Duration;

use futures::future::join_all;
use protocol::{FoundBy, Host};
use reqwest::Method;
use serde_json::Value;
use store::NewSite;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpSocket, TcpStream},
    sync::oneshot,
    time::timeout,
};

use crate::{
    binary::until,
    service::{MINUTE, Service, assert_refused},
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
    assert_eq!(service.listed("/river.opml?_=0").await.len(), SITES);
    // A second build would see this.
    service.install.execute("DELETE FROM sites").await;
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
        let viewer = services.account.anonymous(::service::Visitor([198, 51, 100, client].into()));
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

#[tokio::test]
async fn while_dear_work_is_done_only_other_dear_work_waits() {
    let service = Service::start().await;
    let hive = service.wiki("hive", &["Wax"]).await;
    service.crawl().await;
    service.text("/api/v1/river?q=wax&limit=500").await;

    let services = &service.process.services;
    let viewer = services.account.anonymous(::service::Visitor([198, 51, 100, 1].into()));
    let (finish, finished) = oneshot::channel::<()>();
    let others = async {
        for path in ["/", "/river.json", "/api/v1/river?limit=500&q=wax&_=1", "/healthz"] {
            service.text(path).await;
        }
        assert_eq!(service.as_operator(Method::GET, "/sites", Value::Null).await.status(), 200);
        let feed = format!("/{hive}/rss.xml");
        let dear = [
            "/api/v1/river?q=notes",
            "/items/1",
            "/sites?q=a",
            "/?before=9",
            &feed,
            "/embed",
            "/view/recent-activity",
            "/recent-activity.json",
            "/system/sitemap.json",
        ];
        let mut waiting = dear.map(|path| Box::pin(service.text(path)));
        for answer in &mut waiting {
            assert!(timeout(MINUTE / 600, answer).await.is_err());
        }
        let search = service.request(Method::POST, "/match").body("query=wax").send();
        let mut search = Box::pin(search);
        assert!(timeout(MINUTE / 600, &mut search).await.is_err());
        drop(finish);
        join_all(waiting).await;
        assert_eq!(search.await.unwrap().status(), 200);
    };
    let (held, ()) = tokio::join!(services.base.cost.run(viewer, finished), others);
    assert!(held.is_ok());
}

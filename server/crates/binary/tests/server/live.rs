//! Server-sent events.

use reqwest::{Method, Response};
use serde_json::Value;

use crate::service::{MINUTE, Service};

pub struct Listener {
    response: Response,
    unread: String,
    last_id: String,
}

impl Listener {
    pub async fn connect(service: &Service, query: &str, last_id: &str) -> Self {
        let request = service.request(Method::GET, &format!("/api/v1/river/events?{query}"));
        let response = request
            .header("last-event-id", last_id)
            .header("accept-encoding", "gzip")
            .send()
            .await
            .unwrap();
        assert_eq!(response.headers()["x-accel-buffering"], "no");
        let mut listener = Self { response, unread: String::new(), last_id: String::new() };
        assert_eq!(listener.next().await.0, "ready");
        listener
    }

    pub async fn next(&mut self) -> (String, Value) {
        loop {
            while !self.unread.contains("\n\n") {
                self.unread.push_str(
                    str::from_utf8(&self.response.chunk().await.unwrap().unwrap()).unwrap(),
                );
            }
            let frame: String =
                self.unread.drain(..self.unread.find("\n\n").unwrap() + 2).collect();
            let field = |name: &str| frame.lines().find_map(|line| line.strip_prefix(name));
            if let Some(event) = field("event: ") {
                self.last_id = field("id: ").unwrap().into();
                return (event.into(), serde_json::from_str(field("data: ").unwrap()).unwrap());
            }
        }
    }

    pub async fn next_item(&mut self) -> Value {
        let (event, item) = self.next().await;
        assert_eq!(event, "item");
        item
    }
}

#[tokio::test]
async fn a_first_sight_is_silent_and_then_edits_merge_and_leave_by_id() {
    let service = Service::start().await;
    let mut listener = Listener::connect(&service, "", "").await;
    let hive = service.wiki("hive", &["Wax", "Queens"]).await;
    service.crawl().await;

    service.sandbox.edit(&hive, "Comb", "First words.", service.now());
    service.after(MINUTE).await;
    let created = listener.next_item().await;
    assert_eq!(created["html"], "First words.");

    service.sandbox.edit(&hive, "Comb", "Better words.", service.now());
    service.after(MINUTE).await;
    let merged = listener.next_item().await;
    assert_eq!((&merged["id"], merged["html"].as_str()), (&created["id"], Some("Better words.")));

    service.sandbox.delete_page(&hive, "Comb");
    service.after(MINUTE).await;
    let (event, removed) = listener.next().await;
    assert_eq!((event.as_str(), &removed["id"]), ("remove", &created["id"]));
}

#[tokio::test]
async fn a_stream_resumes_across_a_restart_without_loss_or_repeat() {
    let service = Service::start().await;
    let hive = service.wiki("hive", &["Wax"]).await;
    service.crawl().await;
    let mut listener = Listener::connect(&service, "", "").await;
    let mut last_id = String::new();
    for title in ["Seen", "Missed", "Missed Too"] {
        service.sandbox.edit(&hive, title, "Text.", service.now());
        service.after(MINUTE).await;
        if title == "Seen" {
            listener.next_item().await;
            last_id = listener.last_id.clone();
        }
    }
    let service = service.restart().await;
    let mut listener = Listener::connect(&service, "", &last_id).await;
    assert_eq!(listener.next_item().await["title"], "Missed");
    assert_eq!(listener.next_item().await["title"], "Missed Too");
}

#[tokio::test]
async fn an_id_that_cannot_be_resumed_from_gets_a_reset() {
    let service = Service::start().await;
    let hive = service.wiki("hive", &["Wax"]).await;
    service.crawl().await;
    for unknown in ["999999", "not ours"] {
        assert_eq!(Listener::connect(&service, "", unknown).await.next().await.0, "reset");
    }
    let mut listener = Listener::connect(&service, "", "").await;
    service.process.store.remove_sites(&[hive]).await.unwrap();
    assert_eq!(listener.next().await.0, "reset");
}

#[tokio::test]
async fn a_stream_carries_only_what_its_filters_let_through() {
    let service = Service::start().await;
    let (hive, meadow) =
        (service.wiki("hive", &["Wax"]).await, service.wiki("meadow", &["Clover"]).await);
    service.crawl().await;
    let mut listener = Listener::connect(&service, &format!("site={hive}&q=NECTAR"), "").await;
    for (host, title, text) in [
        (&meadow, "Vetch", "Rich in nectar."),
        (&hive, "Frames", "Pine."),
        (&hive, "Honey", "Dried nectar."),
    ] {
        service.sandbox.edit(host, title, text, service.now());
        service.after(MINUTE).await;
    }
    assert_eq!(listener.next_item().await["title"], "Honey");
}

#[tokio::test]
async fn a_stream_with_nothing_to_say_is_kept_alive_and_its_id_keeps_up() {
    let service = Service::start().await;
    let hive = service.wiki("hive", &["Wax"]).await;
    service.crawl().await;
    let mut forks = Listener::connect(&service, "kind=forked", "").await;
    let mut all = Listener::connect(&service, "", "").await;
    assert_eq!(all.response.headers().get("content-encoding"), None);
    service.sandbox.edit(&hive, "Comb", "Drawn out.", service.now());
    service.after(MINUTE).await;
    all.next_item().await;

    tokio::time::pause();
    tokio::time::advance(MINUTE / 4).await;
    tokio::time::resume();
    let newest = service.process.store.versions().await.unwrap().river;
    while forks.response.chunk().await.unwrap().unwrap()
        != format!(": keep-alive\nid: {newest}\n\n")
    {}
}

#[tokio::test]
async fn a_stream_is_well_framed_for_each_version_of_http_behind_another_request_and_to_its_end() {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};

    let (service, mut clients) = (Service::start().await, Vec::new());
    let hive = service.wiki("hive", &["Wax"]).await;
    service.crawl().await;
    let events = "/api/v1/river/events";
    for asked in [
        format!("GET {events} HTTP/1.0\r\n\r\n"),
        format!(
            "HEAD {events} HTTP/1.1\r\nHost: a\r\n\r\nGET {events} HTTP/1.1\r\nHost: a\r\n\r\n"
        ),
    ] {
        let mut client =
            tokio::net::TcpStream::connect(service.process.settings.listen).await.unwrap();
        client.write_all(asked.as_bytes()).await.unwrap();
        clients.push((client, Vec::new()));
    }
    let mut read_until = async |end: &str| {
        for (client, got) in &mut clients {
            while !String::from_utf8_lossy(got).contains(end) {
                assert_ne!(client.read_buf(got).await.unwrap(), 0);
            }
        }
    };
    read_until("event: ready").await;
    service.write(&hive, "Comb", "Six sides.");
    service.after(MINUTE).await;
    read_until("Six sides.").await;
    service.process.stop.cancel();
    let mut answers = Vec::new();
    for (mut client, mut got) in clients {
        client.read_to_end(&mut got).await.unwrap();
        answers.push(String::from_utf8(got).unwrap());
    }
    let plain = answers[0].split_once("\r\n\r\n").unwrap().1;
    let (ready, item) = plain.split_at(plain.find("event: item").unwrap());
    let chunks =
        format!("\r\n\r\n{:x}\r\n{ready}\r\n{:x}\r\n{item}\r\n0\r\n\r\n", ready.len(), item.len());
    assert!(answers[1].to_lowercase().ends_with(&chunks.to_lowercase()), "{answers:?}");
    assert_eq!(answers[1].matches("200 OK").count(), 2);
}

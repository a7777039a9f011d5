//! What one client may ask.

use std::time::Duration;

use futures::future::join_all;
use reqwest::{Method, Response};
use serde_json::json;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

use crate::{
    binary::until,
    service::{Service, TOKEN, assert_refused},
};

async fn get_as(service: &Service, client: u8, path: &str) -> Response {
    let request = service.request(Method::GET, path);
    request.header("x-forwarded-for", format!("198.51.100.{client}")).send().await.unwrap()
}

#[tokio::test]
async fn a_flood_of_expensive_requests_is_refused_after_its_burst_but_ready_answers_are_not() {
    let (service, expensive) = (Service::behind_a_proxy().await, "/api/v1/sites/-");
    service.text("/river.xml").await;
    for served in 0..20_000 {
        let answer = get_as(&service, 1, expensive).await;
        if answer.status() == 429 {
            assert!(served >= 5000, "only {served} were served");
            assert_refused(answer, 429, "50 a second").await;
            for _ in 0..200 {
                assert_eq!(get_as(&service, 1, "/river.xml").await.status(), 200);
            }
            return assert_eq!(get_as(&service, 2, expensive).await.status(), 404);
        }
    }
    panic!("none was refused");
}

#[tokio::test]
async fn a_client_has_a_hundred_streams_and_gets_back_those_it_closes() {
    let service = Service::behind_a_proxy().await;
    let open = |client| get_as(&service, client, "/api/v1/river/events");
    let mut streams = join_all((0..100).map(|_| open(1))).await;
    assert!(streams.iter().all(|stream| stream.status() == 200));
    assert_refused(open(1).await, 429, "the limit is 100").await;
    assert_eq!(open(2).await.status(), 200);
    streams.pop();
    until("a free stream", async || open(1).await.status() == 200).await;
}

#[tokio::test]
async fn unknown_wikis_are_limited_for_all_clients_together() {
    let service = Service::behind_a_proxy().await;
    let ping = |client: u8| {
        let request = service.request(Method::POST, &format!("/ping?url=wiki{client}.localhost"));
        request.header("x-forwarded-for", format!("198.51.100.{client}")).send()
    };
    let answers = join_all((0..250).map(ping)).await.into_iter().map(Result::unwrap);
    let (mut refused, served): (Vec<_>, Vec<_>) =
        answers.partition(|answer| answer.status() == 429);
    assert!(served.len() >= 120);
    assert_refused(refused.pop().unwrap(), 429, "120 for everybody").await;
}

#[tokio::test]
async fn a_request_that_never_ends_is_hung_up_on() {
    let service = Service::start().await;
    let never_ending = [
        ("GET / HTTP/1.1\r\nHost: slow", 76, ""),
        (
            "POST /ping HTTP/1.1\r\nHost: slow\r\nContent-Length: 9\r\n\r\nurl",
            301,
            "400 Bad Request",
        ),
    ];
    for (request, seconds, last_words) in never_ending {
        let mut slow = TcpStream::connect(service.process.settings.listen).await.unwrap();
        slow.write_all(request.as_bytes()).await.unwrap();
        // Once a later request is answered, this one is being waited for.
        service.text("/healthz").await;
        tokio::time::pause();
        tokio::time::advance(Duration::from_secs(seconds)).await;
        tokio::time::resume();
        let mut answer = String::new();
        let hang_up =
            tokio::time::timeout(Duration::from_secs(30), slow.read_to_string(&mut answer));
        hang_up.await.unwrap().unwrap();
        assert!(answer.contains(last_words), "{answer}");
    }
}

#[tokio::test]
async fn an_upload_past_its_limit_is_refused_with_the_limit() {
    let service = Service::start().await;
    for (path, megabytes) in [("/sites/add", 32), ("/rosters/new", 8)] {
        let part =
            "--cut\r\nContent-Disposition: form-data; name=\"file\"; filename=\"list\"\r\n\r\n";
        let request = service.request(Method::POST, path).bearer_auth(TOKEN);
        let request = request.header("content-type", "multipart/form-data; boundary=cut");
        let body = format!("{part}{}\r\n--cut--", " ".repeat(megabytes << 20));
        let answer = request.body(body).send().await.unwrap();
        assert_eq!(answer.status(), 413, "{path}");
        assert!(answer.text().await.unwrap().contains(&format!("{megabytes} MB")), "{path}");
    }
}

#[tokio::test]
async fn a_server_function_reads_no_more_than_other_routes() {
    let service = Service::start().await;
    let request = service.request(Method::POST, "/fn/unread-counts");
    let answer = request.form(&[("marks", "1".repeat(2 << 20))]).send().await.unwrap();
    assert_refused(answer, 413, "2 MB").await;
}

#[tokio::test]
async fn a_roster_looks_up_only_so_many_others_and_only_so_deep() {
    let service = Service::start().await;
    let text: String = (0..10_000).map(|page| format!("ROSTER r{page}\n")).collect();
    let services = &service.process.services;
    let (_, problems) = services.rosters.expand(&text).await.unwrap();
    assert!(problems[199].1.contains("no local roster") && problems[200].1.contains("200 others"));

    let save = |title: String, text: String| {
        service.as_operator(
            Method::POST,
            "/api/v1/rosters",
            json!({ "title": title, "text": text }),
        )
    };
    assert_refused(save("All".into(), text).await, 413, "the limit is 200").await;
    for level in 0..10 {
        save(format!("r{level}"), format!("w{level}.localhost\nROSTER r{}", level + 1)).await;
    }
    let top = service.json("/api/v1/rosters/r0").await;
    assert_eq!(top["sites"].as_array().unwrap().len(), 1 + 8);
    assert!(top["problems"][0].as_str().unwrap().contains("8 deep"));
}

#[tokio::test]
async fn only_so_many_large_bodies_wait_in_memory_and_small_ones_pass_them() {
    let service = Service::behind_a_proxy().await;
    let mut stalled = Vec::new();
    for _ in 0..6 {
        let mut slow = TcpStream::connect(service.process.settings.listen).await.unwrap();
        let head = "POST /match HTTP/1.1\r\nHost: a\r\nX-Forwarded-For: 198.51.100.1\r\nContent-Length: 999999\r\n\r\n";
        slow.write_all(head.as_bytes()).await.unwrap();
        stalled.push(slow);
    }
    let post = async |padding: usize| {
        let request =
            service.request(Method::POST, "/match").header("x-forwarded-for", "198.51.100.1");
        request
            .body(format!("query=wax&x={}", "a".repeat(padding)))
            .send()
            .await
            .map(|answer| answer.status())
    };
    until("a refusal", async || post(140_000).await.is_ok_and(|status| status == 429)).await;
    assert_eq!(post(100).await.unwrap(), 200);
}

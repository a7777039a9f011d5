//! Alerts, against receivers that accept what each service's docs say it does.

use std::sync::Arc;

use axum::{Router, http::StatusCode, routing::post};
use parking_lot::Mutex;
use policy::alerts::Format;
use serde_json::{Value, json};

use crate::{
    browser::Browser,
    service::{HOUR, Service, words},
};

const TEST: &str = "Tributary: this is a test of the webhook";

/// Finds the message in a body that it accepts.
type Reader = fn(&str) -> Option<String>;

fn field(body: &str, name: &str) -> Option<String> {
    Some(serde_json::from_str::<Value>(body).ok()?[name].as_str()?.into())
}

const DISCORD: Reader = |body| field(body, "content");
const SLACK: Reader = |body| field(body, "text");
const NTFY: Reader = |body| Some(body.into());
const GOOGLE_CHAT: Reader = |body| {
    field(body, "text").filter(|text| body.parse::<Value>().unwrap() == json!({ "text": text }))
};

/// With what came of each alert that was posted.
async fn service_posting_to(
    read: Reader,
    format: Format,
) -> (Service, Arc<Mutex<Vec<Option<String>>>>) {
    let got = Arc::new(Mutex::new(Vec::new()));
    let log = got.clone();
    let receive = async move |body: String| {
        let message = read(&body);
        log.lock().push(message.clone());
        message.map_or(StatusCode::BAD_REQUEST, |_| StatusCode::NO_CONTENT)
    };
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/a-secret", listener.local_addr().unwrap());
    tokio::spawn(
        axum::serve(listener, Router::new().route("/a-secret", post(receive))).into_future(),
    );
    let service = Service::with(|settings| {
        (settings.alerts.webhook, settings.alerts.format) = (url, format);
    });
    (service.await, got)
}

async fn send_a_test(service: &Service) {
    Browser::of_operator(service).post("/dashboard/test-webhook", &[]).await;
    service.after(HOUR).await;
}

#[tokio::test]
async fn each_service_gets_the_message_in_its_own_shape() {
    for (read, format) in [
        (DISCORD, Format::Discord),
        (SLACK, Format::Slack),
        (NTFY, Format::Ntfy),
        (GOOGLE_CHAT, Format::GoogleChat),
    ] {
        let (service, got) = service_posting_to(read, format).await;
        send_a_test(&service).await;
        assert_eq!(*got.lock(), [Some(TEST.into())], "{format:?}");
    }
}

#[tokio::test]
async fn a_refused_alert_is_shown_is_not_sent_again_and_holds_up_no_other() {
    let (service, got) = service_posting_to(DISCORD, Format::Json).await;
    Browser::of_operator(&service).post("/dashboard/test-webhook", &[]).await;
    send_a_test(&service).await;
    service.after(HOUR).await;
    assert_eq!(*got.lock(), [None, None]);
    let shown = words(&Browser::of_operator(&service).text("/dashboard").await);
    assert!(shown.contains("Webhook outbox refused") && shown.contains("400"), "{shown}");
    assert!(!service.text("/dashboard").await.contains("a-secret"));
}

#[test]
fn the_shape_follows_from_the_address_and_a_sites_words_mention_nobody() {
    let alert = json!({"event": "incident_started", "text": "<!channel> <users/all> @everyone"});
    let sent = |webhook: &str| Format::Auto.shape(webhook, &alert).1;
    let json = |webhook: &str| sent(webhook).parse::<Value>().unwrap();
    assert_eq!(json("https://ops.example/hook"), alert);
    assert_eq!(
        json("https://discord.com/api/webhooks/1/x"),
        json!({"content": r"\<!channel\> \<users/all\> @everyone", "allowed_mentions": {"parse": []}})
    );
    assert_eq!(
        json("https://hooks.slack.com/services/T/B/x"),
        json!({"text": "&lt;!channel&gt; &lt;users/all&gt; @everyone", "mrkdwn": false})
    );
    assert_eq!(
        json("https://chat.googleapis.com/v1/spaces/A/messages?key=k"),
        json!({"text": "‹!channel> ‹users/all> @everyone"})
    );
    assert_eq!(sent("https://ntfy.sh/river"), alert["text"]);
}

#[tokio::test]
async fn the_dashboard_offers_neither_a_webhook_nor_a_directory_that_is_not_set() {
    let service = Service::start().await;
    service.crawl().await;
    let shown = words(&Browser::of_operator(&service).text("/dashboard").await);
    assert!(shown.contains("No sites yet. Add some under Sites."), "{shown}");
    assert!(!shown.contains("Test the webhook"));
}

//! Rosters, over HTTP.

mod categories;
mod classes;
mod editing;
mod reading;
mod report;
mod visitors;
mod watching;

use protocol::Host;
use reqwest::Method;
use serde_json::{Value, json};

use crate::service::Service;

fn write_roster(service: &Service, host: &Host, title: &str, text: String) {
    service.add(host, title, json!({ "type": "roster", "text": text }));
}

/// The operator's, through the API.
async fn create(service: &Service, title: &str, text: &str) -> Value {
    let made = service
        .as_operator(Method::POST, "/api/v1/rosters", json!({ "title": title, "text": text }))
        .await;
    assert_eq!(made.status(), 201);
    made.json().await.unwrap()
}

//! What a browser is given to take in.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use reqwest::{Method, Response};
use serde_json::{Value, json};

use crate::service::{Service, assert_refused};

async fn check(service: &Service, file: impl Into<reqwest::Body>) -> Response {
    service.request(Method::POST, "/reading/check").body(file).send().await.unwrap()
}

/// Makes the end of a link as earlier releases did.
fn seal(json: &str) -> String {
    let step = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    format!("{}~{:08x}", URL_SAFE_NO_PAD.encode(json), json.bytes().fold(0x811c_9dc5, step))
}

fn transfer() -> Value {
    json!({
        "tributary_reader": 1, "following": ["ann.example"], "muted": ["bo.example:81"], "hidden": ["small"], "own_wiki": "https://me.example",
        "saved": [{"title": "Café", "query": "q=caf%C3%A9"}], "marks_by_hand": false, "marks": "ff.1-", "last_here": 5,
    })
}

#[tokio::test]
async fn a_link_and_a_file_give_the_same_however_they_were_saved() {
    let (service, json) = (Service::start().await, transfer().to_string());
    let link = format!("https://feeds.example/reading#take={}", seal(&json));
    let utf16 =
        [0xfeff].into_iter().chain(json.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let mailed = format!("<{}\r\n {}>.", &link[..72], &link[72..]);
    for file in [
        json.clone().into_bytes(),
        format!("\u{feff}{:#}\r\n", transfer()).into(),
        utf16,
        link.into(),
        mailed.into(),
    ] {
        assert_eq!(
            check(&service, file).await.json::<Value>().await.unwrap()["transfer"],
            transfer()
        );
    }
}

#[tokio::test]
async fn damage_is_refused_with_its_cause() {
    let (service, json) = (Service::start().await, transfer().to_string());
    let link = format!("#take={}", seal(&json));
    let with = |field: &str, value: Value| {
        let mut damaged = transfer();
        damaged[field] = value;
        damaged.to_string()
    };
    for (file, cause) in [
        (String::new(), "empty"),
        (link[..link.len() - 30].into(), "cut short"),
        (link.replacen("ey", "ez", 1), "changed on its way"),
        (json[..json.len() - 30].into(), "cut short"),
        ("{\"name\": 1}".into(), "tributary_reader"),
        (format!("```json\n{:#}\n```", transfer()), "damaged"),
        (format!("// From the laptop\n{:#}", transfer()), "damaged"),
        (with("tributary_reader", 2.into()), "later Tributary"),
        (with("following", json!(["no wiki"])), "no wiki"),
        (with("muted", 7.into()), "damaged"),
        (with("own_wiki", "javascript://x".into()), "is no wiki"),
        (with("saved", json!([{"title": "", "query": "kind=burnt"}])), "kind"),
        (with("marks", "ff.1".into()), "marks are damaged"),
        (with("marks", "7ffffffffffffff0-".into()), "future"),
        (String::from_iter((0..501).map(|number| format!("w{number}.example\n"))), "limit is 500"),
        ("Dear diary".into(), "names no wiki"),
    ] {
        assert_refused(check(&service, file).await, 400, cause).await;
    }
}

#[tokio::test]
async fn a_saved_river_arrives_with_a_title_that_can_be_read() {
    let (service, mut file) = (Service::start().await, transfer());
    file["saved"] =
        json!([{"title": " Ti\0des ", "query": "q=tide"}, {"title": " ", "query": "q=sand"}]);
    let arrival: Value = check(&service, file.to_string()).await.json().await.unwrap();
    assert_eq!(
        arrival["transfer"]["saved"],
        json!([{"title": "Tides", "query": "q=tide"}, {"title": "q=sand", "query": "q=sand"}])
    );
}

#[tokio::test]
async fn follows_that_go_out_as_opml_come_back() {
    let service = Service::start().await;
    let (ann, bo) = (service.wiki("ann", &["Tides"]).await, service.wiki("bo", &["Sand"]).await);
    service.wiki("cy", &["Moon"]).await;
    service.crawl().await;
    let opml = service.text(&format!("/river.opml?site={ann}&site={bo}")).await;
    let arrival: Value = check(&service, opml).await.json().await.unwrap();
    assert_eq!(arrival["transfer"]["following"], json!([ann, bo]));
}

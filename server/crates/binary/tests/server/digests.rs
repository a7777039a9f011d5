//! Daily and weekly digests.

use reqwest::Method;
use serde_json::json;

use crate::service::{DAY, HOUR, Service};

const DAILY: &str = "/river.xml?digest=daily";

/// Each as it is written.
async fn entries(service: &Service, path: &str) -> Vec<String> {
    let feed = service.text(path).await;
    feed.split("<item>")
        .skip(1)
        .map(|item| item.split_once("</item>").unwrap().0.to_owned())
        .collect()
}

#[tokio::test]
async fn an_entry_comes_when_its_day_ends_and_never_changes() {
    let service = Service::start().await;
    let ann = service.wiki("ann", &["Tides", "Moon"]).await;
    service.crawl().await;
    assert!(service.feed_titles(DAILY).await.is_empty());
    // The clock alone brings it.
    service.process.clock.advance(DAY);
    assert_eq!(
        service.feed_titles(DAILY).await,
        ["Friday 15 January 2027: 2 changes to 2 pages on 1 wiki"]
    );
    let published = entries(&service, DAILY).await;

    service.write(&ann, "Tides", "They turn.");
    service.sandbox.edit(&ann, "Late", "Dated yesterday.", service.now() - DAY);
    service.after(HOUR).await;
    service.wiki("bo", &[]).await;
    service.sandbox.edit(
        &service.sandbox.host("bo"),
        "Archive",
        "Dated yesterday too.",
        service.now() - DAY,
    );
    service.after(HOUR).await;
    assert_eq!(entries(&service, DAILY).await, published);

    let service = service.restart().await;
    service.after(2 * DAY).await;
    assert_eq!(entries(&service, DAILY).await[1..], published);
    assert_eq!(
        service.feed_titles(DAILY).await[0],
        "Saturday 16 January 2027: 2 changes to 2 pages on 1 wiki"
    );
    assert_eq!(
        service.feed_titles(&format!("/{ann}/rss.xml?digest=weekly")).await,
        ["Week of 11 January 2027: 4 changes to 3 pages on 1 wiki"]
    );
}

#[tokio::test]
async fn a_rosters_entry_outlasts_an_edit_but_drops_a_wiki_that_turns_private() {
    let service = Service::start().await;
    let (ann, bo) = (service.wiki("ann", &["Tides"]).await, service.wiki("bo", &["Secrets"]).await);
    service.crawl().await;
    service
        .as_operator(
            Method::POST,
            "/api/v1/rosters",
            json!({"title": "Shore", "text": format!("{ann}\n{bo}")}),
        )
        .await;
    service.after(DAY).await;
    let path = "/rosters/shore/roster.xml?digest=daily";
    let published = entries(&service, path).await;
    assert!(published[0].contains("Tides") && published[0].contains("Secrets"));
    let edit = service
        .as_operator(Method::PUT, "/api/v1/rosters/shore", json!({"title": "Shore", "text": bo}))
        .await;
    assert_eq!((edit.status().as_u16(), entries(&service, path).await), (200, published));

    service.sandbox.set_site(&bo, sandbox::Behaviour::LoginOnly);
    service.after(HOUR).await;
    let entry = entries(&service, path).await.remove(0);
    assert!(entry.contains("Tides") && !entry.contains("Secrets"), "{entry}");
}

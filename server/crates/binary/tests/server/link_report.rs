//! A wiki's broken links and orphans.

use sandbox::Behaviour;
use serde_json::json;

use crate::service::{HOUR, Service, assert_in_order, assert_refused, words};

#[tokio::test]
async fn missing_pages_dead_wikis_and_orphans_are_reported_with_where_to_look() {
    let service = Service::start().await;
    let me = service.wiki("me", &["Moon", "Lonely"]).await;
    let (ann, gone) = (service.wiki("ann", &["Kelp"]).await, service.wiki("gone", &["Sand"]).await);
    service.sandbox.fork(&gone, &ann, "Sand", service.now());
    service.write(&me, "Welcome Visitors", "See [[Moon]], [[Kelp]] and [[Recent Changes]].");
    service.add(
        &me,
        "Moon",
        json!({"type": "reference", "site": gone, "slug": "sand", "title": "Sand", "text": ""}),
    );
    service.crawl().await;
    let path = format!("/api/v1/links?site={me}");
    let missing = json!([{"slug": "kelp", "from": ["welcome-visitors"], "found_on": [ann]}]);
    assert_eq!(
        service.json(&path).await,
        json!({"missing": missing, "dead": [], "orphans": ["lonely"]})
    );
    let story = service.text(&format!("/pages/{me}/welcome-visitors")).await;
    assert_eq!(story.matches("data-broken").count(), 1);

    service.sandbox.set_site(&gone, Behaviour::HangUp);
    for _ in 0..5 {
        service.after(HOUR).await;
    }
    let dead = json!([{"site": gone, "slug": "sand", "from": ["moon"], "found_on": [ann]}]);
    assert_eq!(service.json(&path).await["dead"], dead);
    let page = words(&service.text(&format!("/links?site={me}")).await);
    assert_in_order(
        &page,
        &["kelp", "Such a page is on", "sand", "Copies survive on", "Orphans", "lonely"],
    );

    service.sandbox.fork(&ann, &me, "Kelp", service.now());
    service.after(HOUR).await;
    assert_eq!(service.json(&path).await["missing"], json!([]));
    assert_refused(service.get("/api/v1/links").await, 400, "site:").await;
}

#[tokio::test]
async fn a_link_is_not_called_broken_if_a_withheld_wiki_may_have_its_page() {
    let service = Service::start().await;
    let (shy, ann) = (service.wiki("shy", &["Kelp"]).await, service.wiki("ann", &["Moon"]).await);
    let [me] = service.wikis(["me"]).await;
    service.write(&shy, "Shore", "See [[Kelp]].");
    service.sandbox.fork(&shy, &me, "Shore", service.now());
    service.sandbox.set_site(&shy, Behaviour::LoginOnly);
    service.add(
        &me,
        "Shore",
        json!({"type": "reference", "site": ann, "slug": "sun", "title": "Sun", "text": ""}),
    );
    service.crawl().await;
    let missing = json!([{"site": ann, "slug": "sun", "from": ["shore"], "found_on": []}]);
    assert_eq!(service.json(&format!("/api/v1/links?site={me}")).await["missing"], missing);
    assert!(!service.text(&format!("/pages/{me}/shore")).await.contains("data-broken"));
}

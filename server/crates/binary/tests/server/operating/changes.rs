//! What changed among the sites, and how their intervals are spread.

use reqwest::Method;
use sandbox::Behaviour;
use serde_json::json;

use crate::service::{DAY, HOUR, MINUTE, Service, assert_in_order};

#[tokio::test]
async fn a_wiki_that_appears_falls_and_returns_is_named_and_its_owner_hears_of_it() {
    let service = Service::start().await;
    let (kiln, loom) =
        (service.wiki("kiln", &["Ash"]).await, service.wiki("loom", &["Warp"]).await);
    service.crawl().await;
    service.sandbox.set_site(&kiln, Behaviour::Parked);
    service.until_it_is(&kiln, "down").await;
    assert_in_order(
        &service.says("/dashboard").await,
        &["1 went down", kiln.as_str(), "None came back"],
    );
    service.sandbox.set_site(&kiln, Behaviour::Normal);
    service.until_it_is(&kiln, "up").await;

    let story = ["came back", "went down", "appeared"].map(|what| format!("{kiln} {what}"));
    assert_eq!(service.feed_titles(&format!("/changes.xml?site={kiln}")).await, story);
    assert_eq!(service.feed_titles("/changes.xml?what=down").await, story[1..2]);
    let roster = json!({"title": "Weavers", "text": loom});
    service.as_operator(Method::POST, "/api/v1/rosters", roster).await;
    let theirs = service.feed_titles("/changes.xml?roster=weavers").await;
    assert_eq!(theirs, [format!("{loom} appeared")]);
    assert_eq!(service.get("/changes?what=fell").await.status(), 400);

    service.after(8 * DAY).await;
    assert!(service.says("/dashboard").await.contains("None went down"));
    assert!(service.says("/changes").await.contains("went down"));
}

#[tokio::test]
async fn a_wiki_that_moves_is_named_with_its_new_address() {
    let service = Service::start().await;
    let (old, new) = (service.wiki("old", &["Ash"]).await, service.sandbox.add_wiki("new"));
    service.crawl().await;
    service.sandbox.fork(&old, &new, "Ash", service.now());
    service.sandbox.set_site(&old, Behaviour::MovedTo(new.clone()));
    for _ in 0..3 {
        service.after(HOUR).await;
    }
    let feed = service.text(&format!("/changes.xml?site={old}")).await;
    assert!(feed.contains(&format!("{old} moved to {new}.")), "{feed}");
}

#[tokio::test]
async fn each_bar_of_the_intervals_leads_to_its_sites_and_the_delay_of_edits_is_told() {
    let service = Service::start().await;
    let (busy, [sleepy]) = (service.wiki("busy", &["Ash"]).await, service.wikis(["sleepy"]).await);
    service.sandbox.edit(&sleepy, "Warp", "Long ago.", service.now() - 900 * DAY);
    service.crawl().await;
    service.write(&busy, "Clay", "Wedged.");
    service.after(MINUTE).await;

    let page = service.text("/dashboard").await;
    let links = page.split('"').filter(|link| link.contains("why="));
    let mut found = Vec::new();
    for link in links.map(|link| link.replace("&amp;", "&").replace("/sites", "/sites.csv")) {
        found.push((link.rsplit('=').next().unwrap().to_owned(), service.hosts_in(&link).await));
    }
    assert_eq!(
        found,
        [("active".into(), vec!["busy".into()]), ("asleep".into(), vec!["sleepy".into()])]
    );
    assert!(page.contains("1 edit, half reached the river within 60 s"), "{page}");
}

//! Each of the operator's pages and buttons does what they would expect, or says why not.

use reqwest::Method;
use sandbox::{Answer, Behaviour, Instance};
use serde_json::json;

use super::farms::{BIG, federation};
use crate::{
    browser::Browser,
    service::{HOUR, MINUTE, Service, assert_in_order},
};

#[tokio::test]
async fn an_incident_whose_farm_was_removed_says_so_and_links_to_nothing_that_is_gone() {
    let (service, wikis) = federation().await;
    wikis.iter().for_each(|wiki| service.sandbox.set_site(wiki, Behaviour::HangUp));
    service.until_it_is(&wikis[0], "down").await;
    service.after(MINUTE).await;
    assert_in_order(
        &service.says("/dashboard").await,
        &["The fault is theirs", "12 sites on the farm"],
    );
    service.process.store.remove_sites(&wikis).await.unwrap();
    service.after(MINUTE).await;
    assert_in_order(
        &service.says("/incidents").await,
        &["were then removed", "its sites were removed"],
    );
    let page = service.text("/incidents/1").await;
    assert!(
        page.contains("All have been removed") && !page.contains(BIG) && !page.contains("/sites/w")
    );
}

#[tokio::test]
async fn an_owner_whose_farm_refuses_us_is_not_told_that_the_wiki_wants_a_login() {
    let (service, wikis) = federation().await;
    service.sandbox.set_site(&wikis[0], Answer::status(403));
    service.until_it_is(&wikis[0], "private").await;
    let page = service.says(&format!("/is-my-wiki-here?host={}", wikis[0])).await;
    assert!(page.contains("refuses our requests") && !page.contains("login"), "{page}");
}

#[tokio::test]
async fn a_site_that_fell_twice_is_counted_once() {
    let (service, wikis) = federation().await;
    for (behaviour, state) in
        [(Behaviour::Parked, "down"), (Behaviour::Normal, "up"), (Behaviour::Parked, "down")]
    {
        service.sandbox.set_site(&wikis[0], behaviour);
        service.until_it_is(&wikis[0], state).await;
    }
    assert!(service.says("/dashboard").await.contains("1 went down"));
}

#[tokio::test]
async fn a_farm_blocked_wiki_by_wiki_is_unblocked_whole_and_a_pin_may_say_every() {
    let (service, wikis) = federation().await;
    let mut operator = Browser::of_operator(&service);
    let all = ("all", "/sites?domain=big.localhost");
    operator.press("/sites/act", &[("action", "block"), all]).await;
    assert!(operator.press(BIG, &[("action", "unblock")]).await.contains("Unblocked 12 sites."));
    let pin = [("action", "pin"), ("host", wikis[0].as_str()), ("interval", " Every 5m")];
    assert!(operator.press("/sites/act", &pin).await.contains("Pinned 1 site to every 5m"));
}

#[tokio::test]
async fn the_pages_of_sites_and_farms_tell_of_a_pause() {
    let (service, wikis) = federation().await;
    service.process.store.pause_by_hand(service.now()).await.unwrap();
    service.after(2 * HOUR).await;
    for path in ["/sites", "/farms", BIG, &format!("/sites/{}", wikis[0])] {
        let page = service.says(path).await;
        assert!(
            page.contains("has paused the river") && !page.contains("Falling behind"),
            "{path}"
        );
    }
}

#[tokio::test]
async fn an_instance_first_added_as_a_wiki_can_be_added_again_and_a_new_software_drops_the_version()
{
    let service = Service::start().await;
    let host = service.sandbox.add_instance("social", Instance::running("mastodon", "4.3.0"));
    for kind in ["wiki", "instance"] {
        service
            .as_operator(Method::POST, "/api/v1/sites", json!({"hosts": [host], "kind": kind}))
            .await;
        service.crawl().await;
    }
    let site = service.site(&host).await;
    assert_eq!((&site["kind"], &site["state"]), (&json!("instance"), &json!("up")));
    let page = service.says("/instances?software=mastodon&version=6.7.2").await;
    assert!(page.contains(host.as_str()) && !page.contains("6.7.2"), "{page}");
}

#[tokio::test]
async fn signing_in_leads_back_to_the_page_before_and_never_to_another_site() {
    let service = Service::start().await;
    Browser::of_operator(&service).post("/password", &[("password", "the first one")]).await;
    let form =
        service.request(Method::GET, "/login").header("referer", "http://river.example/blocks?a=1");
    assert!(form.send().await.unwrap().text().await.unwrap().contains(r#"value="/blocks?a=1""#));
    for (back, to) in
        [("/blocks?a=1", "/blocks?a=1"), ("//other.example", "/dashboard"), ("", "/dashboard")]
    {
        let fields = [("password", "the first one"), ("back", back)];
        assert_eq!(Browser::new(&service).post("/login", &fields).await.headers()["location"], to);
    }
}

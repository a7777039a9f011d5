//! Farms: their figures, and what is done to a whole one.

use protocol::Host;
use sandbox::Behaviour;
use serde_json::json;

use crate::{
    browser::Browser,
    service::{DAY, HOUR, MINUTE, Service, assert_in_order, column},
};

pub const BIG: &str = "/farms/big.localhost";

/// A farm of twelve, and two wikis alone.
pub async fn federation() -> (Service, Vec<Host>) {
    let (service, mut wikis) = (Service::start().await, Vec::new());
    for number in 0..12 {
        wikis.push(service.wiki(&format!("w{number}.big"), &["Ash"]).await);
    }
    for name in ["alone", "zed"] {
        service.wiki(name, &["Warp"]).await;
    }
    service.crawl().await;
    (service, wikis)
}

#[tokio::test]
async fn farms_are_counted_sorted_searched_and_paged() {
    let (service, wikis) = federation().await;
    service.sandbox.set_site(&wikis[0], Behaviour::Parked);
    service.until_it_is(&wikis[0], "down").await;

    let first = service.json("/api/v1/farms?limit=2").await;
    assert_eq!(column(&first["farms"], "domain"), ["alone.localhost", "big.localhost"]);
    let big = &first["farms"][1];
    assert_eq!(
        json!([big["sites"], big["up"], big["down"], big["overdue"]]),
        json!([12, 11, 1, 0])
    );
    assert!(big["response_ms"].is_u64());
    let rest =
        service.json(&format!("/api/v1/farms?before={}", first["next"].as_str().unwrap())).await;
    assert_eq!(
        (column(&rest["farms"], "domain"), &rest["next"]),
        (vec!["zed.localhost".into()], &json!(null))
    );

    assert_in_order(&service.says("/farms").await, &["big.localhost 12 11 1", "alone.localhost"]);
    assert_in_order(&service.says("/farms?sort=-domain").await, &["zed.", "big.", "alone."]);
    let found = service.says(&format!("/farms?q=http://{}/view/ash", wikis[3])).await;
    assert!(found.contains("big.localhost") && !found.contains("zed."), "{found}");
    // The charts show the last count, which may be older than the fall.
    service.after(MINUTE).await;
    let page = service.says(BIG).await;
    assert_in_order(&page, &["11 of 12 wikis up", "Wikis by state", "up 11 down 1"]);
    assert_eq!(service.get("/farms/none.localhost").await.status(), 404);
    assert_eq!(service.get("/farms?sort=colour").await.status(), 400);
}

#[tokio::test]
async fn a_slowed_farm_is_asked_no_sooner_even_after_a_restart_until_it_is_checked_or_let_go() {
    let (service, wikis) = federation().await;
    let asked = |service: &Service| {
        let requests = service.sandbox.take_requests().into_iter();
        requests.filter(|got| wikis.contains(&got.host) && got.path.contains("sitemap")).count()
    };
    let mut operator = Browser::of_operator(&service);
    let slow = |interval| [("action", "slow"), ("interval", interval)];
    assert!(operator.press(BIG, &slow("soon")).await.contains("Nothing was slowed"));
    assert!(operator.press(BIG, &slow("2h")).await.contains("more often than every 2 hours"));
    asked(&service);
    service.after(HOUR).await;
    assert_eq!(asked(&service), 0);

    let service = service.restart().await;
    let mut operator = Browser::of_operator(&service);
    assert!(
        operator.press(BIG, &[("action", "check")]).await.contains("12 sites will be checked now")
    );
    service.crawl().await;
    service.after(HOUR).await;
    assert_eq!(asked(&service), 12);
    assert!(
        service.site(&wikis[0]).await["reasons"].to_string().contains("slowed by the operator")
    );

    operator.press(BIG, &[("action", "unslow")]).await;
    service.after(MINUTE).await;
    assert_eq!(asked(&service), 12);
}

#[tokio::test]
async fn blocking_a_fallen_farm_does_not_end_its_incident() {
    let (service, wikis) = federation().await;
    let set = |behaviour: Behaviour| {
        wikis.iter().for_each(|wiki| service.sandbox.set_site(wiki, behaviour.clone()))
    };
    set(Behaviour::HangUp);
    for wiki in &wikis {
        service.until_it_is(wiki, "down").await;
    }
    assert_in_order(
        &service.says("/dashboard").await,
        &["The fault is theirs", "See the wikis of big.localhost"],
    );

    let mut operator = Browser::of_operator(&service);
    assert!(operator.press(BIG, &[("action", "block")]).await.contains("Blocked *.big.localhost"));
    service.after(DAY).await;
    assert!(service.says("/incidents").await.contains("its sites are blocked"));
    assert!(service.says("/dashboard").await.contains("All is well"));

    assert!(operator.press(BIG, &[("action", "unblock")]).await.contains("Unblocked 12 sites"));
    service.after(MINUTE).await;
    assert!(service.says("/incidents").await.contains("open for"));

    operator.press(BIG, &[("action", "block")]).await;
    service.after(8 * DAY).await;
    assert!(service.says("/incidents").await.contains("its sites are blocked"));
    set(Behaviour::Normal);
    operator.press(BIG, &[("action", "unblock")]).await;
    for _ in 0..3 {
        service.after(HOUR).await;
    }
    assert!(service.says("/incidents").await.contains("over after"));
}

#[tokio::test]
async fn unblocking_a_farm_leaves_a_wiki_that_was_blocked_on_its_own() {
    let (service, wikis) = federation().await;
    let mut operator = Browser::of_operator(&service);
    operator.post("/blocks", &[("pattern", wikis[0].as_str())]).await;
    operator.press(BIG, &[("action", "block")]).await;
    let said = operator.press(BIG, &[("action", "unblock")]).await;
    assert!(
        said.contains(&format!("Unblocked 11 sites. Still on the block list: {}.", wikis[0])),
        "{said}"
    );
    assert_eq!(service.site(&wikis[0]).await["state"], "blocked");
}

#[tokio::test]
async fn a_farm_that_falls_at_each_request_for_its_roll_is_left_alone_and_its_page_says_why() {
    let service = Service::start().await;
    let wikis = service.wikis(["ash.farm", "elm.farm", "oak.farm"]).await;
    for wiki in &wikis {
        service.sandbox.set_path(wiki, "/plugin/present/roll", sandbox::Behaviour::HangUp);
    }
    let asked_in_ten_turns = async || {
        for _ in 0..10 {
            service.after(HOUR).await;
        }
        service.text(&format!("/{}/peers.opml", wikis[0])).await;
        let requests = service.sandbox.take_requests();
        requests.iter().filter(|request| request.path.ends_with("/roll")).count()
    };
    assert_eq!(asked_in_ten_turns().await, 2);
    assert!(service.text("/farms/farm.localhost").await.contains("so it is no longer asked"));

    Browser::of_operator(&service).post("/farms/farm.localhost", &[("action", "roll")]).await;
    assert_eq!(asked_in_ten_turns().await, 2);
}

//! Following wiki rosters, and local ones through the API.

use std::time::Duration;

use reqwest::Method;
use sandbox::Behaviour;
use serde_json::{Value, json};

use super::write_roster;
use crate::service::{HOUR, MINUTE, Service, assert_refused};

#[tokio::test]
async fn a_hundred_simultaneous_requests_for_a_roster_cause_one_fetch() {
    let service = Service::start().await;
    let (hive, meadow) = (service.sandbox.add_wiki("hive"), service.sandbox.add_wiki("meadow"));
    write_roster(
        &service,
        &hive,
        "Friends",
        format!("Near\n{hive}\nROSTER {meadow}/more\nROSTER {meadow}/dead-link"),
    );
    write_roster(
        &service,
        &meadow,
        "More",
        format!("{}\nROSTER {hive}/friends", meadow.as_str().to_uppercase()),
    );
    service.sandbox.set_site(&hive, Behaviour::Slow(Duration::from_millis(100)));

    let path = format!("/{hive}/friends/roster.opml");
    let lists = futures::future::join_all((0..100).map(|_| service.listed(&path))).await;
    assert!(lists.iter().all(|list| *list == [hive.to_string(), meadow.to_string()]));
    assert_eq!(
        service
            .sandbox
            .take_requests()
            .iter()
            .filter(|request| request.path == "/friends.json")
            .count(),
        1
    );
}

#[tokio::test]
async fn a_missing_page_or_one_without_a_roster_is_refused_and_not_followed() {
    let service = Service::start().await;
    let hive = service.wiki("hive", &["Wax"]).await;
    assert_refused(service.get(&format!("/{hive}/nothing/roster.json")).await, 404, "no page")
        .await;
    assert_refused(service.get(&format!("/{hive}/wax/roster.json")).await, 404, "holds no roster")
        .await;
    assert_eq!(service.process.store.count_wiki_rosters().await.unwrap(), 0);
}

#[tokio::test]
async fn asking_for_a_ready_answer_still_keeps_a_roster_active() {
    let service = Service::start().await;
    let hive = service.wiki("hive", &["Wax"]).await;
    write_roster(&service, &hive, "Friends", hive.to_string());
    for _ in 0..3 {
        service.text(&format!("/{hive}/friends/roster.opml")).await;
        service.after(240 * HOUR).await;
        assert_eq!(service.process.store.count_wiki_rosters().await.unwrap(), 1);
    }
    service.after(120 * HOUR).await;
    assert_eq!(service.process.store.count_wiki_rosters().await.unwrap(), 0);
}

#[tokio::test]
async fn a_local_roster_takes_in_others_and_keeps_its_address_when_renamed() {
    let service = Service::start().await;
    let hive = service.wiki("hive", &["Wax"]).await;
    let (meadow, pond) =
        (service.wiki("meadow", &["Clover"]).await, service.wiki("pond", &["Newts"]).await);
    service.wiki("elsewhere", &["Noise"]).await;
    write_roster(&service, &hive, "Friends", meadow.to_string());
    let create = async |title: &str, text: String| -> Value {
        service
            .as_operator(Method::POST, "/api/v1/rosters", json!({ "title": title, "text": text }))
            .await
            .json()
            .await
            .unwrap()
    };
    assert_eq!(create("New", format!("{pond}\nROSTER outdoors")).await["slug"], "new-roster");
    let outdoors = create(
        "Outdoors",
        format!("Land\r\nROSTER {hive}/friends\r\nWater\r\nROSTER new-roster\r\nbad..name"),
    )
    .await;
    assert_eq!(outdoors["sites"], json!([meadow, pond]));
    assert!(outdoors["problems"][0].as_str().unwrap().starts_with("line 5"));
    service.after(MINUTE).await;

    let mut titles = service.feed_titles("/rosters/outdoors/roster.xml").await;
    titles.sort();
    assert_eq!(titles, ["Clover", "Newts"]);
    assert!(
        service.json("/outdoors.json").await["story"][1]["text"]
            .as_str()
            .unwrap()
            .contains("ROSTER feeds.example/new-roster")
    );

    let rename = || {
        service.as_operator(
            Method::PUT,
            "/api/v1/rosters/outdoors",
            json!({ "title": "Outside", "revision": 1 }),
        )
    };
    assert_eq!(rename().await.status(), 200);
    assert_refused(rename().await, 409, "changed elsewhere").await;
    assert_eq!(service.json("/api/v1/rosters/outdoors").await["title"], "Outside");
    service.as_operator(Method::DELETE, "/api/v1/rosters/outdoors", json!({})).await;
    assert_refused(service.get("/rosters/outdoors/roster.xml").await, 404, "no roster").await;
}

#[tokio::test]
async fn a_roster_past_the_limit_is_refused_with_the_reason() {
    let service = Service::start().await;
    let text: String = (0..5001).map(|site| format!("w{site}.localhost\n")).collect();
    let answer = service
        .as_operator(Method::POST, "/api/v1/rosters", json!({ "title": "All", "text": text }))
        .await;
    assert_refused(answer, 413, "the limit is 5000").await;
}

#[tokio::test]
async fn our_own_roster_named_as_a_wiki_would_name_it_is_not_followed_as_a_wikis() {
    let service =
        Service::with(|settings| settings.public_url = "http://river.test".parse().ok()).await;
    let roster = json!({ "title": "Outer", "text": "ROSTER river.test/inner" });
    service.as_operator(Method::POST, "/api/v1/rosters", roster).await;
    service.after(MINUTE).await;
    assert_eq!(service.process.store.count_wiki_rosters().await.unwrap(), 0);
}

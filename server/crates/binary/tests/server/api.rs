//! The JSON API.

use reqwest::Method;
use serde_json::{Value, json};

use crate::service::{MINUTE, Service, TOKEN, assert_refused, column};

#[tokio::test]
async fn an_item_has_the_documented_fields() {
    let service = Service::start().await;
    let (hive, meadow) =
        (service.wiki("hive", &["Swarms"]).await, service.wiki("meadow", &["Clover"]).await);
    service.crawl().await;
    service.sandbox.fork(&hive, &meadow, "Swarms", service.now() + MINUTE);
    service.after(2 * MINUTE).await;

    let item = &service.json(&format!("/api/v1/river?forked_from={hive}")).await["items"][0];
    let expected = json!({
        "id": format!("http://{meadow}/swarms.html#1799996400000"),
        "site": meadow, "slug": "swarms", "title": "Swarms", "kind": "forked", "forked_from": hive,
        "at": "2027-01-15T08:01:00.000Z", "html": "Notes on Swarms.",
        "link": format!("http://{meadow}/view/welcome-visitors/view/swarms"),
    });
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&item[field], value, "{field}");
    }
}

#[tokio::test]
async fn the_river_pages_back_to_its_beginning_and_filters() {
    let service = Service::start().await;
    let hive = service.wiki("hive", &["Wax", "Crème Honey", "Queens", "Drones"]).await;
    service.wiki("meadow", &["Clover"]).await;
    service.crawl().await;

    let first = service.json(&format!("/api/v1/river?site={hive}&limit=2")).await;
    let last = service
        .json(&format!(
            "/api/v1/river?site={hive}&limit=2&before={}",
            first["next"].as_str().unwrap()
        ))
        .await;
    assert_eq!(column(&first["items"], "title"), ["Drones", "Queens"]);
    assert_eq!(column(&last["items"], "title"), ["Crème Honey", "Wax"]);
    assert_eq!(last["next"], Value::Null);
    assert_eq!(service.titles("q=CREME").await, ["Crème Honey"]);
    assert_eq!(service.titles("kind=forked").await, [""; 0]);
    for typed in ["%22", "*", "a%20OR%20(", "%00", "'%3B--", "NEAR(x"] {
        assert_eq!(service.titles(&format!("q={typed}zzz")).await, [""; 0]);
    }
}

#[tokio::test]
async fn a_bad_request_is_told_what_is_wrong() {
    let service = Service::start().await;
    for (path, status, naming) in [
        ("/api/v1/river?kind=moved", 400, "created, edited, forked"),
        ("/api/v1/river?limit=many", 400, "limit"),
        ("/api/v1/river?before=yesterday", 400, "before"),
        ("/api/v1/river?site=no+good", 400, "site"),
        ("/api/v1/river?roster=nobody", 404, "no roster nobody"),
        ("/api/v1/sites?state=sleepy", 400, "state"),
        ("/api/v1/sites/gone.localhost", 404, "gone.localhost"),
        ("/api/v1/nothing", 404, "/api/v1/nothing"),
    ] {
        assert_refused(service.get(path).await, status, naming).await;
    }
    let not_json = service.request(Method::POST, "/api/v1/sites").bearer_auth(TOKEN).body("{");
    assert_refused(not_json.send().await.unwrap(), 400, "JSON").await;
    let huge = service
        .request(Method::POST, "/api/v1/sites")
        .bearer_auth(TOKEN)
        .body(" ".repeat(2_200_000));
    assert_refused(huge.send().await.unwrap(), 413, "2 MB").await;
}

#[tokio::test]
async fn nothing_changes_without_the_token() {
    let service = Service::start().await;
    let hive = service.wiki("hive", &["Wax"]).await;
    let check = format!("/api/v1/sites/{hive}/check");
    let changes = [
        (Method::POST, "/api/v1/sites"),
        (Method::POST, &check),
        (Method::POST, "/api/v1/rosters"),
        (Method::PUT, "/api/v1/rosters/bees"),
        (Method::DELETE, "/api/v1/rosters/bees"),
    ];
    for (method, path) in changes {
        let request = service
            .request(method, path)
            .json(&json!({ "hosts": ["a.localhost"], "title": "Bees" }));
        assert_eq!(request.try_clone().unwrap().send().await.unwrap().status(), 401, "{path}");
        assert_eq!(request.bearer_auth("a guess").send().await.unwrap().status(), 401, "{path}");
    }
    assert_eq!(column(&service.json("/api/v1/sites").await["sites"], "host"), [hive.to_string()]);
}

#[tokio::test]
async fn a_site_is_added_as_pasted_and_checked_on_demand() {
    let service = Service::start().await;
    let hive = service.sandbox.add_wiki("hive");
    service.sandbox.edit(&hive, "Wax", "Six sides.", service.now() - 30 * MINUTE);
    let pasted = format!("HTTP://{}/view/wax", hive.as_str().to_uppercase());
    assert_eq!(
        service
            .as_operator(Method::POST, "/api/v1/sites", json!({ "hosts": [pasted] }))
            .await
            .status(),
        200
    );
    service.crawl().await;

    let site = service.json(&format!("/api/v1/sites/{hive}")).await;
    assert_eq!(
        (&site["state"], &site["active"], &site["last_error"]),
        (&json!("up"), &json!(true), &Value::Null)
    );
    assert_eq!(
        (site["interval_seconds"].as_f64().unwrap().round(), &site["reasons"][0]),
        (42.0, &json!("edited 30 minutes ago"))
    );
    let status = service.json("/api/v1/status").await;
    assert_eq!(
        (&status["crawler"], &status["sites"]["up"], &status["overdue"]),
        (&json!("running"), &json!(1), &json!(0))
    );

    service.sandbox.edit(&hive, "Comb", "Drawn out.", service.now());
    service.as_operator(Method::POST, &format!("/api/v1/sites/{hive}/check"), json!({})).await;
    service.crawl().await;
    assert_eq!(service.titles("").await, ["Comb", "Wax"]);
}

#[tokio::test]
async fn a_ping_from_a_wiki_has_it_checked_soon_and_a_flood_is_refused() {
    let service = Service::start().await;
    let hive = service.wiki("hive", &["Wax"]).await;
    service.crawl().await;
    service.sandbox.edit(&hive, "Comb", "Drawn out.", service.now());
    let ping = || {
        service.request(Method::POST, "/ping").form(&[("url", format!("http://{hive}/"))]).send()
    };
    assert_eq!(ping().await.unwrap().status(), 200);
    service.after(MINUTE / 30).await;
    assert_eq!(service.titles("").await, ["Comb", "Wax"]);

    let flood = futures::future::join_all((0..60).map(|_| ping())).await;
    assert!(flood.iter().any(|answer| answer.as_ref().unwrap().status() == 429));
}

#[tokio::test]
async fn metrics_count_sites_by_state() {
    let service = Service::start().await;
    service.wiki("hive", &["Wax"]).await;
    service.crawl().await;
    let metrics = service.text("/metrics").await;
    for line in [
        "tributary_sites{kind=\"wiki\",state=\"up\"} 1",
        "tributary_crawler_paused 0",
        "tributary_recent_checks 1",
    ] {
        assert!(metrics.lines().any(|found| found == line), "{line} is not in {metrics}");
    }
}

#[tokio::test]
async fn a_forwarded_address_counts_only_from_a_trusted_proxy() {
    for (trusted, second_client_is_served) in
        [(vec![], false), (vec!["127.0.0.0/8".parse().unwrap()], true)]
    {
        let service = Service::with(|settings| settings.service.trusted_proxies = trusted).await;
        let ping = |client: &str| {
            service.request(Method::POST, "/ping").header("x-forwarded-for", client).send()
        };
        // The forged first entry must not matter.
        futures::future::join_all(
            (0..80).map(|turn| ping(&format!("10.0.0.{turn}, 198.51.100.1"))),
        )
        .await;
        let answers = futures::future::join_all((0..20).map(|_| ping("198.51.100.2"))).await;
        assert_eq!(
            answers.iter().all(|answer| answer.as_ref().unwrap().status() == 400),
            second_client_is_served
        );
    }
}

#[tokio::test]
async fn a_ping_does_not_overrule_the_operators_pin() {
    let service = Service::start().await;
    let hive = service.wiki("hive", &["Wax"]).await;
    let (store, pin) = (&service.process.store, |site: &mut policy::site::Site| {
        site.schedule.pinned_ms = Some(86_400_000)
    });
    store.edit_sites(std::slice::from_ref(&hive), service.now(), pin).await.unwrap();
    service.crawl().await;
    let pinned = store.site(&hive).await.unwrap().unwrap().schedule.next_check_at;
    service.request(Method::POST, &format!("/ping?url={hive}")).send().await.unwrap();
    assert_eq!(store.site(&hive).await.unwrap().unwrap().schedule.next_check_at, pinned);
}

#[tokio::test]
async fn a_feeds_address_adds_the_wiki_and_not_the_aggregator() {
    let service = Service::start().await;
    let pasted = json!({ "hosts": ["http://feeds.localhost/hive.localhost/rss.xml"] });
    service.as_operator(Method::POST, "/api/v1/sites", pasted).await;
    assert_eq!(column(&service.json("/api/v1/sites").await["sites"], "host"), ["hive.localhost"]);
}

//! rssCloud, against a stand-in hub.

use protocol::Host;
use reqwest::Method;
use sandbox::{Answer, Behaviour};
use serde_json::json;

use crate::service::{HOUR, MINUTE, PUBLIC_URL, Service};

fn feed(host: &Host) -> String {
    format!("{PUBLIC_URL}/{host}/rss.xml")
}

#[tokio::test]
async fn the_hub_hears_once_of_a_whole_first_read_and_once_of_each_change() {
    let service = Service::start().await;
    let titles: Vec<String> = (0..45).map(|page| format!("Frame {page}")).collect();
    let hive = service.wiki("hive", &titles.iter().map(String::as_str).collect::<Vec<_>>()).await;
    service.crawl().await;
    assert_eq!(service.sandbox.pings(), [feed(&hive)]);

    service.sandbox.touch_sitemap(&hive);
    service.after(HOUR).await;
    assert_eq!(service.sandbox.pings().len(), 1);

    service.sandbox.edit(&hive, "Wax", "Six sides.", service.now());
    service.after(MINUTE).await;
    service.after(HOUR).await;
    assert_eq!(service.sandbox.pings(), [feed(&hive), feed(&hive)]);
}

#[tokio::test]
async fn a_ping_outlives_a_hub_outage_a_refusal_and_a_restart() {
    let service = Service::start().await;
    let (hive, hub) = (service.wiki("hive", &["Wax"]).await, service.sandbox.host("hub"));
    service.sandbox.set_site(&hub, Behaviour::HangUp);
    service.crawl().await;
    service.sandbox.set_site(&hub, Answer::text(r#"<result success="false" msg="Busy"/>"#));
    service.after(MINUTE).await;
    assert_eq!(
        service.process.store.waiting_pings().await.unwrap(),
        (1, Some("the hub refused: Busy".into()))
    );

    let service = service.restart().await;
    service.sandbox.set_site(&hub, Behaviour::Normal);
    service.crawl().await;
    assert_eq!(service.sandbox.pings().len(), 0, "it backs off");
    service.after(MINUTE).await;
    service.after(HOUR).await;
    assert_eq!(service.sandbox.pings(), [feed(&hive)]);
}

#[tokio::test]
async fn a_rivers_feed_is_pinged_once_it_has_a_reader_and_only_if_it_changed() {
    let service = Service::start().await;
    let hive = service.wiki("hive", &["Wax"]).await;
    service.crawl().await;
    service.text("/river.xml").await;
    let empty = json!({"title": "Quiet", "text": service.sandbox.host("quiet")});
    service.as_operator(Method::POST, "/api/v1/rosters", empty).await;
    assert!(service.text("/rosters/quiet/roster.xml").await.contains("<cloud"));
    service.sandbox.edit(&hive, "Comb", "Drawn out.", service.now());
    service.after(MINUTE).await;
    let mut pings = service.sandbox.pings().split_off(1);
    pings.sort();
    assert_eq!(pings, [feed(&hive), format!("{PUBLIC_URL}/river.xml")]);
}

#[tokio::test]
async fn a_hub_that_was_not_named_is_pinged_only_if_it_could_reach_us() {
    for (public_url, is_pinged) in [
        ("https://feeds.example.org", true),
        ("http://127.0.0.1:3000", false),
        ("http://box.lan", false),
    ] {
        // Nothing is crawled or sent: only the decision is looked at.
        let service = Service::with(|settings| {
            (settings.rsscloud_named, settings.loopback_only) = (false, false);
            settings.public_url = Some(public_url.parse().unwrap());
        });
        assert_eq!(service.await.process.settings.pings_the_hub(), is_pinged, "{public_url}");
    }
}

#[tokio::test]
async fn a_feed_is_pinged_under_the_address_that_its_reader_used() {
    let service = Service::start().await;
    let hive = service.wiki("hive", &["Wax"]).await;
    service.crawl().await;
    let peers = [format!("/river.xml?peers={hive}"), format!("/{hive}/peers.xml")];
    service.text(&peers[0]).await;
    service.text("/river.xml?_=1700000000").await;
    service.sandbox.edit(&hive, "Comb", "Drawn out.", service.now());
    service.after(MINUTE).await;
    for path in peers {
        assert!(service.sandbox.pings().contains(&format!("{PUBLIC_URL}{path}")), "{path}");
    }
    assert!(service.sandbox.pings().iter().all(|ping| !ping.contains("_=")));
}

#[tokio::test]
async fn the_hub_hears_of_no_search_no_follows_and_no_unlisted_roster() {
    let service = Service::start().await;
    let hive = service.wiki("hive", &["Wax"]).await;
    service.crawl().await;
    for slug in ["listed", "secret"] {
        let roster = json!({"title": slug, "text": hive});
        assert!(
            service
                .as_operator(Method::POST, "/api/v1/rosters", roster)
                .await
                .status()
                .is_success()
        );
    }
    service.install.execute("UPDATE rosters SET is_listed = FALSE WHERE name = 'secret'").await;
    assert!(service.text("/rosters/listed/roster.xml").await.contains("<cloud"));
    let private = [
        "/river.xml?q=comb".into(),
        format!("/river.xml?site={hive}"),
        "/rosters/listed/roster.xml?q=comb".into(),
        "/rosters/secret/roster.xml".into(),
    ];
    for path in private {
        assert!(!service.text(&path).await.contains("<cloud"), "{path}");
    }
    // An earlier release left such watches in the database.
    service.process.store.watch_feed("/river.xml?q=drawn", "", service.now()).await.unwrap();

    service.sandbox.edit(&hive, "Comb", "Drawn out.", service.now());
    service.after(MINUTE).await;
    let mut pings = service.sandbox.pings().split_off(1);
    pings.sort();
    assert_eq!(pings, [feed(&hive), format!("{PUBLIC_URL}/rosters/listed/roster.xml")]);
}

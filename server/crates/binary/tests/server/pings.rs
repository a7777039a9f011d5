//! rssCloud, against a stand-in hub.

use protocol::Host;
use sandbox::{Answer, Behaviour};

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
    service.text("/river.xml?kind=forked").await;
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
    service.text("/river.xml?q=comb&kind=created").await;
    service.text("/river.xml?_=1700000000").await;
    service.sandbox.edit(&hive, "Comb", "Drawn out.", service.now());
    service.after(MINUTE).await;
    for query in ["q=comb&kind=created", "kind=created&q=comb"] {
        assert!(service.sandbox.pings().contains(&format!("{PUBLIC_URL}/river.xml?{query}")));
    }
    assert!(service.sandbox.pings().iter().all(|ping| !ping.contains("_=")));

    let sites: String = (0..200).map(|site| format!("site=w{site}.localhost&")).collect();
    assert!(!service.text(&format!("/river.xml?{sites}")).await.contains("<cloud"));
}

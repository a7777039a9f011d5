//! rssCloud and WebSub, against a stand-in hub.

use protocol::Host;
use reqwest::Method;
use sandbox::{Answer, Behaviour};
use serde_json::json;

use crate::{
    binary::until,
    service::{DAY, HOUR, MINUTE, PUBLIC_URL, Service},
};

const RIVER: &str = "/river.xml";

fn feed(host: &Host) -> String {
    format!("/{host}/rss.xml")
}

impl Service {
    /// The paths that the hub has heard of, apart from the first `known`, in the order of the alphabet.
    fn pinged_since(&self, known: usize) -> Vec<String> {
        let pings = self.sandbox.pings().split_off(known).into_iter();
        let mut paths = Vec::from_iter(pings.map(|url| url.replacen(PUBLIC_URL, "", 1)));
        paths.sort();
        paths
    }

    /// What one edit has the hub hear of.
    async fn pinged_for_an_edit(&self, wiki: &Host, wait: std::time::Duration) -> Vec<String> {
        let known = self.sandbox.pings().len();
        self.write(wiki, &format!("Note {known}"), "Drawn out.");
        self.after(wait).await;
        self.pinged_since(known)
    }
}

#[tokio::test]
async fn the_hub_hears_once_of_a_whole_first_read_and_once_of_each_change() {
    let service = Service::start().await;
    let titles: Vec<String> = (0..45).map(|page| format!("Frame {page}")).collect();
    let hive = service.wiki("hive", &titles.iter().map(String::as_str).collect::<Vec<_>>()).await;
    service.crawl().await;
    assert_eq!(service.pinged_since(0), [&feed(&hive), RIVER]);

    service.sandbox.touch_sitemap(&hive);
    service.after(HOUR).await;
    assert_eq!(service.sandbox.pings().len(), 2);

    service.sandbox.edit(&hive, "Wax", "Six sides.", service.now());
    service.after(MINUTE).await;
    service.after(HOUR).await;
    assert_eq!(service.pinged_since(2), [&feed(&hive), RIVER]);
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
        service.process.store.waiting_notifications().await.unwrap(),
        (2, Some("the hub refused: Busy".into()))
    );

    let service = service.restart().await;
    service.sandbox.set_site(&hub, Behaviour::Normal);
    service.crawl().await;
    assert_eq!(service.sandbox.pings().len(), 0, "it backs off");
    service.after(MINUTE).await;
    service.after(HOUR).await;
    assert_eq!(service.pinged_since(0), [&feed(&hive), RIVER]);
}

#[tokio::test]
async fn an_edit_has_every_public_feed_pinged_that_it_changes_however_many_others_are_read() {
    let service = Service::start().await;
    let (hive, loom) =
        (service.wiki("hive", &["Wax"]).await, service.wiki("loom", &["Warp"]).await);
    service.add(&loom, "Friends", json!({"type": "roster", "text": hive}));
    service.crawl().await;
    for (title, member) in [("Bees", &hive), ("Weavers", &loom)] {
        let roster = json!({"title": title, "text": member});
        service.as_operator(Method::POST, "/api/v1/rosters", roster).await;
    }
    let (peers, friends) = (format!("/{hive}/peers.xml"), format!("/{loom}/friends/roster.xml"));
    for path in
        (0..250).map(|n| format!("/river.xml?q=w{n}")).chain([peers.clone(), friends.clone()])
    {
        service.text(&path).await;
    }
    service.text(&format!("/{loom}/peers.xml")).await;
    service.crawl().await;
    assert_eq!(
        service.pinged_for_an_edit(&hive, MINUTE).await,
        [&peers, &feed(&hive), &friends, RIVER, "/rosters/bees/roster.xml"]
    );
}

#[tokio::test]
async fn the_hubs_own_fetches_keep_no_feed_from_being_dropped() {
    let service = Service::start().await;
    service.sandbox.find_feeds_at(service.process.settings.listen.port());
    let hive = service.wiki("hive", &["Wax"]).await;
    service.add(&hive, "Friends", json!({"type": "roster", "text": hive}));
    service.crawl().await;
    for path in [format!("/{hive}/peers.xml"), format!("/{hive}/friends/roster.xml")] {
        service.text(&path).await;
    }
    let mut counts = Vec::new();
    for _ in 0..5 {
        counts.push(service.pinged_for_an_edit(&hive, 5 * DAY).await.len());
        let has_fetched =
            async || service.sandbox.fetched_feeds().len() == service.sandbox.pings().len();
        until("the hub's fetches", has_fetched).await;
    }
    assert_eq!((counts[0], counts[4]), (4, 2));
}

/// Finds a topic's hub and its own address as section 4 of the W3C's WebSub tells a subscriber to:
/// in the `Link` headers first, and then in the document.
#[tokio::test]
async fn a_websub_subscriber_finds_the_hub_and_the_feeds_own_address() {
    let service = Service::start().await;
    let hive = service.wiki("hive", &["Wax"]).await;
    service.crawl().await;
    let hub = service.sandbox.hub_url().replace("/ping", "/websub");
    let peers = (format!("/river.rss?peers={hive}"), format!("/{hive}/peers.xml"));
    for (asked, own) in [(feed(&hive), feed(&hive)), ("/river.xml?_=1".into(), RIVER.into()), peers]
    {
        // The second answer comes from the cache.
        for method in [Method::GET, Method::HEAD] {
            let answer = service.request(method, &asked).send().await.unwrap();
            let headers = answer.headers().get_all("link").into_iter();
            let links =
                Vec::from_iter(headers.flat_map(|value| value.to_str().unwrap().split(',')));
            let in_headers = |relation: &str| {
                let link =
                    links.iter().find(|link| link.contains(&format!("rel=\"{relation}\"")))?;
                Some(link.split(['<', '>']).nth(1)?.to_owned())
            };
            assert_eq!(in_headers("hub").as_ref(), Some(&hub));
            assert_eq!(in_headers("self"), Some(format!("{PUBLIC_URL}{own}")));
        }
        let text = service.text(&asked).await;
        let document = roxmltree::Document::parse(&text).unwrap();
        let embedded = |relation| {
            let is_link =
                |node: &roxmltree::Node| node.has_tag_name(("http://www.w3.org/2005/Atom", "link"));
            let mut links = document.descendants().filter(is_link);
            links.find(|link| link.attribute("rel") == Some(relation))?.attribute("href")
        };
        assert_eq!(embedded("hub"), Some(&*hub));
        assert_eq!(embedded("self"), Some(&*format!("{PUBLIC_URL}{own}")));
    }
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
            (settings.rsscloud_url, settings.loopback_only) =
                (tributary::settings::Hub::Default, false);
            settings.public_url = Some(public_url.parse().unwrap());
        });
        assert_eq!(service.await.process.settings.notifies_the_hub(), is_pinged, "{public_url}");
    }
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
        let answer = service.get(&path).await;
        assert!(!answer.headers().contains_key("link"), "{path}");
        assert!(!answer.text().await.unwrap().contains("hub.localhost"), "{path}");
    }
    // An earlier release left such a row in the database.
    let row = "INSERT INTO hub_notifications (path, due_at, revision, attempts) VALUES ('/rosters/secret/roster.xml', 0, 0, 0)";
    service.install.execute(row).await;
    assert_eq!(
        service.pinged_for_an_edit(&hive, MINUTE).await,
        [&feed(&hive), RIVER, "/rosters/listed/roster.xml"]
    );
}

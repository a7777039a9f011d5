//! Feeds and reading lists.

use std::io::Read;

use protocol::{Scheme, import::original::VanityHost};
use reqwest::Method;
use sandbox::{Answer, Behaviour};
use serde_json::{Value, json};

use crate::service::{HOUR, MINUTE, PUBLIC_URL, Service, assert_refused, column};

#[tokio::test]
async fn every_format_of_the_river_holds_the_same_items() {
    let service = Service::start().await;
    let hive = service.wiki("hive", &["=Wax & \"Comb\"", "Queens"]).await;
    service.crawl().await;
    let titles = ["Queens", "=Wax & \"Comb\""];

    assert_eq!(service.feed_titles("/river.xml").await, titles);
    assert_eq!(service.feed_titles(&format!("/{hive}/rss.xml")).await, titles);
    let river = service.json("/river.json").await;
    let group = &river["updatedFeeds"]["updatedFeed"][0];
    assert_eq!(group["feedUrl"], format!("{PUBLIC_URL}/{hive}/rss.xml"));
    assert_eq!(column(&group["item"], "title"), titles);
    for (path, name) in
        [("/river.js", "onGetRiverStream"), ("/river.js?callback=app.show", "app.show")]
    {
        let script = service.text(path).await;
        let argument =
            script.strip_prefix(&format!("{name}(")).unwrap().strip_suffix(");").unwrap();
        assert_eq!(serde_json::from_str::<Value>(argument).unwrap(), river);
    }
    let csv = service.text("/river.csv").await;
    let rows =
        csv::ReaderBuilder::new().has_headers(false).from_reader(csv.as_bytes()).into_records();
    assert_eq!(
        rows.map(|row| row.unwrap()[5].to_owned()).collect::<Vec<_>>(),
        ["Queens", "'=Wax & \"Comb\""]
    );
    assert_refused(service.get("/river.js?callback=alert(1)").await, 400, "callback").await;
}

#[tokio::test]
async fn an_empty_install_has_empty_feeds() {
    let service = Service::start().await;
    assert_eq!(service.json("/river.json").await["updatedFeeds"]["updatedFeed"], json!([]));
    assert_eq!(service.listed("/river.opml").await, [""; 0]);
    let moved = service.get("/allfeeds.opml").await;
    assert_eq!(
        (moved.status().as_u16(), moved.headers()["location"].to_str().unwrap()),
        (301, "/river.opml")
    );
}

#[tokio::test]
async fn a_feed_holds_still_until_its_content_changes() {
    let service = Service::start().await;
    let (hive, meadow) =
        (service.wiki("hive", &["Wax"]).await, service.wiki("meadow", &["Clover"]).await);
    service.crawl().await;
    let path = format!("/{hive}/rss.xml");
    let first = service.get(&path).await;
    for answer in [&first, &service.get("/river.json").await] {
        assert_eq!(answer.headers()["access-control-allow-origin"], "*");
    }
    let etag = first.headers()["etag"].clone();

    service.sandbox.edit(&meadow, "Vetch", "Purple.", service.now());
    service.after(HOUR).await;
    let service = service.restart().await;
    let again = || service.request(Method::GET, &path).header("if-none-match", &etag).send();
    assert_eq!(again().await.unwrap().status(), 304);

    service.sandbox.edit(&hive, "Wax", "Melts at 63 degrees.", service.now());
    service.after(MINUTE).await;
    assert!(again().await.unwrap().text().await.unwrap().contains("63 degrees"));
}

#[tokio::test]
async fn a_feed_is_compressed_only_as_the_client_allows() {
    let service = Service::start().await;
    service.wiki("hive", &["Wax", "Queens"]).await;
    service.crawl().await;
    let ask =
        |offer| service.request(Method::GET, "/river.xml").header("accept-encoding", offer).send();
    let (packed, mut unpacked) =
        (ask("br;q=0, gzip").await.unwrap().bytes().await.unwrap(), String::new());
    flate2::read::GzDecoder::new(&packed[..]).read_to_string(&mut unpacked).unwrap();
    assert_eq!(unpacked, ask("identity").await.unwrap().text().await.unwrap());
    assert_eq!(ask("gzip, br").await.unwrap().headers()["content-encoding"], "br");
}

#[tokio::test]
async fn a_page_without_text_is_in_the_river_at_once_and_in_the_feed_once_settled() {
    let service = Service::start().await;
    let hive = service.wiki("hive", &["Wax"]).await;
    service.crawl().await;
    service.sandbox.create(&hive, "Blank", service.now());
    service.after(MINUTE).await;
    let path = format!("/{hive}/rss.xml");
    assert_eq!((service.titles("").await.len(), service.feed_titles(&path).await.len()), (2, 1));
    service.after(4 * MINUTE).await;
    assert_eq!(service.feed_titles(&path).await, ["Blank", "Wax"]);
}

#[tokio::test]
async fn asking_for_an_unknown_wikis_feed_adds_it() {
    let service = Service::start().await;
    let hive = service.sandbox.add_wiki("hive");
    service.sandbox.edit(&hive, "Wax", "Six sides.", service.now() - HOUR);
    assert_eq!(
        service.while_crawling(service.feed_titles(&format!("/{hive}/rss.xml"))).await,
        ["Wax"]
    );
    assert_eq!(service.listed("/activefeeds.opml").await, [hive.to_string()]);
}

#[tokio::test]
async fn a_host_that_is_no_wiki_is_refused_with_the_cause_and_listed_nowhere() {
    let service = Service::start().await;
    let (empty, parked, dead) = (
        service.sandbox.add_wiki("empty"),
        service.sandbox.add_wiki("parked"),
        service.sandbox.add_wiki("dead"),
    );
    service.sandbox.set_site(&parked, Behaviour::Parked);
    service.sandbox.set_site(&dead, Behaviour::HangUp);
    for (path, naming) in [
        (format!("/{empty}/rss.xml"), "no pages"),
        (format!("/{parked}/rss.xml"), "HTML"),
        (format!("/{dead}/peers.json"), "connection"),
        // Refused by the decision alone: only loopback is ever dialled here.
        ("/wiki.invalid/rss.xml".into(), "not on loopback"),
    ] {
        assert_refused(service.while_crawling(service.get(&path)).await, 404, naming).await;
    }
    assert_eq!(service.listed("/river.opml").await, [""; 0]);
    assert_eq!(service.json("/api/v1/sites").await["sites"], json!([]));
}

#[tokio::test]
async fn requests_for_made_up_hosts_are_rate_limited() {
    let service = Service::start().await;
    let paths: Vec<String> = (0..40)
        .map(|turn| format!("/{}/rss.xml", service.sandbox.host(&format!("made-up-{turn}"))))
        .collect();
    let answers = service
        .while_crawling(futures::future::join_all(paths.iter().map(|path| service.get(path))))
        .await;
    let refused = answers.iter().filter(|answer| answer.status() == 429).count();
    assert!((15..=20).contains(&refused), "{refused} of 40 were refused");
}

#[tokio::test]
async fn peers_are_a_wikis_roll_or_itself_alone() {
    let service = Service::start().await;
    let (hive, lone) =
        (service.wiki("hive.farm", &["Wax"]).await, service.wiki("lone", &["Quiet"]).await);
    let meadow = service.sandbox.add_wiki("meadow.farm");
    service.sandbox.edit(&meadow, "Clover", "White.", service.now() - MINUTE);
    service.sandbox.set_path(&lone, "/plugin/present/roll", Answer::status(404));
    service.crawl().await;

    assert_eq!(
        service.listed(&format!("/{hive}/peers.opml")).await,
        [hive.to_string(), meadow.to_string()]
    );
    assert_eq!(service.listed(&format!("/{lone}/peers.opml")).await, [lone.to_string()]);
    service.crawl().await;
    assert_eq!(service.feed_titles(&format!("/{hive}/peers.xml")).await, ["Clover", "Wax"]);
}

#[tokio::test]
async fn a_blocked_domain_has_no_feed_and_is_in_no_list() {
    let service = Service::start().await;
    let (hive, spam) =
        (service.wiki("hive", &["Wax"]).await, service.wiki("a.spam", &["Offers"]).await);
    service.crawl().await;
    assert_eq!(service.feed_titles(&format!("/{spam}/rss.xml")).await, ["Offers"]);

    service
        .process
        .store
        .apply_block_settings(&["*.spam.localhost".parse().unwrap()], service.now())
        .await
        .unwrap();
    assert_refused(service.get(&format!("/{spam}/rss.xml")).await, 403, "blocked").await;
    assert_refused(service.get("/b.spam.localhost/rss.xml").await, 403, "blocked").await;
    assert_eq!(service.listed("/river.opml").await, [hive.to_string()]);
    assert_eq!(service.feed_titles("/river.xml").await, ["Wax"]);
}

#[tokio::test]
async fn a_vanity_host_serves_its_path_and_other_hosts_move_there() {
    let vanity = VanityHost {
        host: "list.example".parse().unwrap(),
        path: "/activefeeds.opml".into(),
        scheme: Scheme::Https,
    };
    let service = Service::with(|settings| settings.feeds.vanity = vec![vanity]).await;
    let front =
        service.request(Method::GET, "/").header("host", "List.Example").send().await.unwrap();
    assert!(front.text().await.unwrap().contains("Active Federated Wiki Feeds"));
    let moved = service.get("/activefeeds.opml").await;
    assert_eq!(
        (moved.status().as_u16(), moved.headers()["location"].to_str().unwrap()),
        (301, "https://list.example/")
    );
}

#[tokio::test]
async fn a_get_that_skips_the_router_has_the_headers_that_the_router_gives_a_head() {
    let service = Service::start().await;
    let hive = service.wiki("hive", &["Wax"]).await;
    service.crawl().await;
    for path in [&format!("/{hive}/rss.xml"), "/river.json", "/river.opml"] {
        let headers = async |method| {
            let mut headers = service.request(method, path).send().await.unwrap().headers().clone();
            headers.remove("date");
            headers
        };
        assert_eq!(headers(Method::GET).await, headers(Method::HEAD).await, "{path}");
    }
}

//! A wiki's pings, true and false, and the schedule of its siblings that send none.

use std::time::Duration;

use futures::future::join_all;
use protocol::Host;
use reqwest::Method;
use sandbox::{Answer, Behaviour, Request};

use crate::{
    binary::until,
    service::{DAY, HOUR, MINUTE, Service, words},
};

const SECOND: Duration = Duration::from_secs(1);

async fn ping(service: &Service, wiki: &Host, slug: &str) -> u16 {
    ping_from(service, wiki, slug, 1).await
}

async fn ping_from(service: &Service, wiki: &Host, slug: &str, client: usize) -> u16 {
    let request = service.request(Method::POST, "/ping");
    let request = request.header("x-forwarded-for", format!("198.51.100.{}", client % 250));
    request.form(&[("url", wiki.as_str()), ("slug", slug)]).send().await.unwrap().status().as_u16()
}

async fn says_of_pings(service: &Service, wiki: &Host, expected: &str) {
    let page = words(&service.text(&format!("/sites/{wiki}")).await);
    assert!(page.contains(&format!("Pings {expected}")), "{page}");
}

/// A wiki that has slept for a year, and was checked a moment ago.
async fn sleeper(service: &Service) -> Host {
    let hive = service.wiki("hive", &["Wax", "Comb"]).await;
    service.crawl().await;
    service.after(365 * DAY).await;
    service.after(SECOND).await;
    service.sandbox.take_requests();
    hive
}

#[tokio::test]
async fn a_ping_during_a_new_wikis_first_check_brings_a_second() {
    let service = Service::start().await;
    let hive = service.sandbox.add_wiki("hive");
    service.write(&hive, "Wax", "Six sides.");
    service.sandbox.set_path(&hive, "/system/sitemap.json", Behaviour::Slow(SECOND));
    ping(&service, &hive, "wax").await;
    let save_again = async {
        let is_listing = |request: &Request| request.path.ends_with("sitemap.json");
        until("the check", async || service.sandbox.take_requests().iter().any(is_listing)).await;
        service.write(&hive, "Comb", "Drawn out.");
        ping(&service, &hive, "comb").await;
    };
    tokio::join!(service.crawl(), save_again);
    service.after(SECOND).await;
    assert_eq!(service.titles("").await, ["Comb", "Wax"]);
}

#[tokio::test]
async fn each_true_ping_brings_its_edit_at_once_and_the_sites_page_says_so() {
    let service = Service::start().await;
    let hive = sleeper(&service).await;
    says_of_pings(&service, &hive, "no").await;
    for title in ["One", "Two", "Three"] {
        service.write(&hive, title, "Written.");
        ping(&service, &hive, &title.to_lowercase()).await;
        service.crawl().await;
        assert_eq!(service.titles("limit=1").await, [title]);
        service.after(SECOND).await;
    }
    says_of_pings(&service, &hive, "yes").await;

    service.after(HOUR).await;
    service.write(&hive, "Four", "Not told.");
    service.after(MINUTE).await;
    assert_eq!(service.titles("limit=1").await, ["Four"]);
    says_of_pings(&service, &hive, "not for its last edit").await;
}

#[tokio::test]
async fn a_ping_that_comes_after_its_edit_was_seen_does_not_slow_the_next() {
    let service = Service::start().await;
    let hive = sleeper(&service).await;
    service.write(&hive, "One", "Written.");
    for _ in 0..2 {
        ping(&service, &hive, "one").await;
        service.after(SECOND).await;
    }
    service.write(&hive, "Two", "Written.");
    ping(&service, &hive, "two").await;
    service.after(SECOND).await;
    assert_eq!(service.titles("limit=1").await, ["Two"]);
}

#[tokio::test]
async fn a_flood_of_false_pings_costs_a_request_for_each_fastest_interval() {
    for was_just_edited in [false, true] {
        let service = Service::behind_a_proxy().await;
        let hive = sleeper(&service).await;
        if was_just_edited {
            service.write(&hive, "Wax", "More.");
            service.after(HOUR).await;
            service.sandbox.take_requests();
        }
        let before = service.titles("").await;
        for turn in 0..240 {
            let slug = ["wax", "comb", "made-up"][turn % 3];
            assert_eq!(ping_from(&service, &hive, slug, turn).await, 200);
            service.after(SECOND / 2).await;
        }
        let mut requests =
            Vec::from_iter(service.sandbox.take_requests().into_iter().map(|request| request.path));
        requests.retain(|path| !path.ends_with("/roll"));
        let pages = requests.iter().filter(|path| !path.contains("sitemap")).count();
        // The first is believed, and after an edit the second too.
        let believed = 1 + usize::from(was_just_edited);
        assert!(
            pages <= believed && (12..=12 + believed).contains(&(requests.len() - pages)),
            "{requests:?}"
        );
        assert_eq!(service.titles("").await, before);
        says_of_pings(&service, &hive, "some came").await;
    }
}

#[tokio::test]
async fn a_minute_after_false_pings_a_true_one_is_believed_again() {
    let service = Service::start().await;
    let hive = sleeper(&service).await;
    ping(&service, &hive, "wax").await;
    service.crawl().await;
    service.after(2 * HOUR).await;
    service.write(&hive, "One", "Written.");
    ping(&service, &hive, "one").await;
    service.after(SECOND).await;
    assert_eq!(service.titles("limit=1").await, ["One"]);
}

#[tokio::test]
async fn a_fork_over_a_page_that_leaves_the_sitemap_as_it_was_is_found_by_its_slug_though_a_check_fail()
 {
    let service = Service::start().await;
    let [hive, kiln] = service.wikis(["hive", "kiln"]).await;
    service.write(&hive, "Wax", "Melted.");
    service.sandbox.fork(&hive, &kiln, "Wax", service.now());
    service.after(DAY).await;
    let listed = service.sandbox.sitemap(&hive);
    service.sandbox.fork(&kiln, &hive, "Wax", service.now());
    assert_eq!(service.sandbox.sitemap(&hive), listed);
    let newest =
        async || service.json(&format!("/api/v1/river?site={hive}")).await["items"][0].clone();
    service.after(HOUR).await;
    assert_eq!(newest().await["kind"], "created");

    service.sandbox.set_path(&hive, "/system/sitemap.json", Answer::status(503));
    ping(&service, &hive, "wax").await;
    service.after(SECOND).await;
    service.sandbox.reset_path(&hive, "/system/sitemap.json");
    service.after(10 * SECOND).await;
    assert_eq!(newest().await["forked_from"], kiln.as_str());
    says_of_pings(&service, &hive, "yes").await;
}

#[tokio::test]
async fn a_named_page_that_cannot_be_read_stays_as_it_is() {
    let service = Service::start().await;
    let hive = sleeper(&service).await;
    service.sandbox.set_path(&hive, "/wax.json", Answer::status(404));
    ping(&service, &hive, "wax").await;
    service.after(SECOND).await;
    assert!(service.sandbox.take_requests().iter().any(|request| request.path == "/wax.json"));
    assert_eq!(service.titles("").await, ["Comb", "Wax"]);
    assert_eq!(ping(&service, &hive, "../no slug").await, 200);
}

#[tokio::test]
async fn a_class_on_one_farm_is_not_taken_for_a_flood() {
    let service = Service::start().await;
    let class = join_all(
        (0..30).map(async |permit| service.wiki(&format!("p{permit}.class"), &["Wax"]).await),
    )
    .await;
    service.crawl().await;
    for round in 0..4 {
        service.process.clock.advance(SECOND);
        for wiki in &class {
            service.write(wiki, &format!("Round {round}"), "Written.");
            assert_eq!(ping(&service, wiki, &format!("round-{round}")).await, 200);
        }
        service.crawl().await;
        assert_eq!(service.titles(&format!("slug=round-{round}")).await.len(), 30);
    }
}

#[tokio::test]
async fn a_sleeping_wiki_is_asked_sooner_while_its_farm_is_busy_and_says_why() {
    let service = Service::start().await;
    let [ann, bo, cy, alone] = service.wikis(["ann.class", "bo.class", "cy.class", "alone"]).await;
    [&ann, &bo, &cy, &alone].iter().for_each(|wiki| service.write(wiki, "Wax", "Melted."));
    service.crawl().await;
    service.after(900 * DAY).await;
    [&ann, &bo].iter().for_each(|wiki| service.write(wiki, "Comb", "Drawn."));
    service.after(HOUR).await;
    service.after(HOUR).await;
    let plan = async |wiki: &Host| service.json(&format!("/api/v1/sites/{wiki}")).await;
    let (sibling, stranger) = (plan(&cy).await, plan(&alone).await);
    assert!(sibling["interval_seconds"].as_f64().unwrap() < 900.0, "{sibling}");
    assert_eq!(sibling["reasons"][1], "other wikis of its farm were edited lately");
    assert_eq!(stranger["interval_seconds"], 3600.0);
}

//! Acting on sites from their list.

use std::time::Duration;

use sandbox::Behaviour;

use crate::{
    browser::Browser,
    service::{HOUR, Service, assert_in_order},
};

#[tokio::test]
async fn a_removal_takes_the_sites_that_it_asked_about_though_more_match_by_then() {
    let service = Service::start().await;
    service.wikis(["pot-1"]).await;
    let mut operator = Browser::of_operator(&service);
    let question =
        operator.post("/sites/act", &[("action", "remove"), ("all", "/sites?q=pot")]).await;
    let question = question.text().await.unwrap();
    service.wikis(["pot-2", "pot-3"]).await;

    let fields = question.split("<input type=\"hidden\"").skip(1).map(|input| {
        let value = |name| input.split_once(name).unwrap().1.split('"').next().unwrap();
        (value("name=\""), value("value=\""))
    });
    assert!(
        operator.press("/sites/act", &Vec::from_iter(fields)).await.contains("Removed 1 site.")
    );
    assert_eq!(service.hosts_in("/sites.csv?sort=host").await, ["pot-2", "pot-3"]);
}

#[tokio::test]
async fn a_pause_is_told_to_whoever_asks_for_a_check_and_is_among_the_incidents() {
    let service = Service::start().await;
    let kiln = service.wiki("kiln", &["Ash"]).await;
    let mut operator = Browser::of_operator(&service);
    operator.post("/dashboard/pause", &[]).await;
    let said = operator.press("/sites/act", &[("action", "check"), ("host", kiln.as_str())]).await;
    assert!(
        said.contains("The crawl is paused: 1 site will be checked when it resumes."),
        "{said}"
    );
    service.after(HOUR).await;
    operator.post("/dashboard/resume", &[]).await;
    assert!(service.text("/dashboard").await.contains("href=\"/incidents\""));
    assert_in_order(
        &service.says("/incidents").await,
        &["by the operator", "over after 60 minutes"],
    );
}

#[tokio::test]
async fn a_pin_reads_as_it_was_typed_and_a_down_site_is_said_only_to_be_down() {
    let service = Service::start().await;
    let (kiln, loom) =
        (service.wiki("kiln", &["Ash"]).await, service.wiki("loom", &["A", "B", "C"]).await);
    service.crawl().await;
    let pin = [("action", "pin"), ("interval", "1.5h"), ("host", kiln.as_str())];
    Browser::of_operator(&service).post("/sites/act", &pin).await;
    assert!(service.says(&format!("/sites/{kiln}")).await.contains("every 1.5 hours"));

    service.sandbox.set_site(&loom, Behaviour::Parked);
    service.until_it_is(&loom, "down").await;
    let reasons = service.site(&loom).await["reasons"].to_string();
    assert!(reasons.contains("down") && !reasons.contains("often"), "{reasons}");
}

#[tokio::test]
async fn lists_sort_by_response_time_and_by_time_in_a_state() {
    let service = Service::start().await;
    for (name, response_ms) in [("old", 20), ("middle", 900), ("young", 300)] {
        let wiki = service.wiki(name, &["Ash"]).await;
        service.after(Duration::from_secs(1)).await;
        let (store, hosts) = (&service.process.store, [wiki]);
        let set = store
            .edit_sites(&hosts, service.now(), |site| site.health.response_ms = Some(response_ms));
        set.await.unwrap();
    }
    assert_eq!(service.hosts_in("/sites.csv?sort=-response").await, ["middle", "young", "old"]);
    assert_eq!(service.hosts_in("/sites.csv?sort=-since").await, ["young", "middle", "old"]);
}

#[tokio::test]
async fn the_csv_has_every_column_as_the_site_has_it() {
    let service = Service::start().await;
    let kiln = service.wiki("kiln", &["Ash", "Clay"]).await;
    service.crawl().await;
    service.sandbox.set_site(&kiln, Behaviour::Parked);
    service.after(HOUR).await;
    let site = service.process.store.site(&kiln).await.unwrap().unwrap();
    let text = service.text("/sites.csv").await;
    let row = csv::Reader::from_reader(text.as_bytes()).into_records().next().unwrap().unwrap();
    let expected = [
        kiln.as_str(),
        "wiki",
        "up",
        "true",
        "2",
        &(site.schedule.interval_ms / 1000).to_string(),
        &site.schedule.reasons.replace('\n', "; "),
        &site.schedule.next_check_at.rfc3339(),
        &site.facts.changed_at.unwrap().rfc3339(),
        &site.added_at.rfc3339(),
        "operator",
        site.health.last_error().unwrap(),
    ];
    assert_eq!(row, expected[..]);
}

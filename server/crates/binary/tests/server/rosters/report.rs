//! A roster's report, its conversations and its summary.

use protocol::{Host, Timestamp};
use sandbox::Behaviour;
use serde_json::{Value, json};

use super::{create, write_roster};
use crate::service::{HOUR, Service, assert_in_order, assert_refused, column, words};

const SPAN: &str = "since=2027-01-04&until=2027-01-15";

/// Ann writes a page late on a Sunday in UTC. Bo and Cy fork it, and Bo adds to it. Di is silent.
async fn class() -> (Service, [Host; 4]) {
    let service = Service::start().await;
    let wikis = service.wikis(["ann", "bo", "cy", "di"]).await;
    let [ann, bo, cy, _] = &wikis;
    let at = |time| Timestamp::parse(time).unwrap();
    let paragraph = |text| json!({"type": "paragraph", "text": text});
    service.sandbox.add_item(
        ann,
        "Tides",
        paragraph("The sea rises twice."),
        at("2027-01-10T20:00:00Z"),
    );
    for (wiki, time) in [(bo, "2027-01-12T09:00:00Z"), (cy, "2027-01-13T09:00:00Z")] {
        service.sandbox.fork(ann, wiki, "Tides", at(time));
    }
    service.sandbox.add_item(bo, "Tides", paragraph("Not everywhere."), at("2027-01-12T09:05:00Z"));
    service.sandbox.add_item(cy, "Diary", paragraph("Rain."), at("2027-01-13T10:00:00Z"));
    service.sandbox.edit(ann, "Tides", "The sea rises daily.", at("2027-01-14T09:00:00Z"));
    create(&service, "Class", &Vec::from_iter(wikis.iter().map(Host::as_str)).join("\n")).await;
    service.crawl().await;
    (service, wikis)
}

async fn figures(service: &Service, query: &str) -> Value {
    let report = service.json(&format!("/api/v1/report?roster=class&{query}")).await;
    assert_eq!(column(&report["wikis"][3]["weeks"], "from"), ["2027-01-04", "2027-01-11"]);
    let week =
        |it: &Value| json!([it["pages"], it["forks"], it["words_added"], it["words_removed"]]);
    let wikis = report["wikis"].as_array().unwrap().iter();
    wikis.map(|wiki| Value::from_iter(wiki["weeks"].as_array().unwrap().iter().map(week))).collect()
}

#[tokio::test]
async fn a_report_counts_each_members_own_work_in_the_readers_weeks() {
    let (service, [_, bo, cy, di]) = class().await;
    let none = [0; 4];
    let expected = json!([
        [[1, 0, 4, 0], [1, 0, 1, 1]],
        [none, [1, 1, 2, 0]],
        [none, [2, 1, 1, 0]],
        [none, none]
    ]);
    assert_eq!(figures(&service, SPAN).await, expected);
    assert_eq!(
        figures(&service, &format!("{SPAN}&tz=Asia/Tokyo")).await[0],
        json!([none, [1, 0, 5, 1]])
    );
    let csv = service.text(&format!("/report.csv?roster=class&{SPAN}")).await;
    assert!(csv.contains(&format!("\n{bo},,,2027-01-11,1,1,2,0\n")) && csv.lines().count() == 9);

    let page = service.text(&format!("/report?roster=class&{SPAN}&sort=-pages")).await;
    assert_in_order(
        &words(&page),
        &[
            "3 of 4 members wrote",
            &format!("Silent: {di}"),
            &format!("{cy} 2 1 +1"),
            "Conversations Tides 3 members · 2 forks · 7 words added",
        ],
    );
    let link = page
        .split('"')
        .find(|it| it.starts_with("/catch-up?site=bo") && it.contains("since=2027-01-11"))
        .unwrap();
    assert!(service.text(&link.replace("&amp;", "&")).await.contains("1 change to 1 page"));

    service.sandbox.set_site(&bo, Behaviour::LoginOnly);
    service.after(HOUR).await;
    assert_eq!(figures(&service, SPAN).await[1], json!([none, none]));
    for (query, why) in [
        ("", "name one"),
        ("roster=class&since=1970-01-01", "530 weeks"),
        ("roster=class&tz=Nope", "time zone"),
    ] {
        assert_refused(service.get(&format!("/api/v1/report?{query}")).await, 400, why).await;
    }
}

#[tokio::test]
async fn a_long_report_comes_in_parts() {
    let service = Service::start().await;
    create(&service, "Many", &String::from_iter((100..160).map(|n| format!("w{n}.localhost:1\n"))))
        .await;
    for (part, rows) in [(1, 50), (2, 10)] {
        assert_eq!(
            service
                .text(&format!("/report?roster=many&part={part}"))
                .await
                .matches("scope=\"row\"")
                .count(),
            rows
        );
    }
}

#[tokio::test]
async fn forks_of_one_page_are_one_row_and_read_as_a_conversation() {
    let (service, [ann, bo, cy, _]) = class().await;
    let catch_up = service.text(&format!("/catch-up?roster=class&{SPAN}")).await;
    assert_eq!(catch_up.matches(">Tides<").count(), 1);
    assert_in_order(
        &catch_up,
        &[
            &format!("/pages/{ann}/tides/conversation?roster=class"),
            &format!("On 3 wikis: {ann}, {bo}, {cy}"),
            "Diary",
        ],
    );

    let page = words(&service.text(&format!("/pages/{cy}/tides/conversation")).await);
    let forked = |wiki| format!("{wiki} Forked from {ann}");
    assert_in_order(
        &page,
        &[
            "The original",
            "The sea rises twice.",
            &forked(&bo),
            "Added Not everywhere.",
            &forked(&cy),
            &format!("{ann} Edited"),
            "daily",
        ],
    );
}

#[tokio::test]
async fn a_spans_summary_is_a_wiki_page_that_the_report_and_catch_up_lead_to() {
    let (service, [ann, bo, ..]) = class().await;
    write_roster(&service, &ann, "Friends", bo.to_string());
    for (roster, zone, titles) in [
        ("class".into(), "America/Los_Angeles", &["Tides", "Diary"][..]),
        (format!("{ann}/friends"), "UTC", &["Tides"]),
    ] {
        for view in ["report", "catch-up"] {
            let page = service
                .text(&format!(
                    "/{view}?roster={roster}&since=2027-01-04&until=2027-01-14&tz={zone}"
                ))
                .await;
            assert!(
                page.split("/embed?")
                    .nth(1)
                    .unwrap()
                    .split('\n')
                    .next()
                    .unwrap()
                    .contains("until=2027-01-14")
            );
            let slug = page
                .split('"')
                .find_map(|it| it.strip_prefix("/view/").filter(|it| it.contains("-to-")))
                .unwrap();
            let summary = service.json(&format!("/{slug}.json")).await;
            let references = summary["story"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|item| item["type"] == "reference");
            assert_eq!(column(&references.cloned().collect(), "title"), titles);
            assert_eq!(
                protocol::Slug::from_title(summary["title"].as_str().unwrap()).unwrap().as_str(),
                slug
            );
        }
    }
}

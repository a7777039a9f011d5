//! Finding wikis, one wiki's page, and names that are not quite a wiki's.

use sandbox::Behaviour;
use serde_json::json;

use crate::service::{DAY, HOUR, Service, assert_in_order, words};

#[tokio::test]
async fn wikis_are_sorted_by_active_new_or_large() {
    let service = Service::start().await;
    let [busy, young, vast, _empty] = service.wikis(["busy", "young", "vast", "empty"]).await;
    for (wiki, ages) in [(&busy, &[3, 4, 5, 400][..]), (&young, &[2]), (&vast, &[100; 9])] {
        for (number, days) in ages.iter().enumerate() {
            service.sandbox.edit(
                wiki,
                &format!("Page {number}"),
                "Words.",
                service.now() - *days * DAY,
            );
        }
    }
    service.crawl().await;
    for (query, order) in [
        ("", [&busy, &young, &vast]),
        ("sort=new", [&young, &vast, &busy]),
        ("sort=large", [&vast, &busy, &young]),
    ] {
        let page = words(&service.text(&format!("/wikis?{query}")).await);
        assert_in_order(
            &page,
            &["3 wikis", order[0].as_str(), order[1].as_str(), order[2].as_str()],
        );
    }
    let page = service.text("/wikis?q=BUS").await;
    assert_in_order(&words(&page), &["1 wiki", "4 pages · edited 3 days ago"]);
    assert!(page.contains("3 changes in the last 26 weeks"));
    assert_in_order(&service.text("/wikis?q=%25").await, &["No wiki has that in its name"]);
}

#[tokio::test]
async fn a_wikis_page_has_what_others_take_up_and_none_of_the_crawlers_details() {
    let service = Service::start().await;
    let ann = service.wiki("ann", &["Tides", "Moon"]).await;
    let [bo, cy] = service.wikis(["bo", "cy"]).await;
    service.crawl().await;
    service.write(&ann, "Kelp", "See [[Moon]].");
    for (to, title) in [(&bo, "Tides"), (&cy, "Tides"), (&bo, "Moon")] {
        service.sandbox.fork(&ann, to, title, service.now());
    }
    service.add(&cy, "Friends", json!({"type": "roster", "text": ann}));
    service.after(HOUR).await;
    service.sandbox.set_site(&ann, Behaviour::HangUp);
    for _ in 0..4 {
        service.after(HOUR).await;
    }
    let page = words(&service.text(&format!("/?site={ann}")).await);
    assert_in_order(
        &page,
        &[
            "This wiki is not answering. It last did on 15 Jan 2027",
            "Most forked Tides 2 forks Moon 1 fork",
            "Most linked Moon 1 link",
            &format!("Neighbours {bo} 2 forks {cy} 1 fork"),
            &format!("In rosters Friends {cy}"),
        ],
    );
}

#[tokio::test]
async fn an_ambiguous_or_mistyped_name_gives_the_choices_and_keeps_the_other_filters() {
    let service = Service::start().await;
    let (orchard, annex) = (
        service.wiki("orchard", &["Pears"]).await,
        service.wiki("orchard-annex", &["Plums"]).await,
    );
    service.crawl().await;
    let mistyped = orchard.as_str().replace("orchard", "orchad");
    for (path, typed, offered) in [
        ("/", "orch", &annex),
        ("/", "orchrad", &orchard),
        ("/", &mistyped, &orchard),
        ("/search", "orch", &orchard),
        ("/catch-up", "orchrad", &orchard),
    ] {
        let mut answer = service.get(&format!("{path}?site={typed}&q=notes&kind=")).await;
        // A whole address is tidied before it is looked for.
        if let Some(tidied) = answer.headers().get("location").cloned() {
            answer = service.get(tidied.to_str().unwrap()).await;
        }
        let page = answer.text().await.unwrap();
        let choice =
            format!("href=\"{path}?site={}&amp;q=notes\"", offered.as_str().replace(':', "%3A"));
        assert_in_order(&page, &["<h1>Which wiki?", &choice, &format!("value=\"{typed}\"")]);
    }
    assert_eq!(
        service.get("/?site=annex").await.headers()["location"],
        format!("/?site={}", annex.as_str().replace(':', "%3A"))
    );
    assert_in_order(
        &service.text("/following?add=orch").await,
        &["Several wikis have", "/following?add=orchard"],
    );
}

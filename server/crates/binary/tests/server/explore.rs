//! Explore, the welcome, and the API's own page.

use protocol::Host;
use serde_json::{Value, json};

use crate::service::{HOUR, Service, assert_in_order, column, words};

fn reference(wiki: &Host, slug: &str) -> Value {
    json!({"type": "reference", "site": wiki, "slug": slug, "title": slug, "text": ""})
}

#[tokio::test]
async fn neither_a_wiki_nor_a_farm_can_take_the_top_by_itself() {
    let service = Service::start().await;
    let (ann, vain) =
        (service.wiki("ann", &["Tides"]).await, service.wiki("vain.farm", &["Me"]).await);
    let honest = service.wikis(["bo", "cy", "di"]).await;
    let farm: [String; 100] = std::array::from_fn(|number| format!("w{number}.farm"));
    let farm = service.wikis(farm.each_ref().map(String::as_str)).await;
    for (takers, wiki, title) in [(&honest[..], &ann, "Tides"), (&farm[..], &vain, "Me")] {
        for taker in takers {
            service.sandbox.fork(wiki, taker, title, service.now());
            service.add(taker, title, reference(wiki, &title.to_lowercase()));
        }
    }
    service.write(&vain, "Myself", &format!("[http://{vain}/me.html me] [[Me]] ").repeat(1000));
    service.crawl().await;
    service.after(HOUR).await;
    let explored = service.json("/api/v1/explore").await;
    let expected = json!([
        {"site": ann, "slug": "tides", "title": "Tides", "wikis": 3},
        {"site": vain, "slug": "me", "title": "Me", "wikis": 100},
    ]);
    assert_eq!(explored, json!({"forked": expected, "linked": expected, "discussed": expected}));
}

#[tokio::test]
async fn explore_keeps_to_its_wikis_and_its_span_and_forgets_a_deleted_page() {
    let service = Service::start().await;
    let ann = service.wiki("ann", &["Tides", "Moon"]).await;
    let [bo, cy] = service.wikis(["bo", "cy"]).await;
    service.sandbox.fork(&ann, &bo, "Tides", service.now());
    service.after(72 * HOUR).await;
    let since = service.now().rfc3339()[..10].to_owned();
    service.sandbox.fork(&ann, &cy, "Moon", service.now());
    service.add(&cy, "Friends", json!({"type": "roster", "text": bo}));
    service.add(&bo, "Neighbours", json!({"type": "roster", "text": cy}));
    service.after(24 * HOUR).await;
    let forked = async |query: &str| {
        column(&service.json(&format!("/api/v1/explore?{query}")).await["forked"], "slug").join(" ")
    };
    assert_eq!(forked("").await, "moon tides");
    assert_eq!(forked(&format!("since={since}")).await, "moon");
    assert_eq!(forked(&format!("site={ann}&site={bo}")).await, "tides");
    let page = words(&service.text("/explore").await);
    assert_in_order(
        &page,
        &["Most forked", "Moon", "New wikis", "cy.localhost", "Rosters on wikis", "Friends"],
    );
    assert_in_order(&page, &["Rosters on wikis", "Neighbours"]);
    service.sandbox.delete_page(&ann, "Moon");
    service.after(24 * HOUR).await;
    assert_eq!(forked("").await, "tides");
}

#[tokio::test]
async fn a_newcomer_is_told_what_this_is_in_the_operators_words_too() {
    let service = Service::with(|settings| {
        settings.service.about = "Run by *the library*. <script>".into();
        settings.service.contact = "desk@library.example".into();
    })
    .await;
    let (ann, [bo]) = (service.wiki("ann", &["Tides"]).await, service.wikis(["bo"]).await);
    service.sandbox.fork(&ann, &bo, "Tides", service.now());
    service.process.services.status.refresh_census().await;
    assert!(service.text("/about").await.contains("still being read"));
    service.after(HOUR).await;
    for path in ["/", "/about"] {
        let page = service.text(path).await;
        assert_in_order(
            &page,
            &["A federated wiki is", "<em>the library</em>. &lt;script&gt;", "forked by 1 wiki"],
        );
        assert!(!page.contains("still being read"));
    }
    assert_in_order(
        &service.text("/about").await,
        &["Not in Tributary", "mailto:desk@library.example"],
    );
    assert_in_order(&service.text("/api").await, &["JSON API", "<table>", "/api/v1/explore"]);
}

#[tokio::test]
async fn the_api_lists_a_wikis_pages_and_gives_an_items_size() {
    let service = Service::start().await;
    let ann = service.wiki("ann", &["Kelp", "Moon", "Tides"]).await;
    service.crawl().await;
    let first = service.json(&format!("/api/v1/pages?site={ann}&limit=2")).await;
    let next = first["next"].as_str().unwrap();
    let rest = service.json(&format!("/api/v1/pages?site={ann}&limit=2&before={next}")).await;
    assert_eq!(
        [&first, &rest].map(|it| column(&it["pages"], "title").join(" ")),
        ["Kelp Moon", "Tides"]
    );
    assert_eq!(rest["next"], Value::Null);
    service.after(48 * HOUR).await;
    service.write(&ann, "Kelp", "It sways slowly.");
    service.after(HOUR).await;
    let item = &service.json("/api/v1/river").await["items"][0];
    assert_eq!((&item["words_added"], &item["words_removed"]), (&json!(3), &json!(0)));
}

#[tokio::test]
async fn a_new_wiki_is_not_called_returning_for_the_old_journal_of_its_default_page() {
    let service = Service::start().await;
    let [ann] = service.wikis(["ann"]).await;
    service.sandbox.edit(
        &ann,
        "Welcome Visitors",
        "Start here.",
        protocol::Timestamp(1_400_000_000_000),
    );
    service.write(&ann, "Tides", "They turn.");
    service.crawl().await;
    let page = words(&service.text("/explore").await);
    assert_in_order(&page, &["New wikis", "ann.localhost", "No wiki came back lately"]);
}

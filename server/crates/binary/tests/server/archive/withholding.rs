//! What an owner takes back is withheld, with all that was derived from it, until the wiki serves it again.

use sandbox::{Answer, Behaviour};
use serde_json::json;

use super::{image, source_path};
use crate::{
    live::Listener,
    service::{DAY, HOUR, MINUTE, Service, words},
};

const SITEMAP: &str = "/system/sitemap.json";

#[tokio::test]
async fn a_new_page_under_a_deleted_title_brings_nothing_of_the_old_one_back() {
    for is_deletion_seen in [true, false] {
        let service = Service::start().await;
        let ann = service.wiki("ann", &["Welcome"]).await;
        service.crawl().await;
        service.add(&ann, "Diary", image(1, 2000).0);
        service.write(&ann, "Diary", "Regretted words.");
        service.after(DAY).await;
        let old = service.json("/api/v1/river").await["items"][0]["number"].clone();
        assert!(service.shown_of(&ann, &["diary"]).await.contains("Regretted"));
        assert_eq!(
            service.get(&format!("/pictures/{old}")).await.headers()["content-type"],
            "image/png"
        );

        service.sandbox.delete_page(&ann, "Diary");
        if is_deletion_seen {
            service.after(HOUR).await;
        }
        service.write(&ann, "Diary", "Fresh words.");
        service.after(HOUR).await;
        let shown = service.shown_of(&ann, &["diary"]).await;
        assert!(shown.contains("Fresh words.") && !shown.contains("Regretted"));
        assert_eq!(service.river_column("kind").await, ["created", "created"]);
        assert_eq!(service.get(&format!("/pictures/{old}")).await.status(), 404);

        let earlier = service.operator_gets(&format!("/pages/{ann}/diary?earlier=1")).await;
        assert_eq!(earlier.headers()["cache-control"], "no-store");
        let earlier = earlier.text().await.unwrap();
        assert!(earlier.contains("Regretted") && earlier.contains("is withheld"));
        let picture =
            earlier.split_once("<figure><img src=\"").unwrap().1.split('"').next().unwrap();
        let picture = picture.replace("&amp;", "&");
        assert_eq!(service.operator_gets(&picture).await.headers()["content-type"], "image/png");
        assert_eq!(service.get(&picture).await.status(), 401);
    }
}

#[tokio::test]
async fn a_stranger_who_lists_a_private_wikis_slugs_gets_none_of_its_pages() {
    for answer in [Answer::status(404), Answer::status(500), Answer::html("<p>For sale")] {
        let service = Service::start().await;
        let ann = service.wiki("ann", &["Tides"]).await;
        service.crawl().await;
        service.sandbox.set_site(&ann, Behaviour::LoginOnly);
        service.check(&ann).await;
        service.sandbox.set_site(&ann, answer);
        service.sandbox.set_path(&ann, SITEMAP, Behaviour::Normal);
        for _ in 0..5 {
            service.check(&ann).await;
            assert!(!service.shown_of(&ann, &["tides"]).await.contains("Notes on"));
            service.after(HOUR).await;
        }
        assert_eq!(service.json(&format!("/api/v1/sites/{ann}")).await["state"], "up");
    }
}

#[tokio::test]
async fn a_private_wikis_name_that_redirects_to_a_stranger_shows_none_of_its_pages() {
    let service = Service::start().await;
    let [ann, bo] = service.wikis(["ann", "bo"]).await;
    service.sandbox.edit(&ann, "Tides", "Private words.", service.now() - 9 * DAY);
    service.write(&bo, "Tides", "Another page.");
    service.crawl().await;
    for behaviour in [Behaviour::LoginOnly, Behaviour::MovedTo(bo.clone())] {
        service.sandbox.set_site(&ann, behaviour);
        service.check(&ann).await;
    }
    service.after(HOUR).await;
    assert_eq!(service.json(&format!("/api/v1/sites/{ann}")).await["alias_of"], bo.as_str());
    assert!(!service.shown_of(&ann, &["tides"]).await.contains("Private words"));
    let kept = service.operator_gets(&source_path(&ann, "tides")).await;
    assert!(kept.text().await.unwrap().contains("Private words"));
}

#[tokio::test]
async fn a_deleted_page_takes_its_roster_and_its_digest_line_along() {
    let service = Service::start().await;
    let [ann, bo, cy] = service.wikis(["ann", "bo", "cy"]).await;
    service.write(&bo, "Hello", "Hello.");
    service.add(&ann, "Plotters", json!({"type": "roster", "text": format!("Ringleaders\n{cy}")}));
    service.add(
        &bo,
        "All",
        json!({"type": "roster", "text": format!("{bo}\nROSTER {ann}/plotters")}),
    );
    service.after(DAY).await;
    let (own, including) =
        (format!("/{ann}/plotters/members.csv"), format!("/{bo}/all/members.csv"));
    for path in [&own, &including] {
        assert!(service.text(path).await.contains("Ringleaders"));
    }
    assert!(service.text("/river.xml?digest=daily").await.contains("Plotters"));

    // The wiki that includes it cannot be asked again.
    service.sandbox.set_site(&bo, Answer::status(502));
    service.sandbox.delete_page(&ann, "Plotters");
    service.check(&ann).await;
    assert_eq!(service.get(&own).await.status(), 404);
    let shown = service.shown_of(&ann, &[]).await + &service.text(&including).await;
    for secret in ["Plotters", "Ringleaders"] {
        assert_eq!(shown.lines().find(|line| line.contains(secret)), None);
    }
    assert!(!service.text("/river.xml?digest=daily").await.contains("3 pages"));
}

#[tokio::test]
async fn a_wiki_that_keeps_saying_it_was_taken_down_is_withheld_and_its_owner_is_told() {
    for status in [400, 410, 451] {
        let service = Service::start().await;
        let (ann, _other) =
            (service.wiki("ann", &["Tides"]).await, service.wiki("bo", &["Sand"]).await);
        service.crawl().await;
        service.sandbox.set_site(&ann, Answer::status(status));
        service.after(HOUR).await;
        assert_eq!(service.titles("q=tides").await, ["Tides"], "one such answer may be a slip");
        for _ in 0..5 {
            service.after(HOUR).await;
        }
        assert_eq!(service.titles("").await, ["Sand"]);
        let feed = service.text(&format!("/changes.xml?site={ann}")).await;
        assert!(
            feed.contains(&format!("{ann} was withheld"))
                && feed.contains(&format!("HTTP {status}")),
            "{feed}"
        );
        assert!(!service.text("/changes").await.contains(ann.as_str()));

        service.sandbox.set_site(&ann, Behaviour::Normal);
        service.check(&ann).await;
        assert_eq!(service.titles("q=tides").await, ["Tides"]);
    }
}

#[tokio::test]
async fn a_stream_that_resumes_is_not_shown_what_a_page_has_since_lost() {
    let service = Service::start().await;
    let ann = service.wiki("ann", &["Welcome"]).await;
    service.crawl().await;
    let before = service.seq().await.to_string();
    service.write(&ann, "Tides", "Twice a day.");
    let shorter = service.sandbox.page(&ann, "tides").unwrap();
    service.write(&ann, "Tides", "Regretted words.");
    service.after(MINUTE).await;
    let replayed =
        async || Listener::connect(&service, "", &before).await.next_item().await.to_string();
    assert!(replayed().await.contains("Regretted"));

    service.sandbox.put_page(&ann, "tides", shorter);
    service.after(MINUTE).await;
    assert!(!replayed().await.contains("Regretted"));
}

#[tokio::test]
async fn the_operator_finds_and_reads_a_withheld_page_which_is_marked_as_such() {
    let service = Service::start().await;
    let ann = service.wiki("ann", &["Tides", "Moon"]).await;
    service.crawl().await;
    service.sandbox.delete_page(&ann, "Moon");
    service.check(&ann).await;

    let list = words(
        &service.operator_gets(&format!("/sites/{ann}/withheld")).await.text().await.unwrap(),
    );
    assert!(list.contains("Moon the page") && !list.contains("Tides"), "{list}");
    for (slug, is_withheld) in [("moon", true), ("tides", false)] {
        let source = service.operator_gets(&source_path(&ann, slug)).await;
        assert_eq!(
            (source.status().as_u16(), source.headers().contains_key("tributary-withheld")),
            (200, is_withheld)
        );
        let page =
            service.operator_gets(&format!("/pages/{ann}/{slug}")).await.text().await.unwrap();
        assert_eq!(page.contains("This page is withheld"), is_withheld);
        assert_eq!(service.get(&source_path(&ann, slug)).await.status() == 404, is_withheld);
    }
}

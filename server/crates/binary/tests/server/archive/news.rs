//! Each edit is news once, and nothing else is.

use sandbox::Answer;
use serde_json::Value;

use super::source_path;
use crate::service::{DAY, HOUR, MINUTE, Service, assert_in_order, column, words};

#[tokio::test]
async fn a_wiki_restored_from_an_old_backup_is_no_news_and_its_newer_pages_are_kept() {
    let service = Service::start().await;
    let [ann] = service.wikis(["ann"]).await;
    let (sandbox, old) = (&service.sandbox, service.now() - 90 * DAY);
    let mut backup = Vec::new();
    for slug in (0..320).map(|number| format!("note-{number}")) {
        sandbox.edit(&ann, &slug, "As it was.", old);
        backup.push((sandbox.page(&ann, &slug).unwrap(), slug.clone()));
        sandbox.edit(&ann, &slug, "Newer words.", old + 30 * DAY);
    }
    service.crawl().await;
    let (seq, mut guids) = (service.seq().await, service.river_column("id").await);
    backup.into_iter().for_each(|(page, slug)| sandbox.put_page(&ann, &slug, page));
    service.after(HOUR).await;

    assert!(service.announced_since(seq).await.is_empty());
    let mut now = service.river_column("id").await;
    now.sort();
    guids.sort();
    assert_eq!(now, guids);
    assert!(service.river_column("at").await.iter().all(|at| *at == old.rfc3339()));
    assert!(!service.text("/api/v1/river?limit=500").await.contains("Newer"));
    assert_eq!(service.json("/api/v1/search?q=newer").await["total"], 0);
    let kept = service.operator_gets(&format!("{}?earlier=1", source_path(&ann, "note-7"))).await;
    assert!(kept.text().await.unwrap().contains("Newer words."));
}

#[tokio::test]
async fn a_wiki_that_answers_from_a_stale_copy_now_and_then_makes_no_more_items() {
    let service = Service::start().await;
    let ann = service.wiki("ann", &["Tides"]).await;
    service.crawl().await;
    let stale = service.sandbox.page(&ann, "tides").unwrap();
    service.write(&ann, "Tides", "The moon does it.");
    let fresh = service.sandbox.page(&ann, "tides").unwrap();
    service.after(HOUR).await;
    let guids = service.river_column("id").await;

    for _ in 0..3 {
        for (page, shown) in [(&stale, &guids[1..]), (&fresh, &guids[..])] {
            let seq = service.seq().await;
            service.sandbox.put_page(&ann, "tides", page.clone());
            service.after(HOUR).await;
            assert_eq!(service.river_column("id").await, shown);
            assert!(service.announced_since(seq).await.is_empty());
        }
    }
    assert_eq!(guids.len(), 2);
    assert_eq!(service.install.number("SELECT count(*) FROM versions").await, Some(1));
}

#[tokio::test]
async fn a_page_that_lags_behind_its_sitemap_is_fetched_again() {
    let service = Service::start().await;
    let ann = service.wiki("ann", &["Tides"]).await;
    service.crawl().await;
    service.sandbox.set_path(
        &ann,
        "/tides.json",
        Answer::json(service.sandbox.page(&ann, "tides").unwrap()),
    );
    service.write(&ann, "Tides", "The moon does it.");
    service.check(&ann).await;
    assert!(service.announced_since(0).await.is_empty());

    service.sandbox.reset_path(&ann, "/tides.json");
    service.after(MINUTE / 6).await;
    assert_eq!(service.announced_since(0).await, ["tides"]);
    assert_eq!(service.titles("q=moon").await, ["Tides"]);
}

#[tokio::test]
async fn a_page_that_is_edited_without_a_pause_has_an_item_and_a_digest_entry_each_day() {
    let service = Service::start().await;
    let [ann] = service.wikis(["ann"]).await;
    service.crawl().await;
    for draft in 0..3 * 72 {
        service.sandbox.edit(&ann, "Log", &format!("Draft {draft}."), service.now());
        service.process.clock.advance(20 * MINUTE);
        service.check(&ann).await;
    }
    assert_eq!(service.river_column("kind").await, ["edited", "edited", "created"]);
    service.after(DAY).await;
    assert_eq!(service.feed_titles("/river.xml?digest=daily").await.len(), 3);
}

#[tokio::test]
async fn a_save_that_changes_nothing_is_no_item_and_an_edit_that_is_undone_loses_its_item() {
    let service = Service::start().await;
    let ann = service.wiki("ann", &["Tides"]).await;
    service.after(DAY).await;
    let guids = service.river_column("id").await;
    for (text, items) in [("Notes on Tides.", 1), ("A slip.", 2), ("Notes on Tides.", 1)] {
        service.sandbox.edit(&ann, "Tides", text, service.now());
        service.process.clock.advance(MINUTE);
        service.check(&ann).await;
        assert_eq!(service.river_column("id").await.len(), items, "{text}");
    }
    assert_eq!(service.feed_guids("/river.xml").await, guids);
    assert_eq!(service.titles("q=notes").await, ["Tides"]);
    assert_eq!(
        service.json(&source_path(&ann, "tides")).await["journal"].as_array().map(Vec::len),
        Some(5)
    );
}

#[tokio::test]
async fn a_fork_and_the_edits_before_the_first_crawl_are_told_and_counted() {
    let service = Service::start().await;
    let [ann, bo] = service.wikis(["ann", "bo"]).await;
    let ago = |days| service.now() - days * DAY;
    service.sandbox.edit(&ann, "Tides", "Twice a day.", ago(400));
    service.sandbox.fork(&ann, &bo, "Tides", ago(5));
    service.sandbox.edit(&bo, "Tides", "Nearly twice a day.", ago(4));
    service.sandbox.edit(&bo, "Tides", "Nearly twice a day, by the moon.", ago(2));
    service.crawl().await;

    for path in [
        format!("/api/v1/river?concerning={ann}"),
        format!("/api/v1/river?concerning={ann}&site={bo}"),
    ] {
        assert_eq!(column(&service.json(&path).await["items"], "concern"), ["fork"]);
    }
    assert!(service.text(&format!("/my-wiki?site={ann}")).await.contains("Forks your page"));
    assert_eq!(service.feed_titles(&format!("/river.xml?concerning={ann}")).await, ["Tides"]);
    let description = format!("Forked from {ann}, then edited twice");
    let catch_up = async |query: &str| words(&service.text(&format!("/catch-up?{query}")).await);
    assert_in_order(
        &catch_up("").await,
        &["3 changes to 1 page on 1 wiki", &description, "+5 −1 words"],
    );
    let until = format!("until={}&since={}", ago(3).rfc3339(), ago(9).rfc3339());
    assert_in_order(&catch_up(&until).await, &["2 changes to 1 page", "+2 −1 words"]);
    assert_in_order(&catch_up("kind=forked").await, &["1 change to 1 page"]);
}

#[tokio::test]
async fn a_sentence_with_two_links_counts_its_words() {
    let service = Service::start().await;
    let ann = service.wiki("ann", &["Tides"]).await;
    service.after(20 * DAY).await;
    service.write(&ann, "Tides", "See [https://a.example/tables/2026/index.html this] and [http://b.example/view/moon that].");
    service.after(HOUR).await;
    assert_eq!(service.json("/api/v1/river").await["items"][0]["size"], Value::from("+4 words"));
    assert!(words(&service.text("/catch-up").await).contains("+4 words"));
}

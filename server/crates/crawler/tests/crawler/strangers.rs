//! What a stranger can have stored by naming wikis.

use protocol::{FoundBy, Host, Timestamp};
use sandbox::Answer;
use serde_json::{Value, json};
use store::{Filter, NewSite};

use crate::story::*;

impl Story {
    async fn named_by_a_visitor(&self, host: &Host) {
        let added = self.store.add_for_visitor(host, self.now()).await.unwrap();
        assert_eq!(added.added.first(), Some(host));
    }

    /// It lists these many pages, dated in the future, and serves none.
    fn boaster(&self, name: &str, pages: usize) -> Host {
        let (host, date) = (self.sandbox.add_wiki(name), self.now() + 999 * DAY);
        let entry =
            |n| json!({"slug": format!("p{n}"), "title": "Buy", "date": date, "synopsis": "Now."});
        let sitemap = Value::from_iter((0..pages).map(entry));
        self.sandbox.set_path(&host, SITEMAP, Answer::json(sitemap.to_string()));
        for page in 0..pages.min(50) {
            self.sandbox.set_path(&host, &format!("/p{page}.json"), Answer::status(500));
        }
        host
    }

    /// How many items there are, and how many of them stand above the river's end.
    async fn item_counts(&self) -> (usize, usize) {
        let items = self.store.river(&Filter::default(), None, 100_000).await.unwrap();
        (items.len(), items.iter().filter(|item| item.at != Timestamp::UNDATED).count())
    }
}

#[tokio::test]
async fn a_wiki_that_lists_many_pages_and_serves_none_gets_a_few_items() {
    let story = Story::begin().await;
    let boaster = story.boaster("boaster", 100_000);
    story.named_by_a_visitor(&boaster).await;
    let before = story.store.size_in_bytes().await.unwrap();
    story.crawl().await;
    assert_eq!(story.item_counts().await, (20, 10));

    story.boaster("boaster", 200);
    story.pass(3 * HOUR, 20 * MINUTE).await;
    assert_eq!(story.item_counts().await, (20, 10));
    assert!(story.store.size_in_bytes().await.unwrap() - before < 1_000_000);
}

#[tokio::test]
async fn a_farm_of_such_wikis_is_bounded_too_and_a_real_one_among_them_is_read_whole() {
    let story = Story::begin().await;
    let boasters = (0..60).map(|n| story.boaster(&format!("w{n}.farm"), 100));
    let own_roll = policy::rules::admission::Source::FarmsOwnRoll;
    let sites = boasters.map(|host| NewSite::wiki(host, own_roll)).collect();
    story.store.add_sites(sites, story.now()).await.unwrap();
    story.crawl().await;
    // Up to three more are checked at the same moment as the fifth.
    let (all, on_top) = story.item_counts().await;
    assert!(all <= 8 * 20 + 52 * 3 && on_top <= 8 * 10, "{all} items, {on_top} on top");

    let real = story.sandbox.add_wiki("real.farm");
    for page in 0..30 {
        story.sandbox.edit(&real, &format!("Page {page}"), "Words.", START - DAY);
    }
    story.named_by_a_visitor(&real).await;
    story.crawl().await;
    let own = story.items(Filter { sites: Some(vec![real]), ..Filter::default() }).await;
    assert_eq!(own.iter().filter(|item| item.at == START - DAY).count(), 30);
}

#[tokio::test]
async fn a_large_wiki_that_a_visitor_names_is_read_whole_and_only_its_new_edits_are_news() {
    let story = Story::at_defaults().await;
    let large = story.sandbox.add_wiki("large");
    // The newest were written in the last hours, and the last round takes fewer than a flood.
    for page in 0..230 {
        story.sandbox.edit(&large, &format!("Page {page}"), "Words.", START - (page + 1) * MINUTE);
    }
    story.named_by_a_visitor(&large).await;
    story.crawl().await;
    assert_eq!(story.item_counts().await.0, 20);
    story.pass(2 * SECOND, SECOND).await;
    story.edit(&large, "Fresh", "Just written.");
    story.pass(3 * MINUTE, SECOND / 2).await;
    assert_eq!(story.item_counts().await, (231, 231));
    assert_eq!(story.store.unfetched_pages().await.unwrap(), 0);
    assert_eq!(story.announced().await, ["Fresh"]);
}

#[tokio::test]
async fn pages_from_the_future_that_are_served_do_not_fill_the_top_of_the_river_either() {
    let story = Story::begin().await;
    let seer = story.sandbox.add_wiki("seer");
    for page in 0..80 {
        story.sandbox.edit(&seer, &format!("Page {page}"), "Words.", START + 5 * HOUR);
    }
    story.named_by_a_visitor(&seer).await;
    story.crawl().await;
    assert_eq!(story.item_counts().await, (80, 10));

    for page in 80..160 {
        story.sandbox.edit(&seer, &format!("Page {page}"), "Words.", START + 999 * DAY);
    }
    story.next_check(&seer).await;
    assert_eq!(story.item_counts().await, (160, 10));
}

#[tokio::test]
async fn a_visitors_wiki_displaces_a_dead_candidate_of_its_farm() {
    let story = Story::begin().await;
    let dead =
        (0..20).map(|n| NewSite::wiki(story.sandbox.host(&format!("dead{n}.farm")), FoundBy::Fork));
    story.store.add_sites(dead.collect(), story.now()).await.unwrap();
    let living = story.unknown_wiki("living.farm");
    assert_eq!(story.store.add_for_visitor(&living, story.now()).await.unwrap().crowded_out, 1);
    story.crawl().await;
    story.named_by_a_visitor(&living).await;
    story.crawl().await;
    assert!(!story.site(&living).await.candidate);
}

//! The river's rules, for a wiki that is already known.

use protocol::{ItemKind, SiteState};
use sandbox::{Answer, Behaviour};

use crate::story::*;

#[tokio::test]
async fn a_new_page_arrives_live_with_its_own_time_and_the_sitemaps_date_in_its_id() {
    let story = Story::begin().await;
    let wiki = story.crawled_wiki("orchard").await;
    story.edit(&wiki, "Seed Saving", "Beans come true. See [[Compost]].");
    story.after(MINUTE).await;

    let item = story.top().await;
    assert_eq!((item.kind, item.at), (ItemKind::Created, START));
    assert_eq!(item.guid, format!("http://{wiki}/seed-saving.html#{}", START.0));
    assert_says(item.opening.as_str(), "/view/compost");
    assert_eq!(story.announced().await, ["Seed Saving"]);
    assert_eq!(story.search("beans").await, ["Seed Saving"]);
}

#[tokio::test]
async fn edits_less_than_half_an_hour_apart_are_one_item_that_moves_to_the_top() {
    let story = Story::begin().await;
    let wiki = story.crawled_wiki("orchard").await;
    story.edit(&wiki, "Seeds", "First draft.");
    story.after(MINUTE).await;
    let first = story.top().await;
    for draft in ["Second draft.", "Third draft."] {
        story.edit(&wiki, "Compost", draft);
        story.after(20 * MINUTE).await;
        story.edit(&wiki, "Seeds", draft);
        story.after(MINUTE).await;
    }

    assert_eq!(story.titles().await, ["Seeds", "Compost", "Welcome"]);
    let item = story.top().await;
    assert_eq!((item.guid, item.kind), (first.guid, ItemKind::Created));
    assert_says(item.opening.as_str(), "Third draft.");
}

#[tokio::test]
async fn an_edit_after_a_longer_pause_is_a_new_item_and_the_old_one_is_kept() {
    let story = Story::begin().await;
    let wiki = story.crawled_wiki("orchard").await;
    story.edit(&wiki, "Seeds", "First draft.");
    story.after(31 * MINUTE).await;
    story.edit(&wiki, "Seeds", "Second draft.");
    story.after(MINUTE).await;

    let river = story.river().await;
    assert_eq!((river[0].kind, river[1].kind), (ItemKind::Edited, ItemKind::Created));
    assert_ne!(river[0].guid, river[1].guid);
    assert_says(river[1].opening.as_str(), "First draft.");
}

#[tokio::test]
async fn a_page_without_text_is_live_at_once_but_waits_for_the_feeds() {
    let story = Story::begin().await;
    let wiki = story.crawled_wiki("orchard").await;
    story.sandbox.create(&wiki, "Soon Written", story.now());
    story.sandbox.create(&wiki, "Left Blank", story.now());
    story.after(MINUTE).await;
    assert_eq!(story.announced().await.len(), 2);
    assert_eq!(story.feed().await, ["Welcome"]);

    story.edit(&wiki, "Soon Written", "Here it is.");
    story.after(MINUTE).await;
    assert_eq!(story.feed().await, ["Soon Written", "Welcome"]);

    story.after(3 * MINUTE).await;
    assert_eq!(story.feed().await, ["Soon Written", "Left Blank", "Welcome"]);
}

#[tokio::test]
async fn a_late_find_enters_at_the_top_labelled_with_its_own_time() {
    let story = Story::begin().await;
    let (quick, late) = (story.wiki("quick").await, story.crawled_wiki("late").await);
    story.edit(&quick, "Fresh", "Just written.");
    story.after(MINUTE).await;
    story.sandbox.edit(&late, "Written Offline", "On the train.", START - 5 * HOUR);
    story.after(MINUTE).await;

    let item = story.top().await;
    assert_eq!((item.title.as_str(), item.at), ("Written Offline", START - 5 * HOUR));
}

#[tokio::test]
async fn a_fork_is_dated_by_the_fork_and_credits_its_source() {
    let story = Story::begin().await;
    let (source, copy) = (story.wiki("source").await, story.wiki("copy").await);
    story.sandbox.edit(&source, "Old Wisdom", "Still true.", START - 900 * DAY);
    story.crawl().await;
    story.sandbox.fork(&source, &copy, "Old Wisdom", START + SECOND);
    story.after(MINUTE).await;

    let item = story.top().await;
    assert_eq!((item.kind, item.forked_from), (ItemKind::Forked, Some(source)));
    assert_eq!(item.at, START + SECOND);
    assert_eq!(item.guid, format!("http://{copy}/old-wisdom.html#{}", (START - 900 * DAY).0));
}

#[tokio::test]
async fn a_fork_over_a_newer_page_is_seen_though_the_sitemaps_date_moves_backwards() {
    let story = Story::begin().await;
    let (source, copy) = (story.wiki("source").await, story.wiki("copy").await);
    story.sandbox.edit(&source, "Welcome", "An older welcome.", START - 900 * DAY);
    story.crawl().await;
    story.sandbox.fork(&source, &copy, "Welcome", START);
    story.after(MINUTE).await;

    let item = story.top().await;
    assert_eq!((item.host, item.kind, item.at), (copy, ItemKind::Forked, START));
}

#[tokio::test]
async fn an_id_that_is_taken_gets_a_suffix() {
    let story = Story::begin().await;
    let (source, copy) = (story.unknown_wiki("source"), story.crawled_wiki("copy").await);
    let first = story.top().await.guid;
    story.sandbox.edit(&source, "Welcome", "Other words, the same date.", START - DAY);
    story.sandbox.fork(&source, &copy, "Welcome", START);
    story.after(MINUTE).await;

    assert_eq!(story.top().await.guid, format!("{first}-2"));
}

#[tokio::test]
async fn a_page_dated_next_century_does_not_stay_on_top_and_its_next_edit_is_seen() {
    let story = Story::begin().await;
    let wiki = story.wiki("orchard").await;
    story.sandbox.edit(&wiki, "Prophecy", "A wrong clock.", START + 36_500 * DAY);
    story.crawl().await;
    assert_eq!(story.top().await.at, START);

    story.edit(&wiki, "Today", "A right clock.");
    story.after(HOUR).await;
    assert_eq!(story.top().await.title, "Today");

    let corrected_at = story.now();
    story.edit(&wiki, "Prophecy", "The clock is mended.");
    story.after(MINUTE).await;
    let item = story.top().await;
    assert_eq!((item.title.as_str(), item.at), ("Prophecy", corrected_at));
    assert_says(item.opening.as_str(), "mended");
}

#[tokio::test]
async fn a_page_that_is_newer_than_its_entry_makes_one_item_even_when_the_sitemap_catches_up() {
    let story = Story::begin().await;
    let wiki = story.crawled_wiki("orchard").await;
    story.edit(&wiki, "Seeds", "First draft.");
    story.sandbox.set_path(&wiki, SITEMAP, Answer::json(story.sandbox.sitemap(&wiki)));
    story.sandbox.edit(&wiki, "Seeds", "Last draft.", START + SECOND);
    story.after(MINUTE).await;
    let before = story.top().await;
    assert_says(before.opening.as_str(), "Last draft.");

    story.sandbox.reset_path(&wiki, SITEMAP);
    story.after(2 * HOUR).await;
    assert_eq!(story.titles().await, ["Seeds", "Welcome"]);
    assert_eq!(story.top().await.seq, before.seq);
}

#[tokio::test]
async fn a_deleted_page_leaves_the_river_the_feeds_and_the_search() {
    let story = Story::begin().await;
    let wiki = story.crawled_wiki("orchard").await;
    story.edit(&wiki, "Regret", "Unwise words.");
    story.after(MINUTE).await;
    assert_eq!(story.search("unwise").await, ["Regret"]);

    story.sandbox.delete_page(&wiki, "Regret");
    story.after(MINUTE).await;
    assert_eq!(story.titles().await, ["Welcome"]);
    assert_eq!(story.feed().await, ["Welcome"]);
    assert!(story.search("unwise").await.is_empty());
}

#[tokio::test]
async fn a_wiki_that_turns_login_only_is_hidden_until_it_opens_again() {
    let story = Story::begin().await;
    let wiki = story.crawled_wiki("orchard").await;
    let guids = story.guids().await;
    story.sandbox.set_site(&wiki, Behaviour::LoginOnly);
    assert_eq!(story.next_check(&wiki).await.health.state, SiteState::Private);
    assert_says(&story.error(&wiki).await, "login");
    assert!(story.river().await.is_empty() && story.feed().await.is_empty());
    assert!(story.search("welcome").await.is_empty());

    story.sandbox.set_site(&wiki, Behaviour::Normal);
    assert_eq!(story.next_check(&wiki).await.health.state, SiteState::Up);
    assert_eq!(story.guids().await, guids);
}

#[tokio::test]
async fn a_wiki_that_is_empty_for_a_day_comes_back_with_the_same_ids_and_no_flood() {
    let story = Story::begin().await;
    let wiki = story.wiki("orchard").await;
    story.sandbox.edit(&wiki, "Seeds", "Beans.", START - 40 * DAY);
    story.crawl().await;
    let guids = story.guids().await;
    story.sandbox.set_path(&wiki, SITEMAP, Answer::json("[]"));
    story.pass(DAY, 6 * HOUR).await;
    assert!(story.river().await.is_empty());

    story.sandbox.reset_path(&wiki, SITEMAP);
    story.sandbox.take_requests();
    story.next_check(&wiki).await;
    assert_eq!(story.guids().await, guids);
    assert!(story.top().await.positioned_at() < START);
    assert_eq!(story.asked_of(&wiki), [SITEMAP, "/seeds.json", "/welcome.json"]);
}

#[tokio::test]
async fn a_move_to_https_shows_no_item_again_and_changes_no_id() {
    for moved in [Behaviour::RedirectsToHttps, Behaviour::HttpsOnly] {
        let story = Story::begin().await;
        let wiki = story.crawled_wiki("orchard").await;
        story.edit(&wiki, "Seeds", "First draft.");
        story.after(MINUTE).await;
        let guids = story.guids().await;

        story.sandbox.set_site(&wiki, moved);
        story.edit(&wiki, "Seeds", "Second draft.");
        story.after(MINUTE).await;
        assert_eq!(story.guids().await, guids);
        let item = story.top().await;
        assert_says(item.opening.as_str(), "Second draft.");
        assert!(item.link().starts_with("https://"));

        story.sandbox.take_requests();
        story.next_check(&wiki).await;
        assert!(story.sandbox.take_requests().iter().all(|request| request.secure));
    }
}

#[tokio::test]
async fn more_changes_than_one_visit_reads_all_arrive_live() {
    let story = Story::begin().await;
    let wiki = story.crawled_wiki("orchard").await;
    for number in 0..45 {
        story.sandbox.edit(&wiki, &format!("Note {number}"), "Jotted.", START + number * SECOND);
    }
    story.after(MINUTE).await;

    assert_eq!(story.announced().await.len(), 45);
    assert_eq!(story.feed().await.len(), 46);
}

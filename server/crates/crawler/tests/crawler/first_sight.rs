//! The first sight of a wiki is no flood.

use protocol::{ItemKind, Timestamp};
use sandbox::Answer;

use crate::story::*;

#[tokio::test]
async fn old_pages_enter_the_archive_at_their_own_dates_and_nothing_is_announced() {
    let story = Story::begin().await;
    let (wiki, source) = (story.wiki("orchard").await, story.unknown_wiki("source"));
    story.sandbox.edit(&wiki, "Last Year", "Old.", START - 365 * DAY);
    story.sandbox.edit(&wiki, "Borrowed", "Older.", START - 900 * DAY);
    story.sandbox.fork(&wiki, &source, "Borrowed", START - 800 * DAY);
    story.sandbox.fork(&source, &wiki, "Borrowed", START - 30 * DAY);
    story.sandbox.put_page(&wiki, "timeless", r#"{"title": "Timeless", "story": []}"#);
    story.crawl().await;

    let mut river = story.river().await;
    river.retain(|item| item.host == wiki);
    let dated: Vec<_> = river.iter().map(|item| (item.title.as_str(), item.at)).collect();
    let expected = [
        ("Welcome", START - DAY),
        ("Borrowed", START - 30 * DAY),
        ("Last Year", START - 365 * DAY),
        ("Timeless", Timestamp::UNDATED),
    ];
    assert_eq!(dated, expected);
    assert_eq!(river[1].kind, ItemKind::Forked);
    assert!(story.announced().await.is_empty());
}

#[tokio::test]
async fn todays_news_stays_on_top_when_a_wiki_with_2000_old_pages_is_added() {
    let story = Story::with(|settings, _| settings.crawl.background_rate = 2.0).await;
    let lively = story.crawled_wiki("lively").await;
    story.edit(&lively, "Today", "News.");
    story.after(MINUTE).await;

    let attic = story.wiki("attic").await;
    for age in 2..=2000 {
        story.sandbox.edit(&attic, &format!("Box {age}"), "Dusty.", START - age * DAY);
    }
    story.crawl().await;

    let river = story.river().await;
    assert_eq!((river.len(), river[0].title.as_str()), (2002, "Today"));
    assert_says(river[2001].opening.as_str(), "Dusty.");
    assert_eq!(story.announced().await, ["Today"]);
}

#[tokio::test]
async fn old_pages_are_read_newest_first_at_a_polite_pace_and_behind_live_work() {
    let story = Story::with(|settings, _| settings.crawl.background_rate = 1.0).await;
    let wiki = story.wiki("attic").await;
    for age in 2..100 {
        story.sandbox.edit(&wiki, &format!("Box {age}"), "Dusty.", START - age * DAY);
    }
    story.crawl().await;
    assert!(story.feed().await.is_empty(), "a page enters the feeds once it has been read");
    story.sandbox.take_requests();

    story.pass(3 * SECOND, SECOND / 4).await;
    assert_eq!(story.asked_of(&wiki), ["/welcome.json", "/box-2.json", "/box-3.json"]);
    assert_eq!(story.feed().await, ["Welcome", "Box 2", "Box 3"]);

    story.edit(&wiki, "Today", "News.");
    story.after(MINUTE).await;
    assert_eq!(story.announced().await, ["Today"]);
    assert!(story.store.unfetched_pages().await.unwrap() > 90);
}

#[tokio::test]
async fn a_page_edited_while_it_waits_to_be_read_is_still_news() {
    let story = Story::with(|settings, _| settings.crawl.background_rate = 1.0).await;
    let wiki = story.crawled_wiki("orchard").await;
    story.sandbox.edit(&wiki, "Welcome", "New words.", START + SECOND);
    story.pass(2 * SECOND, SECOND).await;
    story.after(MINUTE).await;

    assert_eq!(story.announced().await, ["Welcome"]);
    let river = story.river().await;
    assert_eq!(river[0].at, START + SECOND);
    assert_says(river[0].opening.as_str(), "New words.");
    assert_says(river[1].opening.as_str(), "Come in.");
}

#[tokio::test]
async fn a_wiki_that_was_empty_at_first_sight_floods_nothing_when_it_is_restored() {
    let story = Story::begin().await;
    let wiki = story.wiki("attic").await;
    for age in 10..80 {
        story.sandbox.edit(&wiki, &format!("Box {age}"), "Dusty.", START - age * DAY);
    }
    story.sandbox.delete_page(&wiki, "Welcome");
    story.sandbox.set_path(&wiki, SITEMAP, Answer::json("[]"));
    story.crawl().await;
    story.sandbox.reset_path(&wiki, SITEMAP);
    story.next_check(&wiki).await;

    assert_eq!(story.river().await.len(), 70);
    assert!(story.announced().await.is_empty());
}

#[tokio::test]
async fn a_wikis_flag_is_stored_unless_it_is_no_picture() {
    let story = Story::begin().await;
    let (plain, odd) = (story.wiki("plain").await, story.wiki("odd").await);
    story.sandbox.set_path(&odd, "/favicon.png", Answer::ok("image/png", "<script></script>"));
    story.crawl().await;

    assert!(story.store.flag(&plain).await.unwrap().unwrap().starts_with(b"\x89PNG"));
    assert_eq!(story.store.flag(&odd).await.unwrap(), None);
}

#[tokio::test]
async fn a_flag_that_could_not_be_fetched_is_tried_again_with_the_next_edit() {
    let story = Story::begin().await;
    let wiki = story.wiki("orchard").await;
    story.sandbox.set_path(&wiki, "/favicon.png", Answer::status(502));
    story.crawl().await;
    story.sandbox.reset_path(&wiki, "/favicon.png");
    story.edit(&wiki, "Seeds", "Beans.");
    story.after(MINUTE).await;

    assert!(story.store.flag(&wiki).await.unwrap().is_some());
}

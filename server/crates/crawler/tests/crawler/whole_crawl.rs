//! A whole federation, from the directory to the river.

use std::{collections::HashSet, fs, time::Duration};

use protocol::{ItemKind, SiteKind, SiteState, Timestamp};
use tempfile::TempDir;

use crate::story::*;

const PAGES: usize = 300;

async fn federation() -> Story {
    let story = Story::with(|settings, sandbox| {
        settings.directories = vec![sandbox.directory_url().parse().unwrap()];
    })
    .await;
    for (index, wiki) in story.sandbox.populate(30, PAGES, 7, START).iter().enumerate() {
        // The slow wiki would only make the test slow.
        if index == 17 {
            story.sandbox.set_site(wiki, sandbox::Behaviour::Normal);
        }
    }
    story
}

async fn assert_each_page_is_there_once(story: &Story) {
    let river = story.river().await;
    let pages: HashSet<_> = river.iter().map(|item| item.page_name()).collect();
    assert_eq!((river.len(), pages.len(), story.feed().await.len()), (PAGES, PAGES, PAGES));
    assert!(river.is_sorted_by(|newer, older| newer.at >= older.at));
    assert!(story.announced().await.is_empty());
}

#[tokio::test]
async fn crawling_once_reads_every_page_of_every_wiki_that_answers() {
    let story = federation().await;
    let progress = story.crawler.crawl_once(|_| {}).await.unwrap();

    assert_eq!((progress.sites_checked, progress.sites_failed), (30, 2));
    assert_eq!(progress.pages_read, PAGES as u64);
    assert_each_page_is_there_once(&story).await;
    assert!(story.river().await.iter().any(|item| item.kind == ItemKind::Forked));
}

#[tokio::test]
async fn a_crawl_that_is_cut_off_again_and_again_loses_nothing_and_shows_nothing_twice() {
    let mut story = federation().await;
    for read in [1, 60, 150] {
        tokio::select! {
            () = story.crawl() => {}
            () = until("some pages", async || story.feed().await.len() >= read) => {}
        }
        story.restart().await;
        story.clock.advance(5 * MINUTE);
    }
    story.crawl().await;
    assert_each_page_is_there_once(&story).await;
}

#[tokio::test]
async fn two_crawlers_on_one_database_fetch_no_page_twice() {
    let story = federation().await;
    let second = story.second_crawler().await;
    let ((), also) = tokio::join!(story.crawl(), second.run_until_idle());
    also.unwrap();
    story.crawl().await;

    assert_each_page_is_there_once(&story).await;
    let mut requests = story.sandbox.take_requests();
    requests.retain(|request| request.path.ends_with(".json") && request.path != SITEMAP);
    assert_eq!(requests.len(), PAGES);
}

#[tokio::test]
async fn the_sandboxs_editors_keep_the_river_flowing() {
    let story = Story::begin().await;
    story.clock.advance(Timestamp::now().since(START));
    story.add(&story.sandbox.populate(8, 40, 7, story.now()), SiteKind::Wiki).await;
    story.crawl().await;

    let kinds_seen = async || {
        story.after(MINUTE).await;
        let live = story.store.announced(0, i64::MAX, 1000).await.unwrap();
        live.iter().map(|item| item.kind).collect::<HashSet<_>>().len() == 3
    };
    tokio::select! {
        () = story.sandbox.keep_editing(Duration::from_millis(10)) => {}
        () = until("a new page, an edit and a fork", kinds_seen) => {}
    }
    assert_eq!(story.count_in(SiteState::Up).await, 8);
}

#[tokio::test]
async fn wikis_from_a_folder_are_crawled_and_a_page_that_only_their_stored_sitemap_has_is_missing()
{
    let (story, folder) = (Story::begin().await, TempDir::new().unwrap());
    let files = [
        (
            "tides/pages/ebb",
            r#"{"title": "Ebb", "journal": [{"type": "create", "date": 1500000000000}]}"#,
        ),
        ("tides/status/sitemap.json", r#"[{"slug": "ebb", "title": "Stale"}, {"slug": "lost"}]"#),
    ];
    for (path, content) in files {
        fs::create_dir_all(folder.path().join(path).parent().unwrap()).unwrap();
        fs::write(folder.path().join(path), content).unwrap();
    }
    let hosts = story.sandbox.load_folder(folder.path()).unwrap();
    story.add(&hosts, SiteKind::Wiki).await;
    story.crawl().await;

    assert_eq!(story.guids().await, [format!("http://{}/ebb.html#1500000000000", hosts[0])]);
    assert_says(&story.error(&story.sandbox.host("tides")).await, "lost");
}

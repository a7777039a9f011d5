//! A site's own wishes, and going easy on a farm.

use std::time::Duration;

use protocol::SiteState;
use sandbox::{Answer, Behaviour};

use crate::story::*;

#[tokio::test]
async fn a_site_that_keeps_answering_429_is_waited_for_and_is_neither_down_nor_dropped() {
    let story = Story::begin().await;
    let wiki = story.crawled_wiki("orchard").await;
    story.sandbox.set_site(&wiki, Answer::retry_after(429, 10 * MINUTE));
    for _ in 0..5 {
        assert_eq!(story.next_check(&wiki).await.health.state, SiteState::Up);
        story.sandbox.take_requests();
        story.pass(9 * MINUTE, 3 * MINUTE).await;
        assert!(story.sandbox.take_requests().is_empty());
    }
    story.sandbox.set_site(&wiki, Behaviour::Normal);
    story.edit(&wiki, "Seeds", "Beans.");
    story.next_check(&wiki).await;
    assert_eq!(story.top().await.title, "Seeds");
}

#[tokio::test]
async fn when_one_site_answers_503_it_is_waited_for_and_its_siblings_go_on() {
    let story = Story::begin().await;
    let farm = story.wikis("wiki#.farm", 3).await;
    story.crawl().await;
    story.sandbox.set_site(&farm[0], Answer::retry_after(503, HOUR));
    story.after(MINUTE).await;
    story.sandbox.take_requests();
    story.edit(&farm[1], "Seeds", "Beans.");
    story.pass(3 * MINUTE, MINUTE).await;

    assert_eq!(story.top().await.title, "Seeds");
    assert!(story.sandbox.take_requests().iter().all(|request| request.host != farm[0]));
}

#[tokio::test]
async fn a_sites_wish_outranks_the_operators_pin_and_check_now() {
    let story = Story::begin().await;
    let wiki = story.crawled_wiki("orchard").await;
    let hosts = std::slice::from_ref(&wiki);
    story
        .store
        .edit_sites(hosts, START, |site| site.schedule.pinned_ms = Some(5_000))
        .await
        .unwrap();
    assert_eq!(story.next_check(&wiki).await.schedule.interval_ms, 5_000);

    let until = (story.now() + HOUR).rfc822();
    story.sandbox.set_site(&wiki, Answer::status(503).header("retry-after", &until));
    story.next_check(&wiki).await;
    story.sandbox.take_requests();
    story.make_due(&wiki).await;
    story.after(50 * MINUTE).await;
    assert!(story.sandbox.take_requests().is_empty());
}

#[tokio::test]
async fn a_farm_gets_a_few_connections_at_a_time() {
    let story = Story::with(|settings, _| settings.crawl.per_domain = 3).await;
    for wiki in story.wikis("wiki#.farm", 12).await {
        story.sandbox.set_path(&wiki, SITEMAP, Behaviour::Slow(Duration::from_millis(200)));
    }
    story.crawl().await;

    let most = story.sandbox.take_requests().iter().map(|request| request.at_once).max();
    assert!(matches!(most, Some(2..=3)), "{most:?} at once");
    assert_eq!(story.feed().await.len(), 12);
}

#[tokio::test]
async fn pictures_that_other_processes_fetch_share_a_farms_connections_with_its_checks() {
    let story = Story::with(|settings, _| settings.crawl.per_domain = 2).await;
    let farm = story.wikis("wiki#.farm", 6).await;
    for wiki in &farm {
        story.sandbox.set_site(wiki, Behaviour::Slow(Duration::from_millis(40)));
    }
    let webs = [story.second_client().await, story.second_client().await];
    let pictures = farm.iter().zip(webs.iter().cycle()).map(async |(wiki, web)| {
        web.picture(&format!("http://{wiki}/favicon.png"), &Default::default()).await.ok()
    });
    let ((), pictures) = tokio::join!(story.crawl(), futures::future::join_all(pictures));
    story.crawl().await;

    assert!(pictures.iter().all(Option::is_some));
    assert_eq!(story.sandbox.take_requests().iter().map(|request| request.at_once).max(), Some(2));
    assert_eq!(story.count_in(SiteState::Up).await, 6);
}

#[tokio::test]
async fn a_wiki_whose_robots_txt_forbids_us_is_asked_for_nothing_else_until_it_relents() {
    let story = Story::begin().await;
    let wiki = story.wiki("orchard").await;
    story.sandbox.set_path(
        &wiki,
        "/robots.txt",
        Answer::text("User-agent: tributary\nDisallow: /"),
    );
    story.pass(3 * HOUR, HOUR).await;
    assert_eq!(story.asked_of(&wiki), ["/robots.txt"]);
    assert_eq!(story.site(&wiki).await.health.state, SiteState::Private);
    assert_says(&story.error(&wiki).await, "robots.txt");

    story.sandbox.reset_path(&wiki, "/robots.txt");
    story.after(DAY).await;
    assert_eq!(story.titles().await, ["Welcome"]);
}

#[tokio::test]
async fn a_page_that_robots_txt_forbids_is_neither_fetched_nor_shown() {
    let story = Story::begin().await;
    let wiki = story.wiki("orchard").await;
    story.edit(&wiki, "Diary", "Not for robots.");
    story.sandbox.set_path(&wiki, "/robots.txt", Answer::text("User-agent: *\nDisallow: /diary"));
    story.crawl().await;

    assert!(!story.asked_of(&wiki).contains(&"/diary.json".to_owned()));
    assert_eq!(story.titles().await, ["Welcome"]);
}

#[tokio::test]
async fn a_crawl_delay_spaces_out_every_request_and_the_pages_still_get_read() {
    let story = Story::begin().await;
    let wiki = story.wiki("orchard").await;
    story.sandbox.edit(&wiki, "Seeds", "Beans.", START - 2 * DAY);
    story.sandbox.set_path(&wiki, "/robots.txt", Answer::text("User-agent: *\nCrawl-delay: 120"));
    story.crawl().await;
    assert_eq!(story.asked_of(&wiki), ["/robots.txt", SITEMAP]);

    let mut asked_at = vec![START];
    for _ in 0..20 {
        story.after(MINUTE).await;
        asked_at.extend(story.asked_of(&wiki).iter().map(|_| story.now()));
    }
    assert!(asked_at.windows(2).all(|pair| pair[1].since(pair[0]) >= 2 * MINUTE), "{asked_at:?}");
    assert_eq!(story.feed().await, ["Welcome", "Seeds"]);

    story.edit(&wiki, "Today", "News.");
    story.pass(5 * MINUTE, MINUTE).await;
    assert_eq!(story.announced().await, ["Today"]);
}

#[tokio::test]
async fn a_blocked_domain_is_not_asked_and_not_shown() {
    let story = Story::begin().await;
    story.crawled_wiki("spam.farm").await;
    story.store.apply_block_settings(&["*.farm.localhost".parse().unwrap()], START).await.unwrap();
    story.sandbox.take_requests();
    story.pass(2 * HOUR, HOUR).await;

    assert!(story.sandbox.take_requests().is_empty());
    assert!(story.river().await.is_empty());
}

#[tokio::test]
async fn a_crawl_by_hand_asks_nothing_of_a_wiki_that_asked_us_to_wait() {
    let mut story = Story::begin().await;
    let wiki = story.wiki("orchard").await;
    story.edit(&wiki, "Seeds", "Beans.");
    story.sandbox.set_path(&wiki, "/seeds.json", sandbox::Answer::retry_after(503, DAY));
    story.crawl().await;
    assert!(story.store.unfetched_pages().await.unwrap() > 0);
    story.restart().await;
    story.clock.advance(HOUR);
    story.sandbox.take_requests();
    story.crawler.crawl_once(|_| {}).await.unwrap();
    assert_eq!(story.asked_of(&wiki), [""; 0]);
    story.after(DAY).await;
    assert!(story.asked_of(&wiki).contains(&SITEMAP.into()));
}

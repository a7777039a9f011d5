//! What real wikis answer on a bad day. Each costs little, and its cause is named.

use protocol::{SiteState, Timestamp};
use sandbox::{Answer, Behaviour};
use serde_json::json;
use tokio_util::sync::CancellationToken;

use crate::story::*;

#[tokio::test]
async fn a_truncated_sitemap_is_asked_for_again_soon_and_is_neither_down_nor_empty() {
    let story = Story::begin().await;
    let wiki = story.crawled_wiki("orchard").await;
    story.edit(&wiki, "Seeds", "Beans.");
    story.sandbox.set_path(&wiki, SITEMAP, Answer::json(story.sandbox.sitemap(&wiki).slice(..70)));
    let site = story.next_check(&wiki).await;
    assert!(site.schedule.next_check_at <= story.now() + 10 * SECOND);
    for _ in 0..4 {
        assert_eq!(story.next_check(&wiki).await.health.state, SiteState::Up);
    }
    assert_says(&story.error(&wiki).await, "truncated");
    assert_eq!(story.titles().await, ["Welcome"]);

    story.sandbox.reset_path(&wiki, SITEMAP);
    assert_eq!(story.next_check(&wiki).await.health.last_error(), None);
    assert_eq!(story.titles().await, ["Seeds", "Welcome"]);
}

#[tokio::test]
async fn a_parked_domain_goes_down_at_the_third_try_and_keeps_its_items() {
    let story = Story::begin().await;
    let (parked, other) = (story.wiki("lapsed").await, story.crawled_wiki("other").await);
    story.sandbox.set_site(&parked, Behaviour::Parked);
    story.edit(&other, "Seeds", "Beans.");
    for state in [SiteState::Up, SiteState::Up, SiteState::Down] {
        assert_eq!(story.next_check(&parked).await.health.state, state);
    }
    story.after(MINUTE).await;

    assert_says(&story.error(&parked).await, "parked");
    assert_eq!(story.titles().await, ["Seeds", "Welcome", "Welcome"]);
}

#[tokio::test]
async fn a_lone_surrogate_in_a_synopsis_or_a_page_costs_nothing() {
    let story = Story::begin().await;
    let wiki = story.wiki("orchard").await;
    let page =
        r#"{"title": "Cut", "story": [{"type": "paragraph", "text": "Half a smile \ud83d"}]}"#;
    story.sandbox.put_page(&wiki, "cut", page);
    let sitemap = r#"[{"slug": "cut", "title": "Cut", "date": 1700000000000, "synopsis": "\ud83d"},
                      {"slug": "welcome", "title": "Welcome"}]"#;
    story.sandbox.set_path(&wiki, SITEMAP, Answer::json(sitemap));
    story.crawl().await;

    assert_eq!(story.titles().await, ["Welcome", "Cut"]);
    assert_eq!(story.search("smile").await, ["Cut"]);
}

#[tokio::test]
async fn dates_in_seconds_in_text_centuries_ahead_or_missing_all_find_their_place() {
    let story = Story::begin().await;
    let wiki = story.wiki("orchard").await;
    story.sandbox.delete_page(&wiki, "Welcome");
    let dates = [
        ("ahead", json!(15_380_000_000_000_i64), START),
        ("text", json!("1700000001000"), Timestamp(1_700_000_001_000)),
        ("seconds", json!(1_700_000_000), Timestamp(1_700_000_000_000)),
        ("missing", json!(null), Timestamp::UNDATED),
    ];
    for (slug, date, _) in &dates {
        let page =
            json!({"title": slug, "story": [], "journal": [{"type": "create", "date": date}]});
        story.sandbox.put_page(&wiki, slug, page.to_string());
    }
    story.crawl().await;

    let river = story.river().await;
    let found: Vec<_> = river.iter().map(|item| (item.title.as_str(), item.at)).collect();
    assert_eq!(found, dates.map(|(slug, _, at)| (slug, at)));
    assert!(river[2].guid.ends_with("#1700000000"), "the id has the date as it came");
}

#[tokio::test]
async fn a_listed_page_that_is_missing_is_named_and_tried_again_while_the_others_go_on() {
    let story = Story::begin().await;
    let wiki = story.wiki("orchard").await;
    story.sandbox.edit(&wiki, "Ghost", "Gone.", START - HOUR);
    story.sandbox.set_path(&wiki, "/ghost.json", Answer::status(404));
    story.crawl().await;
    story.edit(&wiki, "Seeds", "Beans.");
    story.sandbox.take_requests();
    story.after(MINUTE).await;

    assert_eq!(story.site(&wiki).await.health.state, SiteState::Up);
    assert_says(&story.error(&wiki).await, "ghost: it is listed but missing");
    assert_eq!(story.titles().await, ["Seeds", "Welcome"]);
    assert_eq!(story.asked_of(&wiki), [SITEMAP, "/seeds.json", "/ghost.json"]);
}

#[tokio::test]
async fn odd_pages_never_cost_the_rest_of_their_wiki() {
    let story = Story::begin().await;
    let wiki = story.crawled_wiki("orchard").await;
    let picture = format!("data:image/png;base64,{}", "A".repeat(2_600_000));
    let odd = json!({"title": "Odd \u{0} ]]>", "story": [
        null,
        {"type": "html", "id": 7, "text": "<script>alert(1)</script><b>Kept</b> \u{0}"},
        {"type": "image", "id": 7, "url": picture},
    ]});
    story.sandbox.put_page(&wiki, "---", odd.to_string());
    story.sandbox.put_page(&wiki, "zero-bytes", "");
    story.sandbox.put_page(&wiki, "a-list", "[1, 2]");
    story.edit(&wiki, "Seeds", "Beans.");
    story.pass(5 * MINUTE, MINUTE).await;

    let river = story.river().await;
    assert_eq!(river.len(), 5);
    let opening = &river.iter().find(|item| item.slug.as_str() == "---").unwrap().opening;
    assert!(opening.as_str().contains("Kept") && !opening.as_str().contains("script"));
    assert_eq!(story.site(&wiki).await.health.state, SiteState::Up);
    assert_says(&story.error(&wiki).await, "cannot be read");
    story.pass(25 * DAY, DAY).await;
    assert_eq!((story.store.unfetched_pages().await.unwrap(), story.river().await.len()), (0, 5));
}

#[tokio::test]
async fn a_page_that_fails_for_a_while_arrives_once_with_its_text() {
    let story = Story::begin().await;
    let wiki = story.crawled_wiki("orchard").await;
    story.edit(&wiki, "Seeds", "Beans.");
    story.sandbox.add_item(&wiki, "Seeds", json!({"type": "paragraph", "text": "Peas."}), START);
    story.sandbox.set_path(&wiki, "/seeds.json", Answer::status(500));
    story.pass(5 * MINUTE, MINUTE).await;
    assert_says(&story.error(&wiki).await, "500");
    let stand_in = story.top().await;

    story.sandbox.reset_path(&wiki, "/seeds.json");
    story.after(10 * MINUTE).await;
    assert_eq!(story.titles().await, ["Seeds", "Welcome"]);
    assert_eq!(story.top().await.guid, stand_in.guid);
    assert_eq!(story.search("peas").await, ["Seeds"]);
    assert_eq!(story.error(&wiki).await, "");
}

#[tokio::test]
async fn a_farm_that_hangs_delays_no_other_domain() {
    let story = Story::begin().await;
    for stuck in story.wikis("wiki#.stuck", 150).await {
        story.sandbox.set_site(&stuck, Behaviour::Hang);
    }
    let other = story.wiki("other").await;
    let stop = CancellationToken::new();
    let watch = async {
        until("the first page", async || story.feed().await == ["Welcome"]).await;
        // A running crawler would take a longer jump for time off, and spread what fell due.
        story.clock.advance(SECOND);
        story.edit(&other, "Seeds", "Beans.");
        story.make_due(&other).await;
        until("the edit", async || story.announced().await == ["Seeds"]).await;
        let fetching = story.store.fetching(story.now()).await.unwrap();
        stop.cancel();
        fetching.iter().filter(|(host, _)| *host != other).count()
    };
    let ((), still_hanging) = tokio::join!(story.crawler.run(stop.clone()), watch);
    assert_eq!(still_hanging, 4);
}

#[tokio::test]
async fn a_wiki_behind_a_proxys_login_is_private_at_the_fourth_refusal_and_returns_whole() {
    for redirects in [false, true] {
        let story = Story::at_defaults().await;
        let (wiki, gate) = (story.wiki("orchard").await, story.sandbox.host("gate"));
        story.wiki("other").await;
        story.read_all().await;
        let guids = story.guids().await;
        story.sandbox.set_site(&gate, Answer::html("<h1>Who are you?</h1>"));
        let sign_in = Answer::redirect(&format!("http://{gate}/oauth2/sign_in")).with_status(302);
        story.sandbox.set_site(&wiki, if redirects { sign_in } else { Answer::status(403) });
        for state in [SiteState::Up, SiteState::Up, SiteState::Up, SiteState::Private] {
            assert_eq!(story.next_check(&wiki).await.health.state, state);
        }
        assert!(story.river().await.iter().all(|item| item.host != wiki));

        story.sandbox.set_site(&wiki, Behaviour::Normal);
        assert_eq!(story.next_check(&wiki).await.health.state, SiteState::Up);
        story.read_all().await;
        assert_eq!(story.guids().await, guids);
    }
}

#[tokio::test]
async fn a_portal_of_our_own_that_refuses_every_wiki_makes_none_private() {
    let story = Story::at_defaults().await;
    let wikis = story.wikis("wiki#", 8).await;
    story.crawl().await;
    wikis.iter().for_each(|wiki| story.sandbox.set_site(wiki, Answer::status(403)));
    story.pass(5 * MINUTE, 5 * SECOND).await;

    assert!(story.is_paused().await);
    assert_eq!(story.count_in(SiteState::Up).await, 8);
}

//! What a check costs a site, and how often it comes.

use protocol::{SiteState, Timestamp};
use sandbox::{Answer, Behaviour};

use crate::story::*;

#[tokio::test]
async fn an_unchanged_site_costs_one_conditional_request_a_check_even_after_a_restart() {
    let mut story = Story::begin().await;
    let wiki = story.crawled_wiki("orchard").await;
    assert_eq!(story.asked_of(&wiki), ["/robots.txt", SITEMAP, "/favicon.png", "/welcome.json"]);

    story.pass(3 * MINUTE, MINUTE).await;
    story.restart().await;
    story.pass(2 * MINUTE, MINUTE).await;
    let mut requests = story.sandbox.take_requests();
    requests.retain(|request| !request.path.ends_with("/roll"));
    assert_eq!(requests.len(), 5);
    for request in requests {
        assert_eq!((request.path.as_str(), request.status), (SITEMAP, Some(304)));
        assert_says(request.header("user-agent").unwrap(), "(+https://river.example/about)");
    }
}

#[tokio::test]
async fn only_the_page_that_changed_is_fetched_again() {
    let story = Story::begin().await;
    let wiki = story.wiki("orchard").await;
    story.sandbox.edit(&wiki, "Seeds", "Beans.", START - DAY);
    story.crawl().await;
    story.sandbox.take_requests();
    story.edit(&wiki, "Seeds", "Peas.");
    story.after(MINUTE).await;

    assert_eq!(story.asked_of(&wiki), [SITEMAP, "/seeds.json"]);
}

#[tokio::test]
async fn a_new_etag_on_the_same_body_is_stored_so_that_the_next_check_is_a_304() {
    let story = Story::begin().await;
    let wiki = story.crawled_wiki("orchard").await;
    story.sandbox.touch_sitemap(&wiki);
    story.sandbox.take_requests();
    story.pass(2 * MINUTE, MINUTE).await;

    let requests = story.sandbox.take_requests();
    let asked = requests.iter().filter(|request| !request.path.ends_with("/roll"));
    assert_eq!(asked.map(|request| request.status).collect::<Vec<_>>(), [Some(200), Some(304)]);
    assert!(story.announced().await.is_empty());
}

#[tokio::test]
async fn last_modified_goes_back_exactly_as_it_came() {
    let story = Story::begin().await;
    let (wiki, spelling) = (story.wiki("orchard").await, "Sunday, 06-Nov-94 08:49:37 +0000");
    let answer = Answer::json(story.sandbox.sitemap(&wiki)).header("last-modified", spelling);
    story.sandbox.set_path(&wiki, SITEMAP, answer);
    story.crawl().await;
    story.next_check(&wiki).await;

    let requests = story.sandbox.take_requests();
    let check = requests.iter().rfind(|request| request.path == SITEMAP).unwrap();
    assert_eq!(check.header("if-modified-since"), Some(spelling));
    assert_eq!(check.header("cache-control"), None);
}

#[tokio::test]
async fn an_active_wiki_is_due_within_the_minute_and_a_sleeping_one_within_the_hour() {
    let story = Story::begin().await;
    let (active, asleep) = (story.wiki("active").await, story.wiki("asleep").await);
    story.sandbox.edit(&asleep, "Welcome", "Long ago.", START - 900 * DAY);
    story.crawl().await;
    let wait = |due: Timestamp| due.since(story.now());
    assert!(wait(story.next_check(&active).await.schedule.next_check_at) <= MINUTE);
    assert!(
        (50 * MINUTE..=HOUR)
            .contains(&wait(story.next_check(&asleep).await.schedule.next_check_at))
    );

    story.edit(&asleep, "Awake", "Back again.");
    let site = story.next_check(&asleep).await;
    assert!(site.schedule.active && wait(site.schedule.next_check_at) <= MINUTE);
    assert_says(&site.schedule.reasons, "edited");
}

#[tokio::test]
async fn a_down_site_is_asked_ever_more_rarely_and_never_given_up() {
    let story = Story::begin().await;
    let wiki = story.crawled_wiki("orchard").await;
    story.sandbox.set_site(&wiki, Answer::status(500));
    story.pass(3 * MINUTE, MINUTE).await;
    story.after(HOUR).await;
    let early = story.site(&wiki).await;
    story.after(30 * DAY).await;
    let late = story.site(&wiki).await;
    assert_eq!(late.health.state, SiteState::Down);
    assert!(
        late.schedule.interval_ms > early.schedule.interval_ms
            && early.schedule.interval_ms > 60_000
    );

    story.sandbox.set_site(&wiki, Behaviour::Normal);
    assert_eq!(story.next_check(&wiki).await.health.state, SiteState::Up);
}

#[tokio::test]
async fn a_name_that_does_not_resolve_is_not_backed_off() {
    let story = Story::begin().await;
    story.wikis("wiki#.test", 3).await;
    let lapsed = story.sandbox.host("lapsed.test");
    story.add(std::slice::from_ref(&lapsed), protocol::SiteKind::Wiki).await;
    story.pass(5 * MINUTE, MINUTE).await;
    story.after(30 * DAY).await;

    let site = story.site(&lapsed).await;
    assert_eq!(site.health.state, SiteState::Unresolvable);
    assert!(site.schedule.next_check_at <= story.now() + HOUR);
    assert!(story.incidents().await.is_empty());
}

#[tokio::test]
async fn a_wiki_that_speaks_only_https_is_found_there() {
    let story = Story::begin().await;
    let wiki = story.wiki("orchard").await;
    story.sandbox.set_site(&wiki, Behaviour::HttpsOnly);
    story.crawl().await;

    assert!(story.top().await.guid.starts_with("https://"));
    assert_eq!(story.feed().await, ["Welcome"]);
}

#[tokio::test]
async fn a_name_server_that_ignores_ipv6_does_not_cost_a_wiki_its_ipv4_address() {
    let story = Story::with(|settings, _| settings.crawl.timeout = 10 * SECOND).await;
    story.sandbox.drop_ipv6_questions();
    let wiki = story.unknown_wiki("orchard.test");
    story.sandbox.set_path(&wiki, SITEMAP, Answer::json("[]"));
    story.sandbox.set_path(&wiki, "/favicon.png", Answer::status(404));
    story.add(std::slice::from_ref(&wiki), protocol::SiteKind::Wiki).await;
    story.crawl().await;
    assert_eq!(story.site(&wiki).await.health.state, SiteState::Up, "{}", story.error(&wiki).await);
}

//! Finding wikis through farms' rolls, forks and references.

use protocol::{FoundBy, SiteState};
use sandbox::Answer;
use serde_json::json;

use crate::story::*;

const ROLL: &str = "/plugin/present/roll";

#[tokio::test]
async fn one_peer_group_is_asked_each_minute_in_turn() {
    let story = Story::begin().await;
    story.wikis("wiki.farm#", 3).await;
    story.crawl().await;
    story.sandbox.take_requests();
    story.pass(6 * MINUTE, 20 * SECOND).await;

    let requests = story.sandbox.take_requests().into_iter();
    let asked: Vec<_> = requests.filter(|r| r.path == ROLL).map(|request| request.host).collect();
    assert_eq!(asked.len(), 6);
    assert_eq!(asked[..3], asked[3..]);
    assert!(asked[0] != asked[1] && asked[1] != asked[2] && asked[2] != asked[0]);
}

#[tokio::test]
async fn a_new_peer_inherits_the_port_and_is_active_until_its_sitemap_proves_stale() {
    let story = Story::begin().await;
    let known = story.crawled_wiki("known.farm").await;
    let (lively, stale) = (story.unknown_wiki("lively.farm"), story.unknown_wiki("stale.farm"));
    story.sandbox.edit(&stale, "Welcome", "Long ago.", START - 400 * DAY);
    story.sandbox.set_path(&stale, SITEMAP, Answer::json("[{"));
    story.after(MINUTE).await;
    let site = story.site(&stale).await;
    assert_eq!((site.found_by, site.identity.found_via), (FoundBy::Peer, Some(known.to_string())));
    assert!(site.schedule.active);

    story.sandbox.reset_path(&stale, SITEMAP);
    assert!(!story.next_check(&stale).await.schedule.active);
    assert!(story.site(&lively).await.schedule.active);
}

#[tokio::test]
async fn a_changed_page_count_in_the_roll_makes_a_sleeping_wiki_due_at_once() {
    let story = Story::begin().await;
    let asleep = story.wiki("asleep.farm").await;
    story.sandbox.edit(&asleep, "Welcome", "Long ago.", START - 900 * DAY);
    story.crawl().await;
    story.next_check(&asleep).await;
    story.edit(&asleep, "Awake", "Back again.");
    story.after(MINUTE).await;

    assert_eq!(story.announced().await, ["Awake"]);
}

#[tokio::test]
async fn another_member_is_asked_when_one_lacks_the_plugin() {
    let story = Story::begin().await;
    let farm = story.wikis("wiki#.farm", 5).await;
    for wiki in &farm[..4] {
        story.sandbox.set_path(wiki, ROLL, Answer::html("Not found").with_status(404));
    }
    let unseen = story.unknown_wiki("unseen.farm");
    story.pass(5 * MINUTE, MINUTE).await;

    assert!(story.knows(&unseen).await);
    assert_eq!(story.error(&farm[0]).await, "");
}

#[tokio::test]
async fn hosts_in_forks_and_references_become_sites_only_if_they_have_pages() {
    let story = Story::begin().await;
    let wiki = story.wiki("orchard").await;
    let (source, cited) = (story.unknown_wiki("source"), story.unknown_wiki("cited"));
    let (empty, dead) = (story.sandbox.add_wiki("empty"), story.sandbox.host("dead"));
    story.sandbox.fork(&source, &wiki, "Welcome", START);
    for site in [&cited, &empty, &dead] {
        let reference = json!({"type": "reference", "site": site, "slug": "welcome"});
        story.sandbox.add_item(&wiki, "Reading", reference, START);
    }
    story.crawl().await;

    for (host, how) in [(&source, FoundBy::Fork), (&cited, FoundBy::Reference)] {
        let site = story.site(host).await;
        assert_eq!((site.found_by, site.candidate, site.health.state), (how, false, SiteState::Up));
    }
    assert_eq!(story.store.census(story.now()).await.unwrap().total(), 3);
    story.sandbox.take_requests();
    story.after(DAY).await;
    assert!(story.asked_of(&empty).is_empty());
}

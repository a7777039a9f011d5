//! Reading wikis' rosters, and keeping the active ones fresh.

use protocol::{FoundBy, Host, Slug, roster::Include};
use sandbox::Answer;
use serde_json::json;

use crate::story::*;

impl Story {
    /// Replaces the page `slug` with one that holds a roster.
    fn write_roster(&self, wiki: &Host, slug: &str, text: &str) -> Include {
        self.sandbox.delete_page(wiki, slug);
        self.sandbox.add_item(wiki, slug, json!({"type": "roster", "text": text}), self.now());
        Include::Roster(format!("{wiki}/{slug}").parse().unwrap())
    }

    async fn follow(&self, roster: &Include) {
        let tx = self.store.write().await.unwrap();
        tx.follow_roster(roster, self.now()).await.unwrap();
        tx.commit().await.unwrap();
        self.crawl().await;
    }

    async fn members(&self, roster: &Include) -> Vec<Host> {
        let row = self.store.wiki_roster(roster).await.unwrap().unwrap();
        row.stored_members().unwrap().into_iter().map(|member| member.host).collect()
    }
}

#[tokio::test]
async fn includes_are_followed_through_loops_and_past_dead_links_and_members_become_sites() {
    let story = Story::begin().await;
    let [home, a, b, c] = ["home", "a", "b", "c"].map(|name| story.unknown_wiki(name));
    let text = format!("Friends\n{a}\nROSTER {home}/gone\nROSTER {a}/more\nREFERENCES {b}/reading");
    let roster = story.write_roster(&home, "friends", &text);
    story.write_roster(&a, "more", &format!("{b}\n{a}\nROSTER {home}/friends"));
    story.sandbox.add_item(&b, "Reading", json!({"type": "reference", "site": c}), START);
    story.follow(&roster).await;

    assert_eq!(story.members(&roster).await, [a.clone(), b, c]);
    assert_says(&story.store.wiki_roster(&roster).await.unwrap().unwrap().problems, "gone");
    assert_eq!(story.site(&a).await.found_by, FoundBy::Roster);
}

#[tokio::test]
async fn a_chain_of_includes_is_cut_off() {
    let story = Story::begin().await;
    let home = story.unknown_wiki("home");
    let link = |n: usize| {
        story.write_roster(&home, &format!("r{n}"), &format!("ROSTER {home}/r{}", n + 1))
    };
    let chain: Vec<_> = (0..40).map(link).collect();
    story.follow(&chain[0]).await;

    assert_eq!(story.asked_of(&home).iter().filter(|path| path.ends_with(".json")).count(), 1 + 8);
    assert_says(&story.store.wiki_roster(&chain[0]).await.unwrap().unwrap().problems, "nest");
}

#[tokio::test]
async fn a_roster_draws_on_two_hundred_pages_at_most() {
    let story = Story::begin().await;
    let home = story.unknown_wiki("home");
    let includes: String = (0..300).map(|page| format!("ROSTER {home}/r{page}\n")).collect();
    story.follow(&story.write_roster(&home, "all", &includes)).await;

    let asked = story.asked_of(&home);
    assert_eq!(asked.iter().filter(|path| path.ends_with(".json")).count(), 200);
}

#[tokio::test]
async fn one_roster_is_refreshed_each_minute_in_turn() {
    let story = Story::begin().await;
    let home = story.unknown_wiki("home");
    for slug in ["a", "b", "c"] {
        story.follow(&story.write_roster(&home, slug, "Nobody yet")).await;
    }
    story.sandbox.take_requests();
    story.pass(6 * MINUTE, 20 * SECOND).await;

    assert_eq!(story.asked_of(&home), ["/a.json", "/b.json", "/c.json"].repeat(2));
}

#[tokio::test]
async fn a_roster_is_refreshed_at_once_when_the_crawler_sees_its_page_change() {
    let story = Story::with(|settings, _| settings.rosters.refresh_every = DAY).await;
    let (home, friend) = (story.wiki("home").await, story.unknown_wiki("friend"));
    let roster = story.write_roster(&home, "friends", "Nobody yet");
    story.follow(&roster).await;
    story.clock.advance(SECOND);
    story.write_roster(&home, "friends", friend.as_str());
    story.after(MINUTE).await;

    assert_eq!(story.members(&roster).await, [friend]);
}

#[tokio::test]
async fn a_failed_refresh_keeps_the_last_good_list() {
    let story = Story::begin().await;
    let [home, a, b] = ["home", "a", "b"].map(|name| story.unknown_wiki(name));
    let roster = story.write_roster(&home, "friends", &format!("{a}\nROSTER {a}/more"));
    story.write_roster(&a, "more", b.as_str());
    story.follow(&roster).await;

    for failing in [&a, &home] {
        story.sandbox.set_site(failing, Answer::status(502));
        story.after(MINUTE).await;
        assert_eq!(story.members(&roster).await, [a.clone(), b.clone()]);
    }
    assert_says(&story.store.wiki_roster(&roster).await.unwrap().unwrap().error.unwrap(), "502");
}

#[tokio::test]
async fn a_roster_that_nobody_asked_for_in_two_weeks_is_dropped_unless_a_local_one_needs_it() {
    let story = Story::begin().await;
    let home = story.unknown_wiki("home");
    let rosters = ["idle", "asked", "needed"].map(|slug| story.write_roster(&home, slug, "Nobody"));
    for roster in &rosters {
        story.follow(roster).await;
    }
    let (slug, text) = (Slug::parse("ours").unwrap(), rosters[2].to_string());
    story
        .store
        .create_roster(&slug, None, store::RosterEdit::by_operator("Ours", &text), START)
        .await
        .unwrap();
    story.after(13 * DAY).await;
    assert_eq!(story.store.count_wiki_rosters().await.unwrap(), 3);

    story.store.note_rosters_asked(vec![rosters[1].to_string()], story.now()).await.unwrap();
    story.after(DAY + MINUTE).await;
    assert_eq!(story.store.count_wiki_rosters().await.unwrap(), 2);
    assert!(story.store.wiki_roster(&rosters[0]).await.unwrap().is_none());
}

//! When the fault is ours: pause, undo, and resume unaided.

use std::{collections::HashSet, time::Duration};

use protocol::{Host, IncidentKind, SiteKind, SiteState};
use sandbox::{Answer, Behaviour, Drill};

use crate::story::*;

impl Story {
    /// No site is down, backed off or blamed, and none ever was as far as its uptime goes.
    async fn assert_unharmed(&self, wikis: &[Host]) {
        for wiki in wikis {
            let site = self.site(wiki).await;
            assert_eq!(
                (site.health.state, site.health.failures, site.health.last_error()),
                (SiteState::Up, 0, None)
            );
            assert!(site.schedule.interval_ms <= 60_000, "{wiki}: {}", site.schedule.reasons);
            let state_changes = self.store.state_changes(site.id).await.unwrap();
            assert!(
                state_changes.iter().all(|state_change| state_change.state == SiteState::Up),
                "{state_changes:?}"
            );
        }
    }

    async fn cut_until_paused(&self) {
        self.sandbox.drill(Drill::CutNetwork, true);
        self.pass(2 * MINUTE, 10 * SECOND).await;
        assert!(self.is_paused().await);
    }
}

async fn survive_a_cut(count: usize) {
    let story = Story::begin().await;
    let wikis = story.wikis("wiki#", count).await;
    story.crawl().await;
    story.cut_until_paused().await;
    story.assert_unharmed(&wikis).await;
    for wiki in &wikis {
        story.edit(wiki, "Meanwhile", "Written while nobody looked.");
    }
    story.pass(8 * MINUTE, MINUTE).await;
    assert!(story.is_paused().await);

    story.sandbox.drill(Drill::CutNetwork, false);
    story.after(15 * SECOND).await;
    assert!(!story.is_paused().await);
    assert!(story.announced().await.len() <= count / 2 + 1, "there is no stampede");
    story.after(MINUTE).await;
    assert_eq!(story.announced().await, vec!["Meanwhile"; count]);
    story.assert_unharmed(&wikis).await;
    let pauses = story.store.pauses(START).await.unwrap();
    assert!(
        matches!(&pauses[..], [gap] if gap.kind == IncidentKind::Outage && gap.ended_at.is_some())
    );
}

#[tokio::test]
async fn five_wikis_come_through_ten_minutes_without_our_network_unharmed() {
    survive_a_cut(5).await;
}

#[tokio::test]
async fn eighty_wikis_come_through_ten_minutes_without_our_network_unharmed() {
    survive_a_cut(80).await;
}

#[tokio::test]
async fn among_five_thousand_sites_our_outage_pauses_the_crawl_and_blames_nobody() {
    let story = Story::begin().await;
    let wikis =
        Vec::from_iter((0..5000).map(|n| story.sandbox.add_wiki(&format!("w{n}.farm{}", n % 400))));
    story.add(&wikis, SiteKind::Wiki).await;
    story.crawl().await;
    story.sandbox.drill(Drill::CutNetwork, true);
    story.pass(2 * HOUR, 10 * MINUTE).await;
    assert!(story.is_paused().await);
    assert_eq!(story.count_in(SiteState::Up).await, 5000);

    wikis.iter().step_by(100).for_each(|wiki| story.edit(wiki, "Meanwhile", "Nobody looked."));
    story.sandbox.drill(Drill::CutNetwork, false);
    story.after(MINUTE).await;
    assert!(!story.is_paused().await);
    story.after(HOUR).await;
    assert_eq!(story.titles().await, vec!["Meanwhile"; 50]);
    assert_eq!((story.count_in(SiteState::Up).await, story.incidents().await.len()), (5000, 1));
}

#[tokio::test]
async fn a_site_that_was_down_before_our_outage_is_still_down_after_it() {
    let story = Story::begin().await;
    let wikis = story.wikis("wiki#", 12).await;
    story.crawl().await;
    story.sandbox.set_site(&wikis[0], Behaviour::HangUp);
    story.pass(10 * MINUTE, MINUTE).await;
    story.cut_until_paused().await;
    assert_eq!(story.site(&wikis[0]).await.health.state, SiteState::Down);
    assert_eq!(story.count_in(SiteState::Up).await, 11);
}

#[tokio::test]
async fn hours_in_which_one_site_after_another_fails_for_a_minute_never_pause_the_crawl() {
    let story = Story::begin().await;
    let wikis = story.wikis("wiki#", 5).await;
    story.crawl().await;
    for turn in 0..120 {
        let flaky = &wikis[turn * turn % 7 % 5];
        story.sandbox.set_site(flaky, Behaviour::HangUp);
        story.after(MINUTE).await;
        story.sandbox.set_site(flaky, Behaviour::Normal);
    }
    assert!(story.incidents().await.is_empty());
}

#[tokio::test]
async fn an_hour_without_our_dns_backs_no_site_off_though_the_canary_answers() {
    let story = Story::with(|settings, sandbox| {
        settings.crawl.timeout = Duration::from_millis(2500);
        settings.outage.canaries = vec![sandbox.canary_url()];
    })
    .await;
    let wikis = story.wikis("wiki#.test", 5).await;
    story.pass(2 * MINUTE, MINUTE).await;
    story.sandbox.silence_dns(true);
    story.edit(&wikis[0], "Meanwhile", "Written while nobody looked.");
    story.after(MINUTE).await;
    story.after(HOUR).await;
    assert!(story.is_paused().await);
    assert_says(&story.incidents().await[0].summary, "DNS");
    story.assert_unharmed(&wikis).await;

    story.sandbox.silence_dns(false);
    story.pass(3 * MINUTE, MINUTE).await;
    assert_eq!(story.announced().await, ["Meanwhile"]);
    story.assert_unharmed(&wikis).await;
}

#[tokio::test]
async fn started_without_a_network_it_says_so_and_marks_nothing_down() {
    let story = Story::begin().await;
    let wikis = story.wikis("wiki#", 6).await;
    story.cut_until_paused().await;
    story.pass(HOUR, 10 * MINUTE).await;
    assert_eq!(story.count_in(SiteState::New).await, 6);
    assert_says(&story.incidents().await[0].summary, "our network");

    story.sandbox.drill(Drill::CutNetwork, false);
    story.after(15 * SECOND).await;
    assert_eq!(story.feed().await.len(), 6);
    story.assert_unharmed(&wikis).await;
}

#[tokio::test]
async fn a_pause_survives_a_restart_and_still_ends_by_itself() {
    let mut story = Story::begin().await;
    let wikis = story.wikis("wiki#", 20).await;
    story.crawl().await;
    story.cut_until_paused().await;
    story.restart().await;
    story.sandbox.take_requests();
    story.after(MINUTE).await;
    let asked: HashSet<_> = story.sandbox.take_requests().into_iter().map(|r| r.host).collect();
    assert!(story.is_paused().await && (1..=6).contains(&asked.len()), "only a few are probed");

    story.sandbox.drill(Drill::CutNetwork, false);
    story.pass(2 * MINUTE, MINUTE).await;
    assert!(!story.is_paused().await);
    assert_eq!(story.incidents().await.len(), 1);
    story.assert_unharmed(&wikis).await;
}

#[tokio::test]
async fn sites_that_died_during_the_outage_cannot_hold_the_pause_for_ever() {
    let story = Story::begin().await;
    let wikis = story.wikis("wiki#", 12).await;
    story.crawl().await;
    story.cut_until_paused().await;
    for dead in &wikis[..10] {
        story.sandbox.set_site(dead, Behaviour::HangUp);
    }
    story.sandbox.drill(Drill::CutNetwork, false);
    story.pass(10 * MINUTE, 15 * SECOND).await;

    assert!(!story.is_paused().await);
    assert_eq!(story.count_in(SiteState::Down).await, 10);
}

#[tokio::test]
async fn a_captive_portal_that_answers_for_every_site_is_our_fault() {
    let story = Story::begin().await;
    let wikis = story.wikis("wiki#", 8).await;
    story.crawl().await;
    wikis.iter().for_each(|wiki| story.sandbox.set_site(wiki, Answer::html("<h1>Sign in</h1>")));
    story.pass(3 * MINUTE, 10 * SECOND).await;

    assert!(story.is_paused().await);
    story.assert_unharmed(&wikis).await;
}

#[tokio::test]
async fn the_operators_pause_stops_every_request_until_it_is_lifted() {
    let story = Story::begin().await;
    let wiki = story.crawled_wiki("orchard").await;
    story.store.pause_by_hand(story.now()).await.unwrap();
    story.sandbox.take_requests();
    story.edit(&wiki, "Seeds", "Beans.");
    story.pass(HOUR, 20 * MINUTE).await;
    assert!(story.sandbox.take_requests().is_empty());

    story.store.resume(&[IncidentKind::Pause], &Default::default(), story.now()).await.unwrap();
    story.after(MINUTE).await;
    assert_eq!(story.announced().await, ["Seeds"]);
}

#[tokio::test]
async fn the_webhook_is_retried_until_it_has_heard_the_start_and_the_end_in_order() {
    let mut story =
        Story::with(|settings, sandbox| settings.alerts.webhook = sandbox.webhook_url()).await;
    let webhook = story.sandbox.host("webhook");
    story.wikis("wiki#", 5).await;
    story.crawl().await;
    story.cut_until_paused().await;
    story.sandbox.set_site(&webhook, Answer::status(500));
    story.sandbox.drill(Drill::CutNetwork, false);
    story.pass(2 * MINUTE, MINUTE).await;
    assert!(story.sandbox.alerts().is_empty());

    story.restart().await;
    story.sandbox.set_site(&webhook, Behaviour::Normal);
    story.pass(2 * HOUR, HOUR).await;
    let alerts = story.sandbox.alerts();
    assert_eq!(
        alerts.iter().map(|alert| &alert["event"]).collect::<Vec<_>>(),
        ["started", "ended"]
    );
    assert_eq!(alerts[0]["kind"], "outage");
}

#[tokio::test]
async fn the_heartbeat_is_sent_only_while_all_is_well() {
    let story =
        Story::with(|settings, sandbox| settings.alerts.heartbeat = sandbox.canary_url()).await;
    let monitor = story.sandbox.host("canary");
    story.wikis("wiki#", 5).await;
    story.pass(3 * MINUTE, MINUTE).await;
    assert_eq!(story.asked_of(&monitor).len(), 3);

    story.cut_until_paused().await;
    story.sandbox.take_requests();
    story.pass(3 * MINUTE, MINUTE).await;
    assert!(story.asked_of(&monitor).is_empty());
}

#[tokio::test]
async fn a_failing_canary_does_not_give_its_path_away() {
    let story = Story::with(|settings, sandbox| {
        settings.outage.canaries = vec![format!("http://{}/secret-key", sandbox.host("canary"))];
        sandbox.set_site(&sandbox.host("canary"), sandbox::Answer::status(500));
    })
    .await;
    let wikis = story.wikis("wiki#", 5).await;
    story.pass(2 * MINUTE, MINUTE).await;
    wikis.iter().for_each(|wiki| story.sandbox.set_site(wiki, sandbox::Behaviour::HangUp));
    story.pass(5 * MINUTE, MINUTE).await;

    let evidence = story.incidents().await[0].evidence().unwrap();
    assert_eq!(
        evidence.canaries[0].error.as_deref(),
        Some("it answered HTTP 500 Internal Server Error")
    );
}

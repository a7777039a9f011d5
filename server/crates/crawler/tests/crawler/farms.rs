//! A farm is one server, at the default settings.

use std::{ops::Range, time::Duration};

use protocol::{Host, SiteKind, SiteState};
use sandbox::{Answer, Behaviour};
use serde_json::json;

use crate::{simulation::Simulation, story::*};

const REAL_LATENCY: Range<Duration> = Duration::from_millis(200)..Duration::from_millis(400);
/// An answer is seen at the simulation's next step. One of exactly 250 ms would just miss the first.
const QUARTER_SECOND: Behaviour = Behaviour::Slow(Duration::from_millis(200));

impl Story {
    /// Known wikis of one farm. The first `active` were edited yesterday, and the rest years ago.
    pub async fn farm(&self, wikis: usize, active: usize) -> Vec<Host> {
        let wiki = |number| {
            let host = self.sandbox.add_wiki(&format!("wiki{number}.big"));
            let age = if number < active { DAY } else { 900 * DAY };
            self.sandbox.edit(&host, "Welcome", "Come in.", self.now() - age);
            host
        };
        let farm: Vec<Host> = (0..wikis).map(wiki).collect();
        self.add(&farm, SiteKind::Wiki).await;
        self.crawl().await;
        farm
    }

    pub fn set_all(&self, wikis: &[Host], behaviour: Behaviour) {
        wikis.iter().for_each(|wiki| self.sandbox.set_site(wiki, behaviour.clone()));
    }

    pub async fn has_open_incident_of(&self, sites: usize) -> bool {
        self.store.open_incidents().await.unwrap().iter().any(|open| open.sites as usize == sites)
    }

    pub async fn all_is_well(&self) -> bool {
        self.store.open_incidents().await.unwrap().is_empty()
    }
}

#[tokio::test]
async fn when_thirty_of_a_farms_fifty_active_wikis_hang_the_other_twenty_keep_their_minute() {
    let story = Story::at_defaults().await;
    story.wikis("lone#", 3).await;
    let farm = story.farm(700, 50).await;
    let (hung, healthy) = farm[..50].split_at(30);
    story.set_all(&farm, QUARTER_SECOND);
    let mut simulation = Simulation::of(&story);
    simulation.pass(MINUTE).await;
    story.set_all(hung, Behaviour::Hang);
    simulation.pass(4 * MINUTE).await;

    for wiki in healthy {
        assert!(
            simulation.longest_gap(wiki) <= MINUTE,
            "{wiki}: {:?}",
            simulation.longest_gap(wiki)
        );
        assert_eq!(story.site(wiki).await.health.failures, 0);
    }
    assert_eq!(simulation.most_at_once(), 4);
    assert_eq!(story.store.census(story.now() - 20 * SECOND).await.unwrap().overdue(), 0);
    assert!(!story.has_open_incident_of(700).await);
}

#[tokio::test]
async fn a_farm_that_hangs_whole_is_one_incident_within_minutes_and_other_domains_feel_nothing() {
    let story = Story::at_defaults().await;
    let others = story.wikis("lone#", 3).await;
    story.edit(&others[0], "Seeds", "Beans.");
    let farm = story.farm(700, 50).await;
    story.set_all(&farm, Behaviour::Hang);
    let mut simulation = Simulation::of(&story);
    assert!(simulation.until(3 * MINUTE, async || story.has_open_incident_of(700).await).await);
    assert_eq!(
        story.incidents().await[0].summary,
        "700 sites on the farm big.localhost stopped answering (timeout)"
    );
    assert_eq!(story.count_in(SiteState::Down).await, 700);
    assert_says(&story.site(&farm[699]).await.schedule.reasons, "its farm is down");
    let just_edited = story.site(&others[0]).await;
    assert!(
        just_edited.schedule.interval_ms < 15_000
            && !just_edited.schedule.reasons.contains("overdue"),
        "{just_edited:?}"
    );

    simulation.pass(30 * SECOND).await;
    let earlier = simulation.requests.len();
    simulation.pass(MINUTE).await;
    let asked = simulation.requests[earlier..]
        .iter()
        .filter(|request| farm.contains(&request.host))
        .count();
    assert!((2..=5).contains(&asked), "a sample stands for the farm, but {asked} were asked");

    story.set_all(&farm, QUARTER_SECOND);
    assert!(simulation.until(2 * MINUTE, async || story.all_is_well().await).await);
    assert_eq!((story.incidents().await.len(), simulation.most_at_once()), (1, 4));
    for wiki in &others {
        assert!(simulation.longest_gap(wiki) <= MINUTE, "{:?}", simulation.longest_gap(wiki));
    }
}

#[tokio::test]
async fn a_sleeping_farm_that_is_down_for_47_seconds_is_up_again_within_two_minutes_of_its_return()
{
    let story = Story::at_defaults().await;
    story.wikis("lone#", 3).await;
    let farm = story.farm(120, 0).await;
    story.make_due(&farm[0]).await;
    story.set_all(&farm, Answer::status(502).into());
    let mut simulation = Simulation::of(&story);
    simulation.pass(47 * SECOND).await;
    assert!(story.has_open_incident_of(120).await);

    story.set_all(&farm, Behaviour::Normal);
    let is_back = async || story.all_is_well().await && story.count_in(SiteState::Up).await == 123;
    assert!(simulation.until(2 * MINUTE, is_back).await);
}

#[tokio::test]
async fn a_sleeping_wiki_that_falls_alone_is_asked_again_within_a_minute() {
    let story = Story::at_defaults().await;
    let wiki = story.farm(1, 0).await.remove(0);
    story.sandbox.set_site(&wiki, Answer::status(502));
    while story.next_check(&wiki).await.health.state == SiteState::Up {}
    story.sandbox.set_site(&wiki, Behaviour::Normal);
    story.after(MINUTE).await;
    assert_eq!(story.site(&wiki).await.health.state, SiteState::Up);
}

#[tokio::test]
async fn among_hundreds_of_wikis_just_edited_a_newcomer_gets_its_turn_and_only_they_are_slowed() {
    let story = Story::at_defaults().await;
    let (other, farm) = (story.wiki("lone").await, story.farm(400, 400).await);
    let (edited, unedited) = farm.split_at(390);
    edited.iter().chain([&other]).for_each(|wiki| story.edit(wiki, "Seeds", "Beans."));
    story.after(MINUTE).await;
    story.sandbox.set_latency(REAL_LATENCY);
    let mut simulation = Simulation::of(&story);
    simulation.pass(45 * SECOND).await;

    let newcomer = story.wiki("newcomer.big").await;
    let is_read = async || story.site(&newcomer).await.health.state == SiteState::Up;
    assert!(simulation.until(5 * SECOND, is_read).await);
    let mut reasons = String::new();
    for wiki in edited {
        reasons += &story.site(wiki).await.schedule.reasons;
    }
    assert_says(&reasons, "of its farm is overdue");
    assert!(!story.site(&other).await.schedule.reasons.contains("overdue"));
    simulation.pass(70 * SECOND).await;
    for wiki in unedited {
        assert!(simulation.longest_gap(wiki) <= MINUTE, "{:?}", simulation.longest_gap(wiki));
    }
}

#[tokio::test]
async fn one_wikis_429_eases_its_siblings_off_for_seconds_and_they_keep_their_minute() {
    let story = Story::at_defaults().await;
    let farm = story.farm(20, 20).await;
    story.sandbox.set_site(&farm[0], Answer::retry_after(429, HOUR));
    let mut simulation = Simulation::of(&story);
    simulation.pass(3 * MINUTE).await;

    let refused: Vec<_> =
        simulation.requests.iter().filter(|request| request.status == Some(429)).collect();
    assert_eq!(refused.len(), 1);
    let eased = refused[0].at + SECOND..refused[0].at + 3 * SECOND;
    assert!(simulation.requests.iter().all(|request| !eased.contains(&request.at)));
    for sibling in &farm[1..] {
        assert!(simulation.longest_gap(sibling) <= MINUTE, "{:?}", simulation.longest_gap(sibling));
    }
}

#[tokio::test]
async fn a_wiki_whose_check_was_under_way_when_its_farm_was_held_says_why_it_waits() {
    let story = Story::at_defaults().await;
    let farm = story.farm(20, 20).await;
    let (refusing, sibling) = (&farm[..3], &farm[3]);
    story.make_due(sibling).await;
    let late = story.unstored_visits().await;
    story.set_all(refusing, Answer::retry_after(429, 30 * MINUTE).into());
    for wiki in refusing {
        story.make_due(wiki).await;
    }
    story.crawl().await;
    late.store().await;

    let schedule = story.site(sibling).await.schedule;
    assert_eq!(schedule.next_check_at, story.now() + 30 * MINUTE);
    assert_eq!(schedule.reasons.matches("several wikis of its farm asked us to wait").count(), 1);
}

#[tokio::test]
async fn when_several_wikis_answer_429_their_farm_waits_and_each_says_why() {
    let story = Story::at_defaults().await;
    let (other, farm) = (story.wiki("lone").await, story.farm(20, 20).await);
    story.set_all(&farm[..3], Answer::retry_after(429, 30 * MINUTE).into());
    story.pass(90 * SECOND, 5 * SECOND).await;
    story.sandbox.take_requests();
    story.pass(25 * MINUTE, MINUTE).await;

    let requests = story.sandbox.take_requests();
    assert!(requests.len() >= 25 && requests.iter().all(|request| request.host == other));
    for sibling in &farm[3..] {
        assert_says(
            &story.site(sibling).await.schedule.reasons,
            "several wikis of its farm asked us to wait",
        );
    }
    assert_eq!(story.store.census(story.now()).await.unwrap().overdue(), 0);
    story.set_all(&farm, Behaviour::Normal);
    story.edit(&farm[9], "Seeds", "Beans.");
    story.pass(6 * MINUTE, MINUTE).await;
    assert_eq!(story.announced().await, ["Seeds"]);
}

#[tokio::test]
async fn large_sitemaps_that_come_slowly_hold_up_neither_another_large_one_nor_their_farm() {
    let story = Story::at_defaults().await;
    let farm = story.farm(6, 6).await;
    let (slow, siblings) = farm.split_at(4);
    let padded =
        |megabytes: usize| json!({"title": "x".repeat(megabytes << 20), "story": []}).to_string();
    let lone = story.wikis("slow#", 4).await;
    for wiki in slow.iter().chain(&lone) {
        story.sandbox.put_page(wiki, "large", padded(4));
        story.sandbox.set_path(wiki, SITEMAP, Behaviour::Trickle(36 * SECOND));
    }
    let mut simulation = Simulation::of(&story);
    simulation.pass(15 * SECOND).await;

    let quick = story.wiki("quick").await;
    story.sandbox.put_page(&quick, "large", padded(2));
    assert!(
        simulation.until(2 * SECOND, async || story.site(&quick).await.facts.wiki.pages == 2).await
    );
    assert_eq!(story.site(&lone[0]).await.health.state, SiteState::New);
    let all_are_read = async || {
        let sites = story.store.sites_in_order(&[slow, &lone].concat()).await.unwrap();
        sites.iter().all(|site| site.facts.wiki.pages == 2 && site.health.failures == 0)
    };
    assert!(simulation.until(5 * MINUTE, all_are_read).await);
    for sibling in siblings {
        assert!(simulation.longest_gap(sibling) <= MINUTE);
    }
}

#[tokio::test]
async fn a_new_empty_wiki_is_watched_closely_at_first_and_gets_its_flag_with_its_pages() {
    let story = Story::at_defaults().await;
    let (wiki, idle) = (story.sandbox.add_wiki("pupil"), story.sandbox.add_wiki("idle"));
    story.sandbox.set_path(&wiki, "/favicon.png", Answer::status(404));
    story
        .store
        .create_roster(
            &protocol::Slug::parse("class").unwrap(),
            None,
            store::RosterEdit::by_operator("Class", &format!("{wiki}\n{idle}")),
            START,
        )
        .await
        .unwrap();
    story.pass(3 * HOUR, HOUR).await;
    story.edit(&wiki, "First", "Hello.");
    story.after(MINUTE).await;
    assert_eq!(story.announced().await, ["First"]);

    story.sandbox.reset_path(&wiki, "/favicon.png");
    story.edit(&wiki, "Second", "Again.");
    story.after(MINUTE).await;
    assert!(story.store.flag(&wiki).await.unwrap().is_some());
    story.after(8 * DAY).await;
    assert_eq!(story.site(&idle).await.schedule.interval_ms, 3_600_000);
}

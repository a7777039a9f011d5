//! When the fault is theirs: keep crawling, and name what the fallen share.

use protocol::{IncidentKind, SiteKind, SiteState};
use sandbox::{Behaviour, DOOMED_RELEASE, Drill};
use store::JobName;

use crate::story::*;

#[tokio::test]
async fn when_the_largest_farm_dies_the_crawl_goes_on_and_one_incident_names_it() {
    let story = Story::begin().await;
    story.wikis("wiki#.big", 30).await;
    let others = story.wikis("wiki#", 5).await;
    story.crawl().await;
    story.sandbox.drill(Drill::FarmDown, true);
    story.pass(2 * MINUTE, 10 * SECOND).await;
    story.edit(&others[0], "Still Here", "Unaffected.");
    story.pass(2 * MINUTE, 10 * SECOND).await;

    assert_eq!(story.announced().await, ["Still Here"]);
    assert_eq!(story.count_in(SiteState::Down).await, 30);
    let incidents = story.incidents().await;
    let summaries: Vec<_> = incidents.iter().map(|incident| &incident.summary).collect();
    assert_eq!(summaries, ["30 sites on the farm big.localhost stopped answering (no connection)"]);

    story.sandbox.drill(Drill::FarmDown, false);
    story.pass(4 * MINUTE, MINUTE).await;
    assert_eq!(story.count_in(SiteState::Up).await, 35);
    assert!(story.store.open_incidents().await.unwrap().is_empty());
}

#[tokio::test]
async fn with_every_site_on_one_dead_farm_only_a_canary_can_tell_whose_fault_it_is() {
    for (has_canary, down) in [(false, 0), (true, 6)] {
        let story = Story::with(|settings, sandbox| {
            settings.outage.canaries.extend(has_canary.then(|| sandbox.canary_url()));
        })
        .await;
        story.wikis("wiki#.only", 6).await;
        story.crawl().await;
        story.sandbox.drill(Drill::FarmDown, true);
        story.pass(5 * MINUTE, 15 * SECOND).await;

        assert!(!story.is_paused().await);
        assert_eq!(story.count_in(SiteState::Down).await, down);
        let self_check = story.store.job(JobName::SelfCheck).await.unwrap().unwrap();
        assert_eq!(format!("{self_check:?}").contains("canary"), !has_canary);
    }
}

#[tokio::test]
async fn new_sites_that_turn_out_dead_are_no_incident() {
    let story = Story::begin().await;
    story.wikis("alive#", 4).await;
    for dead in story.wikis("dead#", 30).await {
        story.sandbox.set_site(&dead, Behaviour::HangUp);
    }
    story.pass(3 * MINUTE, 15 * SECOND).await;

    assert_eq!(story.count_in(SiteState::Down).await, 30);
    assert!(story.incidents().await.is_empty());
}

async fn small_fediverse() -> Story {
    let story = Story::with(|settings, _| settings.schedule.instances.discover = false).await;
    story.add(&story.sandbox.populate_instances(96, 1), SiteKind::Instance).await;
    story.crawl().await;
    story
}

#[tokio::test]
async fn a_wordpress_release_that_goes_dark_is_one_incident_with_its_version_and_count() {
    let story = small_fediverse().await;
    story.sandbox.drill(Drill::ReleaseGoesDark, true);
    story.pass(5 * HOUR, 15 * MINUTE).await;

    let incidents = story.incidents().await;
    let summaries: Vec<_> = incidents.iter().map(|incident| incident.summary.clone()).collect();
    assert_eq!(
        summaries,
        [format!("24 sites running wordpress {DOOMED_RELEASE} stopped answering")]
    );
    assert_eq!(incidents[0].kind, IncidentKind::MassFailure);
    assert_eq!(story.count_in(SiteState::Up).await, 72);
    assert_eq!(story.store.census(story.now()).await.unwrap().overdue_instances, 0);
}

#[tokio::test]
async fn the_same_instances_failing_through_our_own_network_pause_the_crawl_and_stay_up() {
    let story = small_fediverse().await;
    story.sandbox.drill(Drill::CutNetwork, true);
    story.pass(5 * HOUR, 15 * MINUTE).await;

    assert!(story.is_paused().await);
    assert_eq!(story.count_in(SiteState::Up).await, 96);
}

#[tokio::test]
async fn two_farms_that_die_together_are_two_incidents() {
    let story = Story::begin().await;
    let doomed = [story.wikis("wiki#.east", 15).await, story.wikis("wiki#.west", 15).await];
    story.wikis("wiki#", 8).await;
    story.crawl().await;
    doomed.iter().flatten().for_each(|wiki| story.sandbox.set_site(wiki, Behaviour::HangUp));
    story.pass(5 * MINUTE, 10 * SECOND).await;
    let mut summaries = Vec::from_iter(story.incidents().await.into_iter().map(|it| it.summary));
    summaries.sort();
    let expected =
        |farm| format!("15 sites on the farm {farm}.localhost stopped answering (no connection)");
    assert_eq!(summaries, ["east", "west"].map(expected));
}

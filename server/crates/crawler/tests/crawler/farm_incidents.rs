//! A farm that dies, shuts us out or keeps falling is one incident, at the default settings.

use policy::schedule::Schedule;
use protocol::{Host, IncidentKind, SiteState};
use sandbox::{Answer, Behaviour, Drill};

use crate::story::*;

/// A farm among so many other wikis that its fall is a small share of them all.
async fn among_others(wikis: usize, active: usize) -> (Story, Vec<Host>) {
    let story = Story::at_defaults().await;
    story.wikis("lone#", 40).await;
    let farm = story.farm(wikis, active).await;
    (story, farm)
}

impl Story {
    async fn fail(&self, farm: &[Host], answer: Answer) {
        self.set_all(farm, answer.into());
        self.make_due(&farm[0]).await;
        self.pass(2 * MINUTE, 5 * SECOND).await;
    }

    async fn summaries(&self) -> Vec<String> {
        self.incidents().await.into_iter().map(|incident| incident.summary).collect()
    }
}

#[tokio::test]
async fn a_dead_farm_of_three_or_nine_is_an_incident_with_its_cause_and_one_of_two_is_not() {
    for size in [2, 3, 9] {
        let (story, farm) = among_others(size, 0).await;
        story.fail(&farm, Answer::status(502)).await;
        let summary =
            format!("{size} sites on the farm big.localhost stopped answering (HTTP 502)");
        assert_eq!(story.summaries().await, Vec::from_iter((size > 2).then_some(summary)));

        story.set_all(&farm[1..], Behaviour::Normal);
        story.pass(3 * MINUTE, 15 * SECOND).await;
        assert!(story.all_is_well().await, "one wiki that stays down is no incident");
    }
}

#[tokio::test]
async fn a_bot_challenge_keeps_the_pages_a_plain_403_withholds_them_and_each_is_an_incident() {
    let challenge =
        Answer::html("<p>One moment</p>").with_status(403).header("cf-mitigated", "challenge");
    for (answer, cause, state, shown) in [
        (challenge, "put up a bot challenge", SiteState::Down, 52),
        (Answer::status(403), "refuse our requests", SiteState::Private, 40),
    ] {
        let (story, farm) = among_others(12, 12).await;
        story.read_all().await;
        story.fail(&farm, answer).await;
        story.pass(10 * MINUTE, MINUTE).await;
        assert!(story.has_open_incident_of(12).await, "{:?}", story.summaries().await);
        assert_says(&story.summaries().await[0], cause);
        assert_eq!((story.count_in(state).await, story.river().await.len()), (12, shown));

        story.set_all(&farm, Behaviour::Normal);
        story.pass(3 * MINUTE, 15 * SECOND).await;
        assert!(story.all_is_well().await && story.incidents().await.len() == 1);
    }
}

#[tokio::test]
async fn our_own_outage_neither_ends_nor_reverses_a_farms_incident() {
    for (behaviour, state) in
        [(Behaviour::HangUp, SiteState::Down), (Answer::status(403).into(), SiteState::Private)]
    {
        let (story, farm) = among_others(9, 9).await;
        story.set_all(&farm, behaviour);
        while !story.has_open_incident_of(9).await || story.count_in(state).await < 9 {
            assert!(story.now() < START + 3 * MINUTE);
            story.after(5 * SECOND).await;
        }
        for is_cut in [true, false] {
            story.sandbox.drill(Drill::CutNetwork, is_cut);
            story.pass(2 * MINUTE, 10 * SECOND).await;
            assert_eq!((story.is_paused().await, story.count_in(state).await), (is_cut, 9));
        }
        let all = story.incidents().await.into_iter().map(|it| (it.kind, it.ended_at.is_none()));
        assert_eq!(
            Vec::from_iter(all),
            [(IncidentKind::Outage, false), (IncidentKind::MassFailure, true)]
        );
    }
}

#[tokio::test]
async fn a_sleeping_farm_that_lifts_its_ban_is_back_within_minutes() {
    let (story, farm) = among_others(9, 0).await;
    story.fail(&farm, Answer::status(403)).await;
    story.pass(30 * MINUTE, 5 * MINUTE).await;
    assert_eq!(story.count_in(SiteState::Private).await, 9);
    story.set_all(&farm, Behaviour::Normal);
    story.pass(2 * MINUTE, 15 * SECOND).await;
    assert!(story.all_is_well().await && story.count_in(SiteState::Private).await == 0);
}

#[tokio::test]
async fn a_slowed_farm_that_fails_a_check_of_all_is_down_unless_it_answers_a_second_one() {
    for (lasts, down) in [(true, 30), (false, 0)] {
        let (story, farm) = among_others(30, 0).await;
        let schedule = Schedule::default();
        story.store.slow_farm("big.localhost", Some(DAY), &schedule, story.now()).await.unwrap();
        story.after(SECOND).await;
        story.set_all(&farm, Answer::status(502).into());
        for wiki in &farm {
            story.make_due(wiki).await;
        }
        story.crawl().await;
        if !lasts {
            story.set_all(&farm, Behaviour::Normal);
        }
        story.pass(40 * SECOND, 5 * SECOND).await;
        assert_eq!(story.count_in(SiteState::Down).await, down);
    }
}

#[tokio::test]
async fn a_farm_that_falls_four_times_is_one_incident_that_ends_when_it_has_stayed_up() {
    let (story, farm) = among_others(12, 12).await;
    for _ in 0..4 {
        story.fail(&farm, Answer::status(502)).await;
        assert_eq!(story.count_in(SiteState::Down).await, 12);
        story.set_all(&farm, Behaviour::Normal);
        story.pass(3 * MINUTE, 20 * SECOND).await;
        assert_eq!(story.count_in(SiteState::Down).await, 0);
    }
    let summary = "12 sites on the farm big.localhost are flapping: they keep going down (HTTP 502) and coming back";
    assert_eq!(story.summaries().await, [summary]);
    assert!(!story.all_is_well().await);
    story.pass(HOUR, 10 * MINUTE).await;
    assert!(story.all_is_well().await);

    story.pass(HOUR, 10 * MINUTE).await;
    story.fail(&farm, Answer::status(502)).await;
    assert_says(&story.summaries().await[0], "stopped answering");
}

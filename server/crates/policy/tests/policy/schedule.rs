//! Intervals and their reasons.

use std::time::Duration;

use policy::{
    health::{Condition, Fault, Outcome},
    schedule::{
        Habit, Inputs, PeerActivity, Reason, Schedule, Weights,
        replay::{Strategy, Tally, replay},
    },
    settings::{DAY, HOUR, MINUTE, Wikis},
};
use proptest::{collection::vec, prelude::*, test_runner::RngSeed};
use protocol::{SiteKind, SiteState, Timestamp};
use rand::{SeedableRng, rngs::SmallRng};

use crate::START;

fn wiki(edited_ago: Duration) -> Inputs<'static> {
    Inputs::healthy(SiteKind::Wiki, Some(START - edited_ago))
}

fn instance(changed_ago: Duration) -> Inputs<'static> {
    Inputs::healthy(SiteKind::Instance, Some(START - changed_ago))
}

fn failing(state: SiteState, lasting: Duration) -> Condition {
    Condition { state, failures: 9, troubled_since: Some(START - lasting) }
}

fn seconds(inputs: Inputs<'_>) -> u64 {
    Schedule::default().interval(&inputs, START).length.as_secs()
}

#[test]
fn the_interval_grows_with_the_square_root_of_the_time_since_the_last_edit() {
    let ages = [Duration::ZERO, 30 * MINUTE, 6 * DAY, 8 * DAY, 900 * DAY];
    assert_eq!(ages.map(|age| seconds(wiki(age))), [10, 42, 60, 914, 3600]);
    let reasons = Schedule::default().interval(&wiki(30 * MINUTE), START).reasons;
    assert_eq!(reasons[0].to_string(), "edited 30 minutes ago");
}

#[test]
fn a_slow_answer_and_a_backlog_lengthen_it_within_the_promise() {
    assert_eq!(seconds(Inputs { response_time: Duration::from_secs(2), ..wiki(MINUTE) }), 40);
    assert_eq!(seconds(Inputs { backlog: 0.5, ..wiki(MINUTE) }), 25);
    assert_eq!(seconds(Inputs { backlog: 1.0, ..wiki(30 * MINUTE) }), 60);
}

#[test]
fn one_failure_is_retried_soon_a_down_site_ever_more_rarely_and_an_unresolvable_one_as_ever() {
    let health =
        Condition::settled(SiteState::Up).after(Outcome::Failed(Fault::Timeout), START, true);
    assert_eq!(seconds(Inputs { condition: health, ..wiki(900 * DAY) }), 10);
    let after = |state, span| seconds(Inputs { condition: failing(state, span), ..wiki(DAY) });
    assert_eq!(
        [MINUTE, HOUR, 900 * DAY].map(|span| after(SiteState::Down, span)),
        [60, 900, 86_400]
    );
    assert_eq!(after(SiteState::Unresolvable, 900 * DAY), 60);
}

#[test]
fn the_sites_wish_beats_the_pin_which_beats_backing_off() {
    let pinned =
        Inputs { condition: failing(SiteState::Down, DAY), pinned: Some(MINUTE), ..wiki(DAY) };
    assert_eq!(seconds(pinned), 60);
    assert_eq!(seconds(Inputs { crawl_delay: Some(5 * MINUTE), ..pinned }), 300);
    let interval =
        Schedule::default().interval(&Inputs { retry_after: Some(HOUR), ..pinned }, START);
    assert_eq!(interval.reasons, [Reason::Pinned, Reason::RetryAfter(HOUR)]);
    assert_eq!(interval.jittered(&mut SmallRng::seed_from_u64(1)), HOUR);
}

#[test]
fn an_instance_waits_from_fifteen_minutes_to_a_day_and_wordpress_an_hour_at_least() {
    assert_eq!(
        [Duration::ZERO, DAY, 900 * DAY].map(|age| seconds(instance(age))),
        [900, 8818, 86_400]
    );
    assert_eq!(seconds(Inputs { software: Some("WordPress"), ..instance(MINUTE) }), 3600);
    assert_eq!(seconds(Inputs { response_time: Duration::from_secs(4), ..instance(MINUTE) }), 1800);
}

/// Of edits this far apart.
fn habit(edits: usize, pause: Duration) -> Habit {
    (1..edits).fold(Habit::default().with_edit(None), |habit, _| habit.with_edit(Some(pause)))
}

#[test]
fn a_habit_counts_active_weeks_rather_than_edits_and_fades() {
    let weeks = |habit: Habit, age| habit.weeks(age).round();
    assert_eq!(weeks(habit(500, MINUTE), DAY), 1.0);
    assert_eq!(weeks(habit(500, 14 * DAY), DAY), 53.0);
    assert_eq!(weeks(habit(500, 14 * DAY), 4000 * DAY), 0.0);
}

#[test]
fn a_habit_and_a_busy_farm_shorten_a_sleepers_interval_and_say_so() {
    let schedule = Schedule::default();
    let told = |inputs| {
        let interval = schedule.interval(&inputs, START);
        let reasons = Vec::from_iter(interval.reasons.iter().map(ToString::to_string));
        (interval.length, reasons[1..].join("; "))
    };
    let (plain, no_reason) = told(wiki(30 * DAY));
    let (habitual, why) = told(Inputs { habit: habit(100, 14 * DAY), ..wiki(30 * DAY) });
    assert!(habitual < plain / 2 && no_reason.is_empty());
    assert_eq!(why, "it was active for about 43 weeks of the last two years");

    let beside = |edited, members| {
        let farm = PeerActivity::new(&vec![START - HOUR; edited], members, &schedule.wikis, START);
        told(Inputs { peers: farm, ..wiki(900 * DAY) })
    };
    let (in_class, why) = beside(15, 31);
    assert!(in_class < 8 * MINUTE);
    assert_eq!(why, "other wikis of its farm were edited lately");
    assert_eq!(beside(1, 700).0, HOUR);
}

/// Against the fixed schedule: how many times the requests, and how many times sooner.
fn gain(farm: &[Vec<Timestamp>], weights: Weights) -> (f64, f64) {
    let farm = Vec::from_iter(farm.iter().map(Vec::as_slice));
    let [fixed, adaptive] = [Strategy::Fixed, Strategy::Adaptive(weights)].map(|strategy| {
        let runs = (0..3).map(|seed| replay(&farm, strategy, &mut SmallRng::seed_from_u64(seed)));
        runs.flatten().sum::<Tally>()
    });
    (adaptive.requests as f64 / fixed.requests as f64, fixed.mean_delay() / adaptive.mean_delay())
}

/// Ten edits a minute apart, so many times.
fn sessions(first: Timestamp, count: u32, apart: Duration) -> Vec<Timestamp> {
    let session = |number: u32| (0..10).map(move |edit| first + number * apart + edit * MINUTE);
    (0..count).flat_map(session).collect()
}

#[test]
fn a_habit_lowers_the_delay_of_a_wiki_that_keeps_coming_back() {
    let (wiki, shipped) = ([sessions(START, 40, 20 * DAY)], Weights::default());
    let [without, with] = [Weights { habit: 0.0, ..shipped }, shipped].map(|it| gain(&wiki, it).1);
    assert!(with > 1.5 * without, "{with} against {without}");
}

#[test]
fn the_farm_lowers_the_delay_of_a_class_that_returns_together() {
    let class =
        Vec::from_iter((0..6).map(|permit| sessions(START + permit * 2 * HOUR, 5, 40 * DAY)));
    let shipped = Weights::default();
    let [without, with] = [Weights { peers: 0.0, ..shipped }, shipped].map(|it| gain(&class, it).1);
    assert!(with > 1.5 * without, "{with} against {without}");
}

#[test]
fn one_busy_wiki_does_not_have_a_sleeping_farm_polled_for_nothing() {
    let mut farm = vec![vec![START - 200 * DAY, START + 100 * DAY]; 30];
    farm.push(Vec::from_iter((0..100).map(|day| START + day * DAY)));
    let (requests, _) = gain(&farm, Weights::default());
    assert!(requests < 1.2, "{requests}");
}

#[test]
fn the_replay_knows_of_a_siblings_edit_only_once_a_check_has_found_it() {
    let (slept, woke) = (START - 900 * DAY, START + HOUR / 2);
    let (first, second) = ([slept, woke], [slept, woke + MINUTE]);
    let run = |seed| {
        let strategy = Strategy::Adaptive(Weights::default());
        replay(&[&first, &second], strategy, &mut SmallRng::seed_from_u64(seed))[1]
    };
    // Told at once, or checked out of turn, it would wait for five minutes at most.
    assert!((0..6).map(run).any(|tally| tally.total_delay > 20 * MINUTE));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_minute_and_the_hour_hold_for_every_healthy_wiki_whatever_its_history(
        pauses in vec(prop_oneof![0..7200_u64, 0..14 * 86_400_u64, 0..900 * 86_400_u64], 0..40),
        response_ms in 0..60_000_u64,
        backlog in 0.0..2.0,
        (siblings_edited, members) in (0..50_usize, 0..50_usize),
        last in prop::sample::select(&[Outcome::Up, Outcome::Garbled][..]),
        seed: u64,
    ) {
        let mut inputs = Inputs::healthy(SiteKind::Wiki, None);
        let mut now = START;
        for pause in pauses {
            inputs.habit = inputs.habit.with_edit(inputs.changed_at.map(|last| now.since(last)));
            (inputs.changed_at, now) = (Some(now), now + Duration::from_secs(pause));
        }
        (inputs.response_time, inputs.backlog) = (Duration::from_millis(response_ms), backlog);
        inputs.peers = PeerActivity::new(&vec![now; siblings_edited], members, &Wikis::default(), now);
        inputs.condition = inputs.condition.after(last, START, true);
        let is_active = inputs.changed_at.is_some_and(|edited| now.since(edited) < 7 * DAY);
        let interval = Schedule::default().interval(&inputs, now);
        let promise = if is_active { MINUTE } else { HOUR };
        prop_assert!(interval.length <= promise);
        prop_assert!(interval.length >= Duration::from_secs(10) && !interval.reasons.is_empty());
        let mut rng = SmallRng::seed_from_u64(seed);
        prop_assert!(interval.jittered(&mut rng).max(interval.scattered(&mut rng)) < interval.length);
    }
}

//! Intervals and their reasons.

use std::time::Duration;

use policy::{
    health::{Condition, Fault, Outcome},
    schedule::{
        Inputs, Reason, Rhythm, Schedule,
        replay::{Strategy, Tally},
    },
    settings::{DAY, HOUR, MINUTE},
};
use proptest::{collection::vec, prelude::*, test_runner::RngSeed};
use protocol::{SiteKind, SiteState};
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
    assert_eq!(ages.map(|age| seconds(wiki(age))), [10, 42, 60, 665, 3600]);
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

#[test]
fn a_stored_rhythm_favours_the_usual_hour_and_forgets_a_habit_that_ended() {
    let mut stored = String::new();
    let mut sit_down = |hour: u32, days| {
        for day in 0..days {
            let mut rhythm = Rhythm::decode(&stored);
            rhythm.record(START + day * DAY + hour * HOUR, None);
            stored = rhythm.encode();
        }
        [9, 15, 21].map(|hour| Rhythm::decode(&stored).stretch(START + hour * HOUR))
    };
    let [morning, afternoon, _] = sit_down(9, 30);
    assert!(morning < 0.5 && afternoon > 1.5);
    let [morning, afternoon, evening] = sit_down(21, 300);
    assert!((morning - afternoon).abs() < 0.01 && evening < 0.5);
}

#[test]
fn on_a_wiki_with_a_habit_each_refinement_lowers_the_delay() {
    let sitting = |number: u32| (0..10).map(move |edit| START + number * 9 * DAY + edit * MINUTE);
    let edits: Vec<_> = (0..8).flat_map(sitting).collect();
    let [fixed, root, adaptive] =
        [Strategy::Fixed, Strategy::SquareRoot, Strategy::Adaptive].map(|strategy| {
            let mut tally = Tally::default();
            for mut rng in (0..4).map(SmallRng::seed_from_u64) {
                tally.replay(&Schedule::default(), strategy, &edits, &mut rng);
            }
            tally
        });
    assert!(
        root.mean_delay() * 3.5 < fixed.mean_delay() && adaptive.mean_delay() < root.mean_delay()
    );
    assert!((adaptive.requests as f64) < 1.15 * fixed.requests as f64);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_rhythm_is_stored_whole_and_any_text_is_some_rhythm(stored in "[0-9a-f]{96}", junk in ".{0,120}") {
        prop_assert_eq!(Rhythm::decode(&stored).encode(), stored);
        prop_assert_eq!(Rhythm::decode(&junk).encode().len(), 96);
    }

    #[test]
    fn the_minute_and_the_hour_hold_for_every_healthy_wiki_whatever_its_history(
        pauses in vec(prop_oneof![0..7200_u64, 0..14 * 86_400_u64, 0..900 * 86_400_u64], 0..40),
        response_ms in 0..60_000_u64,
        backlog in 0.0..2.0,
        last in prop::sample::select(&[Outcome::Up, Outcome::Garbled][..]),
        seed: u64,
    ) {
        let mut inputs = Inputs::healthy(SiteKind::Wiki, None);
        let mut now = START;
        for pause in pauses {
            inputs.rhythm.record(now, inputs.changed_at);
            (inputs.changed_at, now) = (Some(now), now + Duration::from_secs(pause));
        }
        (inputs.response_time, inputs.backlog) = (Duration::from_millis(response_ms), backlog);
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

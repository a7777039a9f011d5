//! Single answers, and what a self-check proves.

use policy::{
    health::{Condition, Fault, Outcome},
    outage::{
        guard::{Evidence, Guard, Probe, Verdict},
        incident::{self, Factor, Traits},
    },
    settings::{MINUTE, Outage},
};
use protocol::SiteState;

use crate::START;

const UP: Condition = Condition::settled(SiteState::Up);

fn after(health: Condition, outcome: Outcome, times: usize) -> SiteState {
    (0..times).fold(health, |health, _| health.after(outcome, START, true)).state
}

#[test]
fn a_site_falls_at_its_third_failure_and_never_for_a_cut_answer_or_a_429() {
    assert_eq!(after(UP, Outcome::Failed(Fault::Timeout), 2), SiteState::Up);
    assert_eq!(after(UP, Outcome::Failed(Fault::Timeout), 3), SiteState::Down);
    assert_eq!(after(UP, Outcome::Failed(Fault::NoSuchName), 3), SiteState::Unresolvable);
    assert_eq!(after(UP, Outcome::Garbled, 50), SiteState::Up);
    assert_eq!(after(UP, Outcome::Throttled, 50), SiteState::Up);
    assert_eq!(
        after(Condition::settled(SiteState::Private), Outcome::Failed(Fault::Tls), 9),
        SiteState::Private
    );
}

#[test]
fn answers_from_cached_names_do_not_vouch_for_our_resolver() {
    let (mut guard, mut health) = (Guard::new(Outage::default()), UP);
    guard.set_site_count(5000);
    for now in (0..5).map(|minute| START + minute * MINUTE) {
        guard.assess(UP, Some(now), Outcome::Up, false, now);
        health = guard.assess(health, Some(now), Outcome::Failed(Fault::DnsFailure), false, now);
    }
    assert_eq!(health.state, SiteState::Up);
    assert!(guard.suspicion(START + 5 * MINUTE).is_some());
}

#[test]
fn falls_amid_as_many_recoveries_raise_no_suspicion() {
    let ailing = Condition { failures: 2, troubled_since: Some(START), ..UP };
    let suspects = |recoveries| {
        let mut guard = Guard::new(Outage::default());
        guard.set_site_count(5000);
        for _ in 0..recoveries {
            guard.assess(Condition::settled(SiteState::Down), None, Outcome::Up, false, START);
        }
        for _ in 0..10 {
            guard.assess(ailing, None, Outcome::Failed(Fault::Status(503)), false, START);
        }
        guard.suspicion(START).is_some()
    };
    assert!(suspects(2) && !suspects(10));
}

#[test]
fn a_self_check_has_three_verdicts() {
    let probes = |answers: &str| -> Vec<Probe> {
        let probe =
            |answer| Probe { target: "x".into(), error: (answer == '-').then(|| "timeout".into()) };
        answers.chars().map(probe).collect()
    };
    for (dns, canaries, sites, verdict) in [
        ("++", "", "-+", Verdict::Theirs),
        ("-", "+", "-", Verdict::Theirs),
        ("--", "+", "--", Verdict::Ours),
        ("++", "", "--", Verdict::Ours),
        ("+", "-", "-", Verdict::Ours),
        ("-", "", "-", Verdict::CannotTell),
    ] {
        let evidence =
            Evidence { dns: probes(dns), canaries: probes(canaries), sites: probes(sites) };
        assert_eq!(evidence.verdict(), verdict, "{evidence:?}");
    }
}

#[test]
fn an_address_is_named_when_domains_differ_and_an_error_only_as_the_last_resort() {
    let (address, fault) = (Some("192.0.2.7"), Some(Fault::Timeout));
    let fallen = ["a.example", "b.example", "c.example"].map(|domain| Traits {
        domain,
        address,
        fault,
        ..Traits::default()
    });
    let mut suspects = incident::suspects(fallen.into_iter());
    assert_eq!(incident::common_factor(&suspects), Some(&Factor::Address("192.0.2.7".into())));
    suspects[0].healthy = 40;
    assert_eq!(incident::common_factor(&suspects), Some(&Factor::Error("timeout".into())));
}

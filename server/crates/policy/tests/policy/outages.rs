//! When the fault is ours, and when there is no fault to speak of.

use policy::{
    health::{Condition, Fault},
    outage::guard::Verdict,
    settings::{DAY, HOUR, MINUTE},
};
use protocol::SiteState;

use crate::simulation::{Server, Simulation, federation};

/// A cut cable, a black hole, a dead resolver, one that denies every name, and a captive portal.
const OUR_FAULTS: [Fault; 5] = [
    Fault::NoConnection,
    Fault::Timeout,
    Fault::DnsFailure,
    Fault::NoSuchName,
    Fault::WrongContent,
];

fn survives_an_outage(mut world: Simulation, fault: Fault) {
    world.run(HOUR);
    world.our_fault = Some(fault);
    world.run(2 * HOUR);
    assert!(world.is_paused(), "{fault:?}");
    assert_eq!(world.outages[0].contains("DNS"), fault == Fault::DnsFailure);
    for (site, server) in world.sites.iter().zip(&mut world.servers) {
        assert_eq!(site.health.condition(), Condition::settled(SiteState::Up), "{fault:?}");
        assert!(site.schedule.interval() <= HOUR);
        server.edited_at = world.now - 30 * DAY;
    }
    world.our_fault = None;
    world.run(MINUTE);
    assert!(!world.is_paused());
    world.run(HOUR);
    assert!(
        world.sites.iter().all(|site| site.facts.changed_at == Some(world.servers[0].edited_at))
    );
    assert_eq!((world.outages.len(), world.unreachable(), world.incidents()), (1, 0, vec![]));
}

#[test]
fn among_five_sites_our_outage_pauses_the_crawl_blames_nobody_and_loses_no_edit() {
    for (seed, fault) in (0..50).zip(OUR_FAULTS.into_iter().cycle()) {
        survives_an_outage(federation(5, seed), fault);
    }
}

#[test]
fn among_five_thousand_sites_it_is_the_same() {
    for (seed, fault) in (0..).zip(OUR_FAULTS) {
        survives_an_outage(federation(5000, seed), fault);
    }
}

#[test]
fn started_with_no_network_it_says_so_and_marks_nothing_down() {
    for wikis in [5, 5000] {
        let mut world = federation(wikis, 1);
        world.our_fault = Some(Fault::DnsFailure);
        world.run(DAY);
        assert_eq!(world.outages, ["our DNS does not answer"]);
        assert!(
            world
                .sites
                .iter()
                .all(|site| site.health.condition() == Condition::settled(SiteState::New))
        );
    }
}

#[test]
fn a_month_of_ordinary_flakiness_never_pauses() {
    for wikis in [5, 300] {
        let mut world = federation(wikis, 1);
        world.flakiness = 0.02;
        world.run(30 * DAY);
        assert_eq!((world.outages.len(), world.incidents()), (0, vec![]));
    }
}

#[test]
fn nor_does_much_worse_flakiness_with_only_two_domains_to_ask() {
    let sites = ["a.example", "b.example"].map(|domain| Server::new(domain.into(), HOUR));
    let mut world = Simulation::new(sites.into(), 1);
    world.flakiness = 0.1;
    world.run(7 * DAY);
    assert!(world.verdicts.len() > 100);
    assert_eq!(world.outages.len(), 0);
}

#[test]
fn with_one_farm_and_no_canary_verdicts_are_withheld_and_a_canary_settles_it() {
    for is_ours in [false, true] {
        let mut world = Simulation::new(vec![Server::new("farm.example".into(), HOUR); 8], 1);
        world.run(HOUR);
        world.our_fault = is_ours.then_some(Fault::Timeout);
        world.servers.iter_mut().for_each(|site| site.fault = Some(Fault::Timeout));
        world.run(HOUR);
        assert!(
            world.verdicts.len() > 1
                && world.verdicts.iter().all(|said| *said == Verdict::CannotTell)
        );
        assert_eq!((world.is_paused(), world.unreachable()), (false, 0));
        world.has_canary = true;
        world.run(10 * MINUTE);
        assert_eq!(
            (world.is_paused(), world.unreachable()),
            (is_ours, if is_ours { 0 } else { 8 })
        );
    }
}

#[test]
fn a_site_that_was_down_before_our_outage_is_still_down_after_it() {
    let mut world = federation(50, 1);
    world.servers[0].fault = Some(Fault::NoConnection);
    world.run(HOUR);
    world.our_fault = Some(Fault::Timeout);
    world.run(HOUR);
    assert_eq!((world.is_paused(), world.unreachable()), (true, 1));
}

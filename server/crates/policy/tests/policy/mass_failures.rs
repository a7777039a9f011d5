//! When the fault is theirs.

use std::time::Duration;

use policy::{
    health::Fault,
    outage::guard::Verdict,
    settings::{DAY, HOUR},
};

use crate::simulation::{Server, Simulation, federation};

fn fail(world: &mut Simulation, domain: &str, fault: Fault) {
    world
        .servers
        .iter_mut()
        .filter(|site| site.domain == domain)
        .for_each(|site| site.fault = Some(fault));
}

#[test]
fn the_largest_farm_dying_pauses_nothing_and_is_named() {
    let faults = [Fault::NoConnection, Fault::Status(502), Fault::NoSuchName, Fault::DnsFailure];
    let sizes = [(5, "2"); 20].into_iter().chain([(50, "20"); 8]).chain([(5000, "2,000"); 4]);
    for ((seed, fault), (wikis, dead)) in (0..).zip(faults.into_iter().cycle()).zip(sizes) {
        let mut world = federation(wikis, seed);
        world.run(HOUR);
        fail(&mut world, "big.example", fault);
        world.run(2 * HOUR);
        assert_eq!((world.outages.len(), world.unreachable()), (0, wikis * 2 / 5));
        let expected = format!("{dead} sites on the farm big.example stopped answering");
        assert_eq!(world.incidents(), [expected], "{fault:?}, seed {seed}");
    }
}

#[test]
fn two_farms_that_die_together_are_two_incidents() {
    let site = |number| Server::new(format!("farm{}.example", number % 10), 365 * DAY);
    let mut world = Simulation::new((0..1000).map(site).collect(), 1);
    world.run(HOUR);
    fail(&mut world, "farm1.example", Fault::Timeout);
    fail(&mut world, "farm2.example", Fault::Timeout);
    world.run(2 * HOUR);
    let mut incidents = world.incidents();
    incidents.sort();
    let expected =
        [1, 2].map(|farm| format!("100 sites on the farm farm{farm}.example stopped answering"));
    assert_eq!(incidents, expected);
}

#[test]
fn new_sites_that_turn_out_dead_are_no_incident() {
    let mut world = federation(2500, 1);
    fail(&mut world, "big.example", Fault::NoSuchName);
    world.run(2 * HOUR);
    assert_eq!((world.unreachable(), world.outages.len(), world.incidents()), (1000, 0, vec![]));
}

const DOOMED: (&str, &str) = ("wordpress", "6.7.2-RC1-59780");

/// 9,000 WordPress sites and 20,000 other instances, whose figures last changed up to a day ago.
fn fediverse() -> Simulation {
    let instance = |number: u32| {
        let mut site = Server::new(format!("instance{number}.example"), HOUR * (number % 24));
        site.release = Some(match number * 7919 % 29_000 {
            0..4157 => DOOMED,
            4157..9000 => ("wordpress", "6.7.1"),
            9000..24_000 => ("mastodon", "4.3.2"),
            _ => ("lemmy", "0.19.8"),
        });
        site
    };
    let mut world = Simulation::new((0..29_000).map(instance).collect(), 1);
    world.run(2 * HOUR);
    world
}

#[test]
fn one_wordpress_release_going_dark_is_one_incident_with_its_version_and_its_count() {
    let mut world = fediverse();
    for site in world.servers.iter_mut().filter(|site| site.release == Some(DOOMED)) {
        site.fault = Some(Fault::Timeout);
    }
    world.run(6 * HOUR);
    assert!(
        !world.verdicts.is_empty() && world.verdicts.iter().all(|said| *said == Verdict::Theirs)
    );
    assert_eq!(
        world.incidents(),
        ["4,157 sites running wordpress 6.7.2-RC1-59780 stopped answering"]
    );
    assert_eq!(world.unreachable(), 4157);
    for (site, server) in
        world.sites.iter().zip(&world.servers).filter(|(_, server)| server.fault.is_none())
    {
        assert_eq!(server.lateness, Duration::ZERO);
        assert!(site.health.checked_at.unwrap() + site.schedule.interval() >= world.now);
    }
}

#[test]
fn as_many_failing_through_our_own_network_pause_the_crawl_and_none_is_marked_down() {
    let mut world = fediverse();
    world.our_fault = Some(Fault::Timeout);
    world.run(6 * HOUR);
    assert_eq!((world.is_paused(), world.unreachable(), world.incidents()), (true, 0, vec![]));
}

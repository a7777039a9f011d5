//! A federation of the real shape, in small.

use protocol::SiteState;
use sandbox::Shape;

use crate::{simulation::Simulation, story::*};

#[tokio::test]
async fn a_lopsided_federation_is_sorted_into_the_living_and_the_dead_with_no_incident() {
    let story = Story::at_defaults().await;
    let shape = Shape { wikis: 150, domains: 36, big_farm: 42, pages: 400, big_wiki: 120 };
    let federation = story.sandbox.populate_lopsided(shape, 1, START).unwrap();
    assert_eq!((federation.living.len(), federation.dead.len()), (90, 60));
    story.add(&[&federation.living[..], &federation.dead].concat(), protocol::SiteKind::Wiki).await;
    let mut simulation = Simulation::of(&story);
    simulation.pass(3 * MINUTE).await;

    assert_eq!((story.count_in(SiteState::Up).await, story.feed().await.len()), (90, 400));
    let mut faults = std::collections::BTreeSet::new();
    for dead in story.store.sites_in_order(&federation.dead).await.unwrap() {
        faults.insert(dead.health.fault.unwrap().label());
    }
    let ways = [
        "HTTP 400",
        "HTTP 404",
        "HTTP 502",
        "no connection",
        "the name does not resolve",
        "timeout",
        "wrong content",
    ];
    assert_eq!(Vec::from_iter(faults), ways);
    assert!(federation.active.iter().all(|wiki| simulation.longest_gap(wiki) <= MINUTE));
    assert!(story.incidents().await.is_empty() && simulation.most_at_once() <= 4);
}

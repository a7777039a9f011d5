//! Finding instances through their peers lists.

use protocol::{FoundBy, Host, SiteState};
use sandbox::{Answer, Instance};

use crate::story::*;

fn knowing(software: &str, peers: Vec<Host>) -> Instance {
    Instance { peers, ..Instance::running(software, "1.0") }
}

#[tokio::test]
async fn mastodons_lemmys_and_peertubes_lists_bring_in_the_peers_that_answer() {
    for software in ["mastodon", "lemmy", "peertube"] {
        let story = Story::begin().await;
        let living = story.sandbox.add_instance("living", Instance::running("misskey", "13"));
        // Enough to put the living one on PeerTube's second page.
        let mut peers = vec![story.sandbox.host("dead"); 120];
        peers.push(living.clone());
        story.instance("seed", knowing(software, peers)).await;
        story.pass(2 * MINUTE, MINUTE).await;

        let site = story.site(&living).await;
        assert_eq!(
            (site.found_by, site.health.state),
            (FoundBy::Peer, SiteState::Up),
            "{software}"
        );
        assert_eq!(story.store.census(story.now()).await.unwrap().total(), 2);
    }
}

#[tokio::test]
async fn thousands_of_subdomains_of_one_domain_cost_a_bounded_number_of_requests_and_rows() {
    let story = Story::begin().await;
    let spam: Vec<_> = (0..7_000).map(|n| story.sandbox.host(&format!("x{n}.spam"))).collect();
    story.instance("seed", knowing("mastodon", spam.clone())).await;
    story.pass(2 * DAY, 6 * HOUR).await;

    let requests = story.sandbox.take_requests();
    let cost = requests.iter().filter(|request| request.host.domain() == "spam.localhost").count();
    assert!((1..=60).contains(&cost), "{cost} requests");
    let rows = story.store.edit_sites(&spam, story.now(), |_| {}).await.unwrap();
    assert_eq!(rows, 20);
}

#[tokio::test]
async fn a_closed_list_is_no_fault_and_is_asked_for_rarely() {
    let story = Story::begin().await;
    let (host, path) =
        (story.instance("seed", knowing("mastodon", vec![])).await, "/api/v1/instance/peers");
    story.sandbox.set_path(&host, path, Answer::status(401));
    story.pass(5 * DAY, 12 * HOUR).await;

    let site = story.site(&host).await;
    assert_eq!((site.health.state, site.health.last_error()), (SiteState::Up, None));
    assert_eq!(story.asked_of(&host).iter().filter(|asked| *asked == path).count(), 1);
}

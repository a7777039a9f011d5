//! The directory, rolls and peers lists.

use proptest::{collection::vec, prelude::*};
use protocol::{
    Malformed,
    listings::{self, Directory, Peer},
};
use serde_json::{Value, json};

use crate::{host, strategies::*};

fn peers(list: Value) -> Vec<String> {
    let mut hosts = Vec::new();
    listings::instance_peers(list.to_string().as_bytes(), |host| hosts.push(host.to_string()))
        .unwrap();
    hosts
}

#[test]
fn the_directory_skips_comments_and_junk() {
    let body = b"# from bo.example\n12\tAnn.Example\r\n7\n\n0\tcy.example:3000\n3\t\xff\nsee dee.example\n";
    let hosts = vec![host("ann.example"), host("cy.example:3000")];
    assert_eq!(listings::directory(body), Ok(Directory { hosts, ends_in_mid_line: false }));
    assert!(listings::directory(b"12\tann.example\n3\tbo.exa").unwrap().ends_in_mid_line);
    for junk in ["<html>\n<p>Buy it at\nparking.example\n", "", "Back soon: see status.example\n"] {
        assert!(listings::directory(junk.as_bytes()).is_err(), "{junk}");
    }
}

#[test]
fn a_peer_without_a_port_inherits_that_of_the_wiki_asked() {
    let body =
        br#"{"roll":[{"site":"bo.farm.example","pages":12},null,{"site":"cy.farm.example:81"}]}"#;
    let expected = [("bo.farm.example:3000", 12), ("cy.farm.example:81", 0)];
    assert_eq!(
        listings::roll(body, &host("ann.farm.example:3000")).unwrap(),
        expected.map(|(name, pages)| Peer { host: host(name), pages })
    );
}

#[test]
fn a_wiki_without_the_plugin_has_no_roll() {
    assert_eq!(listings::roll(b"<pre>Cannot GET", &host("ann.example")), Err(Malformed::Html));
    assert_eq!(listings::roll(b"{}", &host("ann.example")), Err(Malformed::Shape("a roll")));
}

#[test]
fn mastodon_lists_punycode_addresses_ports_and_junk() {
    let list =
        json!(["xn--bcher-kva.example", "192.0.2.7", "Bo.example:8443", null, "", "no host", 7]);
    assert_eq!(peers(list), ["xn--bcher-kva.example", "192.0.2.7", "bo.example:8443"]);
}

#[test]
fn lemmy_lists_its_linked_instances_and_not_its_blocked_ones() {
    let lists = json!({"linked": [{"domain": "ann.example"}, "bo.example"], "blocked": [{"domain": "spam.example"}]});
    assert_eq!(peers(json!({"federated_instances": lists})), ["ann.example", "bo.example"]);
}

#[test]
fn peertube_lists_both_ends_of_each_follow() {
    let follow = json!({"follower": {"host": "ann.example"}, "following": {"host": "bo.example"}});
    assert_eq!(peers(json!({"total": 1, "data": [follow]})), ["ann.example", "bo.example"]);
}

#[test]
fn a_closed_list_is_no_list() {
    let read = listings::instance_peers(br#"{"error":"Not found"}"#, drop);
    assert_eq!(read, Err(Malformed::Shape("a list of peers")));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_good_peer_survives_any_neighbours(mut list in vec(json_with(&["site", "pages", "domain", "follower", "host"]), 0..4)) {
        list.push(json!({"site": "good.example", "domain": "good.example"}));
        let roll = listings::roll(json!({"roll": list}).to_string().as_bytes(), &host("ann.example"));
        prop_assert_eq!(roll.unwrap().pop().unwrap().host, host("good.example"));
        prop_assert_eq!(peers(json!(list)).pop().unwrap(), "good.example");
    }
}

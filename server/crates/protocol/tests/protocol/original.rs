//! The data folder of Federated Wiki Feeds.

use protocol::{Scheme, Timestamp, import::original};
use serde_json::{Value, json};

use crate::host;

fn envelope(data: Value) -> Vec<u8> {
    json!({"version": 3, "type": "Hit", "data": data}).to_string().into_bytes()
}

#[test]
fn sites_keep_their_scheme_and_a_bad_name_costs_only_itself() {
    let file = envelope(
        json!({"Ann.example": {"htmlUrl": "https://ann.example/", "active": true}, "no name": {}}),
    );
    let read = original::sites(&file).unwrap();
    let site = read[0].as_ref().unwrap();
    assert_eq!((&site.host, site.scheme, site.active), (&host("ann.example"), Scheme::Https, true));
    assert!(read[1].is_err());
}

#[test]
fn active_rosters_keep_the_time_they_were_asked_for() {
    let file =
        envelope(json!({"ann.example/friends": {"lastRequest": "2023-11-14T22:13:20.000Z"}}));
    let roster = original::rosters(&file).unwrap().remove(0).unwrap();
    assert_eq!(roster.page.to_string(), "ann.example/friends");
    assert_eq!(roster.asked_at, Some(Timestamp(1_700_000_000_000)));
}

#[test]
fn a_feeds_items_keep_their_guids_and_come_oldest_first() {
    let file = envelope(json!({"title": "ann.example", "items": {
        "http://ann.example/bees.html#2": {"title": "Bees", "type": "markdown", "pubDate": "2023-11-15"},
        "http://ann.example/seeds.html#undefined": {"text": "Sow", "pubDate": "2023-11-14"},
    }}));
    let feed = original::feed(&file).unwrap().unwrap();
    let items: Vec<_> =
        feed.items.iter().map(|item| [&item.guid, &item.title, &item.opening.kind]).collect();
    let expected = [
        ["http://ann.example/seeds.html#undefined", "seeds", "paragraph"],
        ["http://ann.example/bees.html#2", "Bees", "markdown"],
    ];
    assert_eq!(items, expected);
}

#[test]
fn a_dead_sites_file_holds_no_feed() {
    let miss = envelope(json!({"version": 3, "data": null, "error": {}, "isMiss": true}));
    assert!(original::feed(&miss).unwrap().is_none());
}

#[test]
fn vanity_hosts_and_blocks_are_read_entry_by_entry() {
    let file = br#"[["river.example","/ann.example/friends/roster.html","https://"],["a.example"],["b.example","x"]]"#;
    let read = original::vanity_hosts(file).unwrap();
    let vanity = read[0].as_ref().unwrap();
    assert_eq!(
        (vanity.scheme, vanity.roster()),
        (Scheme::Https, "ann.example/friends".parse().ok())
    );
    assert!(read[1].is_err() && read[2].is_err());
    let blocks = original::block_list(br#"["*.Spam.example", null]"#).unwrap();
    assert_eq!(blocks[0].as_ref().unwrap().to_string(), "*.spam.example");
    assert!(blocks[1].is_err());
}

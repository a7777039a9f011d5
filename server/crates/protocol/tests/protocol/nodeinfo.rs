//! NodeInfo, as servers really have it.

use proptest::prelude::*;
use protocol::{
    Malformed,
    nodeinfo::{self, NodeInfo, WellKnown},
};
use serde_json::{Value, json};

use crate::strategies::*;

fn link(schema: &str) -> Value {
    let rel = format!("http://nodeinfo.diaspora.software/ns/schema/{schema}");
    json!({"rel": rel, "href": format!("https://social.example/{schema}")})
}

fn links(links: Value) -> Vec<String> {
    match WellKnown::parse(json!({"links": links}).to_string().as_bytes()).unwrap() {
        WellKnown::Links(links) => links,
        WellKnown::Document(info) => panic!("{info:?}"),
    }
}

fn info(mut document: Value) -> NodeInfo {
    document.as_object_mut().unwrap().entry("software").or_insert(json!({"name": "mastodon"}));
    NodeInfo::parse(document.to_string().as_bytes()).unwrap()
}

#[test]
fn a_whole_document_is_read() {
    let read = info(json!({
        "software": {"name": "WordPress", "version": "6.7.2-RC1-59780"}, "openRegistrations": false,
        "usage": {"users": {"total": 3, "activeMonth": 2}, "localPosts": 40},
        "metadata": {"nodeName": " A\nblog "},
    }));
    let expected = NodeInfo {
        software: "wordpress".into(),
        version: Some("6.7.2-RC1-59780".into()),
        title: Some("A blog".into()),
        open_registrations: Some(false),
        users: Some(3),
        active_users: Some(2),
        posts: Some(40),
        opted_out: false,
    };
    assert_eq!(read, expected);
}

#[test]
fn old_lemmy_gives_its_link_as_an_object() {
    assert_eq!(links(link("2.0")), ["https://social.example/2.0"]);
}

#[test]
fn wordpress_has_an_https_rel_among_others_and_may_point_to_another_host() {
    let listed = json!([
        {"rel": "https://www.w3.org/ns/activitystreams#Application", "href": "https://blog.example/actor"},
        {"rel": "https://nodeinfo.diaspora.software/ns/schema/2.0", "href": "https://api.example/7"},
    ]);
    assert_eq!(links(listed), ["https://api.example/7"]);
}

#[test]
fn friendica_lists_the_oldest_schema_first_and_all_are_kept_to_fall_back_on() {
    let newest_first =
        ["2.1", "2.0", "1.0"].map(|schema| format!("https://social.example/{schema}"));
    assert_eq!(links(json!([link("1.0"), link("2.0"), link("2.1")])), newest_first);
}

#[test]
fn the_document_may_stand_at_the_well_known_path() {
    let read = WellKnown::parse(br#"{"software":{"name":"snac"}}"#).unwrap();
    assert!(matches!(read, WellKnown::Document(info) if info.software == "snac"));
}

#[test]
fn counts_may_be_strings_null_or_missing() {
    let read =
        info(json!({"usage": {"users": {"total": "12", "activeMonth": null}, "localPosts": 3.0}}));
    assert_eq!((read.users, read.active_users, read.posts), (Some(12), None, Some(3)));
    for usage in [json!({"users": []}), json!({}), json!([]), json!({"users": {"total": "many"}})] {
        assert_eq!(info(json!({"usage": usage, "metadata": []})).users, None);
    }
}

#[test]
fn absurd_counts_are_flagged() {
    let is_absurd = |name: &str, total: i64| {
        info(json!({"software": {"name": name}, "usage": {"users": {"total": total}}}))
            .implausibility()
            .is_some()
    };
    assert!(!is_absurd("mastodon", 3_000_000) && !is_absurd("GoToSocial", 4));
    assert!(is_absurd("mastodon", -1) && is_absurd("mastodon", i64::MAX));
    assert!(is_absurd("GoToSocial", 734_120));
}

#[test]
fn an_opt_out_is_seen_wherever_servers_put_it() {
    for metadata in [
        json!({"private": true}),
        json!({"hide_in_statistics": "1"}),
        json!({"site": {"private": 1}}),
    ] {
        assert!(info(json!({"metadata": metadata})).opted_out);
    }
    assert!(!info(json!({"metadata": {"private": "false"}})).opted_out);
    assert!(nodeinfo::settings_opt_out(br#"{"site":{"private":"1"}}"#));
    assert!(nodeinfo::settings_opt_out(br#"{"hide_in_statistics":1}"#));
    assert!(!nodeinfo::settings_opt_out(b"<html>"));
}

#[test]
fn a_malformed_document_names_its_fault() {
    assert_eq!(WellKnown::parse(b"<html>"), Err(Malformed::Html));
    assert!(WellKnown::parse(br#"{"links":[{}]}"#).unwrap_err().to_string().contains("no schema"));
    assert!(NodeInfo::parse(br#"{"usage":{}}"#).unwrap_err().to_string().contains("no software"));
    assert_eq!(NodeInfo::parse(br#"{"software":{"na"#), Err(Malformed::Truncated));
}

const WORDS: &[&str] = &["users", "total", "localPosts", "nodeName", "site", "private", "name"];

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn odd_usage_or_metadata_never_costs_the_document(usage in json_with(WORDS), metadata in json_with(WORDS)) {
        let read = info(json!({"usage": usage, "metadata": metadata}));
        prop_assert!(read.implausibility().is_some() || (0..=20_000_000).contains(&read.users.unwrap_or(0)));
        prop_assert!(!read.title.unwrap_or_default().contains(['\0', '\n']));
    }
}

#[test]
fn schema_2_2_names_the_instance_outside_the_metadata() {
    assert_eq!(info(json!({"instance": {"name": "Town"}})).title.as_deref(), Some("Town"));
}

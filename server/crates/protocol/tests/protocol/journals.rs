//! Finding the latest burst of edits in a journal.

use std::time::Duration;

use protocol::{ItemKind, Timestamp, burst::Burst};
use serde_json::{Value, json};

use crate::{host, page};

pub const GAP: Duration = Duration::from_secs(1800);

pub fn minute(minute: i64) -> Timestamp {
    Timestamp(1_700_000_000_000 + minute * 60_000)
}

fn action(kind: &str, at: i64) -> Value {
    json!({"type": kind, "date": minute(at), "id": "a", "item": {"id": "a", "text": "words"}})
}

fn fork(site: &str, at: i64) -> Value {
    json!({"type": "fork", "site": site, "date": minute(at)})
}

fn burst_after(journal: Value, seen: Option<Timestamp>) -> Option<Burst> {
    page(json!({"title": "T", "journal": journal})).latest_burst(&host("ann.example"), GAP, seen)
}

fn burst(journal: Value) -> Burst {
    burst_after(journal, None).unwrap()
}

#[test]
fn edits_soon_after_a_creation_belong_to_it() {
    let burst = burst(json!([action("create", 0), action("add", 29), action("edit", 58)]));
    assert_eq!((burst.kind, burst.start), (ItemKind::Created, 0));
    assert_eq!((burst.started_at, burst.ended_at), (minute(0), minute(58)));
}

#[test]
fn a_pause_of_half_an_hour_starts_a_new_burst() {
    let burst = burst(json!([action("create", 0), action("add", 30), action("edit", 31)]));
    assert_eq!((burst.kind, burst.start, burst.started_at), (ItemKind::Edited, 1, minute(30)));
}

#[test]
fn a_burst_takes_in_all_that_was_not_yet_seen() {
    let journal = json!([action("create", 0), action("add", 100), action("edit", 200)]);
    assert_eq!(burst_after(journal, Some(minute(0))).unwrap().start, 1);
}

#[test]
fn a_fork_is_dated_by_its_action_and_credits_its_source() {
    let burst = burst(json!([action("create", 0), action("add", 1), fork("Bo.Example.", 2)]));
    assert_eq!((burst.kind, burst.forked_from), (ItemKind::Forked, Some(host("bo.example"))));
    assert_eq!((burst.start, burst.ended_at), (2, minute(2)));
}

#[test]
fn any_action_can_carry_a_fork() {
    let mut edit = action("edit", 90);
    edit["fork"] = "localhost:3000".into();
    let burst = burst(json!([action("create", 0), edit, action("add", 91)]));
    assert_eq!(burst.forked_from, Some(host("localhost:3000")));
}

#[test]
fn a_fork_from_the_browser_or_from_the_site_itself_is_an_edit() {
    for last in [json!({"type": "fork", "date": minute(90)}), fork("ann.example", 90)] {
        let burst = burst(json!([action("create", 0), last]));
        assert_eq!((burst.kind, burst.forked_from), (ItemKind::Edited, None));
    }
}

#[test]
fn a_page_remembers_its_origin_after_later_edits() {
    let journal = json!([fork("cy.example", 0), fork("bo.example", 50), action("edit", 500)]);
    let page = page(json!({"title": "T", "journal": journal}));
    assert_eq!(page.origin(&host("ann.example")), Some(&host("bo.example")));
}

#[test]
fn undated_actions_join_the_last_dated_one_and_alone_make_no_burst() {
    assert_eq!(burst_after(json!([{"type": "create"}, null]), None), None);
    assert_eq!(burst_after(json!(null), None), None);
    let burst = burst(
        json!([{"type": "create"}, action("add", 5), {"type": "fork", "site": "bo.example"}]),
    );
    assert_eq!((burst.kind, burst.ended_at), (ItemKind::Forked, minute(5)));
}

#[test]
fn dates_that_run_far_backwards_are_noticed() {
    assert!(burst(json!([action("add", 2), action("edit", 1)])).in_order);
    let burst = burst(json!([action("add", 9000), action("edit", 1)]));
    assert_eq!((burst.in_order, burst.ended_at), (false, minute(1)));
}

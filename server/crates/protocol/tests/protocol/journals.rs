//! A journal's edit sessions.

use std::time::Duration;

use protocol::{ItemKind, Timestamp, sessions::EditSession};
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

fn last_session(journal: Value) -> EditSession {
    let page = page(json!({"title": "T", "journal": journal}));
    page.edit_sessions(&host("ann.example"), GAP).pop().unwrap()
}

#[test]
fn edits_soon_after_a_creation_belong_to_it() {
    let session = last_session(json!([action("create", 0), action("add", 29), action("edit", 58)]));
    assert_eq!((session.kind, session.actions.start), (ItemKind::Created, 0));
    assert_eq!((session.began_at, session.at), (minute(0), minute(58)));
}

#[test]
fn a_pause_of_half_an_hour_starts_a_new_session() {
    let session = last_session(json!([action("create", 0), action("add", 30), action("edit", 31)]));
    assert_eq!(
        (session.kind, session.actions.start, session.began_at),
        (ItemKind::Edited, 1, minute(30))
    );
}

#[test]
fn a_session_ends_after_a_day_even_with_no_pause() {
    let journal = (0..200).map(|step| action("edit", 10 * step));
    assert_eq!(last_session(journal.collect()).actions, 144..200);
}

#[test]
fn a_fork_is_dated_by_its_action_and_credits_its_source() {
    let session =
        last_session(json!([action("create", 0), action("add", 1), fork("Bo.Example.", 2)]));
    assert_eq!((session.kind, session.forked_from), (ItemKind::Forked, Some(host("bo.example"))));
    assert_eq!((session.actions.start, session.at), (2, minute(2)));
}

#[test]
fn any_action_can_carry_a_fork() {
    let mut edit = action("edit", 90);
    edit["fork"] = "localhost:3000".into();
    let session = last_session(json!([action("create", 0), edit, action("add", 91)]));
    assert_eq!(session.forked_from, Some(host("localhost:3000")));
}

#[test]
fn a_fork_from_the_browser_or_from_the_site_itself_is_an_edit() {
    for last in [json!({"type": "fork", "date": minute(90)}), fork("ann.example", 90)] {
        let session = last_session(json!([action("create", 0), last]));
        assert_eq!((session.kind, session.forked_from), (ItemKind::Edited, None));
    }
}

#[test]
fn a_page_remembers_its_origin_after_later_edits() {
    let journal = json!([fork("cy.example", 0), fork("bo.example", 50), action("edit", 500)]);
    let page = page(json!({"title": "T", "journal": journal}));
    assert_eq!(page.origin(&host("ann.example")), Some(&host("bo.example")));
}

#[test]
fn undated_actions_join_the_last_dated_one() {
    assert_eq!(last_session(json!([{"type": "create"}, null])).at, Timestamp::UNDATED);
    let session =
        last_session(json!([{"type": "create"}, action("add", 5), {"type": "remove", "id": "a"}]));
    assert_eq!((session.actions, session.at), (1..3, minute(5)));
}

#[test]
fn a_date_that_runs_far_backwards_starts_a_new_session() {
    assert_eq!(last_session(json!([action("add", 2), action("edit", 1)])).actions, 0..2);
    assert_eq!(last_session(json!([action("add", 9000), action("edit", 1)])).actions, 1..2);
}

#[test]
fn a_wikis_own_sessions_count_its_words_and_not_those_that_came_with_a_fork() {
    let write = |text: &str, at| json!({"type": "edit", "item": {"id": "a", "text": text}, "date": minute(at)});
    let page = page(json!({"title": "T", "journal": [
        action("create", 0), write("Sow the beans", 1), fork("bo.example", 100),
        write("Sow the beans early", 200), write("Sow the beans early", 300),
        write("Sow [[Broad Beans]]", 400), write("Sow [https://beans.example/broad peas]", 401),
    ]}));
    let sessions = page.own_sessions(&host("ann.example"), GAP).into_iter();
    let sizes: Vec<_> =
        sessions.map(|(it, size)| (it.kind, it.at, size.added, size.removed)).collect();
    let expected = [
        (ItemKind::Forked, minute(100), 0, 0),
        (ItemKind::Edited, minute(200), 1, 0),
        (ItemKind::Edited, minute(401), 1, 3),
    ];
    assert_eq!(sizes, expected);
}

//! A page's edit sessions, and its story after each.

use protocol::ItemKind;
use serde_json::{Value, json};

use crate::{
    host,
    journals::{GAP, minute},
    page,
};

fn add(id: &str, after: Option<&str>, at: i64) -> Value {
    json!({"type": "add", "id": id, "after": after, "item": {"type": "paragraph", "id": id, "text": id}, "date": minute(at)})
}

#[test]
fn a_pause_or_a_fork_begins_a_session_and_each_gives_its_story() {
    let page = page(json!({"title": "Seeds", "journal": [
        {"type": "create", "item": {"story": []}, "date": minute(0)}, add("a", None, 1), add("c", Some("a"), 2),
        add("b", Some("a"), 100),
        {"type": "fork", "site": "ann.example", "date": minute(101)},
        {"type": "move", "id": "c", "order": ["c", "a", "b"], "date": minute(102)},
        {"type": "fork", "date": minute(300)}, {"type": "remove", "id": "a", "date": minute(301)},
    ]}));
    let sessions = page.edit_sessions(&host("bo.example"), GAP);
    let story =
        |end| String::from_iter(page.story_after(end).iter().map(|item| item.text.as_str()));
    let rows: Vec<_> = sessions
        .iter()
        .map(|row| (row.kind, row.site.as_str(), row.edits, story(row.actions.end)))
        .collect();
    let expected = [
        (ItemKind::Created, "ann.example", 2, "ac"),
        (ItemKind::Edited, "ann.example", 1, "abc"),
        (ItemKind::Forked, "bo.example", 1, "cab"),
        (ItemKind::Edited, "bo.example", 1, "cb"),
    ];
    assert_eq!(
        rows,
        expected.map(|(kind, site, edits, story)| (kind, site, edits, story.to_owned()))
    );
}

#[test]
fn an_item_that_no_action_wrote_was_there_from_the_start() {
    let page = page(
        json!({"story": [{"id": "old", "text": "old"}, {"id": "a", "text": "a"}], "journal": [
            {"type": "fork", "site": "ann.example", "date": minute(0)}, add("a", Some("old"), 100),
        ]}),
    );
    assert_eq!(page.story_after(1), [&page.story[0]]);
}

//! A page's sittings and versions, and what is kept of them.

use protocol::{ItemKind, kept::Kept};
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
fn a_pause_or_a_fork_begins_a_sitting_and_each_gives_its_story() {
    let page = page(json!({"title": "Seeds", "journal": [
        {"type": "create", "item": {"story": []}, "date": minute(0)}, add("a", None, 1), add("c", Some("a"), 2),
        add("b", Some("a"), 100),
        {"type": "fork", "site": "ann.example", "date": minute(101)},
        {"type": "move", "id": "c", "order": ["c", "a", "b"], "date": minute(102)},
        {"type": "fork", "date": minute(300)}, {"type": "remove", "id": "a", "date": minute(301)},
    ]}));
    let sittings = page.sittings(&host("bo.example"), GAP);
    let story =
        |end| String::from_iter(page.story_after(end).iter().map(|item| item.text.as_str()));
    let rows: Vec<_> = sittings
        .iter()
        .map(|row| (row.kind, row.site.as_str(), row.edits, story(row.end)))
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

#[test]
fn of_a_very_long_journal_the_end_is_kept_and_still_adds_up() {
    let edit = |at: i64| json!({"type": "edit", "item": {"id": at % 50, "text": format!("Draft {at}")}, "date": minute(at)});
    let page = page(
        json!({"title": "Seeds", "journal": Value::from_iter([add("first", None, 0)].into_iter().chain((1..10_000).map(edit)))}),
    );
    let kept = Kept::new(&page, None);
    assert!(kept.is_abridged && kept.page.journal.len() < 6000);
    assert_eq!(kept.page.story_after(usize::MAX), page.story_after(usize::MAX));
}

//! What an edit session changed, by paragraph and by word.

use proptest::prelude::*;
use protocol::{
    changes::{Change, between},
    diff::{Fate, diffs, word_diff},
    size::Size,
};
use serde_json::{Value, json};

use crate::{
    host,
    journals::{GAP, minute},
    page,
    strategies::*,
};

fn item(id: &str, text: &str) -> Value {
    json!({"type": "paragraph", "id": id, "text": text})
}

fn write(id: &str, text: &str, at: i64) -> Value {
    json!({"type": "edit", "id": id, "item": item(id, text), "date": minute(at)})
}

fn touch(kind: &str, id: &str, at: i64) -> Value {
    json!({"type": kind, "id": id, "date": minute(at)})
}

/// The changes, and the text that was written last.
fn changes(story: Value, journal: Value) -> (Vec<Change>, Option<String>) {
    let page = page(json!({"story": story, "journal": journal}));
    let changes =
        page.changes(page.edit_sessions(&host("ann.example"), GAP).pop().unwrap().actions.start);
    (changes.list, changes.last_written.map(|item| item.text.clone()))
}

#[test]
fn paragraphs_are_added_changed_moved_and_removed() {
    let first = [item("a", "Sow"), item("b", "Water"), item("c", "Weed"), item("d", "Wait")];
    let journal = json!([
        {"type": "create", "item": {"story": first}, "date": minute(0)},
        write("e", "Reap", 100), write("a", "Sow late", 101), touch("move", "c", 102),
        touch("remove", "b", 103), write("a", "Sow early", 104),
    ]);
    let story =
        json!([item("c", "Weed"), item("a", "Sow early"), item("d", "Wait"), item("e", "Reap")]);
    let expected = vec![
        Change::Moved { text: "Weed".into() },
        Change::Changed { before: "Sow".into(), after: "Sow early".into() },
        Change::Added { text: "Reap".into() },
        Change::Removed { text: "Water".into() },
    ];
    assert_eq!(changes(story, journal), (expected, Some("Sow early".into())));
}

#[test]
fn what_was_undone_within_the_session_is_no_change() {
    let journal = json!([
        write("a", "Sow", 0),
        write("a", "Sew", 100),
        write("a", "Sow", 101),
        write("b", "Oops", 102),
        touch("remove", "b", 103),
    ]);
    assert_eq!(changes(json!([item("a", "Sow")]), journal), (vec![], None));
}

#[test]
fn a_journal_out_of_order_tells_its_last_action() {
    let journal = json!([write("a", "Sow", 9000), write("a", "Reap", 0)]);
    let expected = Change::Changed { before: "Sow".into(), after: "Reap".into() };
    assert_eq!(changes(json!([item("a", "Reap")]), journal).0, [expected]);
}

#[test]
fn a_link_counts_as_the_words_of_its_label() {
    let text =
        "See [https://a.example/one/long/path.html this] and [http://b.example/view/x-y that].";
    let (list, _) = changes(json!([item("a", text)]), json!([write("a", text, 0)]));
    assert_eq!(Size::of(&list).unwrap().words(), "+4 words");
}

#[test]
fn an_edit_of_markup_alone_shows_the_markup() {
    let html = |text| json!({"type": "html", "id": "a", "text": text});
    let edit = |text, at| json!({"type": "edit", "item": html(text), "date": minute(at)});
    let (list, _) =
        changes(json!([html("<b>Sow</b>")]), json!([edit("Sow", 0), edit("<b>Sow</b>", 100)]));
    assert_eq!(list, [Change::Changed { before: "Sow".into(), after: "<b>Sow</b>".into() }]);
}

#[test]
fn a_repeated_id_counts_once() {
    let story = json!([item("a", "Sow"), item("a", "Sow")]);
    assert_eq!(changes(story, json!([write("a", "Sow", 0)])).0.len(), 1);
}

#[test]
fn a_very_long_session_is_capped_and_says_by_how_much() {
    let ids = || (0..100).map(|id| id.to_string());
    let story = ids().map(|id| item(&id, "Sow")).collect();
    let (list, _) = changes(story, ids().map(|id| write(&id, "Sow", 0)).collect());
    assert_eq!(list[40..], [Change::More { count: 60 }]);
}

#[test]
fn an_edit_far_into_a_long_paragraph_still_shows() {
    let long = |end: &str| format!("{}{end}", "word ".repeat(2000));
    let journal = json!([write("a", &long("frost"), 0), write("a", &long("thaw"), 100)]);
    let (list, _) = changes(json!([item("a", &long("thaw"))]), journal);
    let [Change::Changed { before, after }] = &list[..] else { panic!("{list:?}") };
    assert!(before.ends_with("word frost") && after.ends_with("word thaw"));
    assert!(after.starts_with("… word") && after.len() < 4000);
}

#[test]
fn neighbouring_changed_words_are_one_rewrite() {
    let runs = word_diff("sow in early spring only", "sow in late autumn only");
    let expected = [
        (Fate::Kept, "sow in "),
        (Fate::Deleted, "early spring"),
        (Fate::Inserted, "late autumn"),
        (Fate::Kept, " only"),
    ];
    assert_eq!(runs, expected.map(|(fate, run)| (fate, run.to_owned())));
}

#[test]
fn a_diff_reads_as_text_and_a_full_stop_is_no_new_word() {
    let diff = |before: &str, after: &str| {
        diffs(&[Change::Changed { before: before.into(), after: after.into() }]).remove(0)
    };
    let runs = |runs: &[(Fate, &str)]| {
        Vec::from_iter(runs.iter().map(|(fate, run)| (*fate, run.to_string())))
    };
    assert_eq!(
        diff("See [[Seed]] pages", "See [[Seed]] pages."),
        runs(&[(Fate::Kept, "See Seed pages"), (Fate::Inserted, ".")])
    );
    assert!(
        diff("[http://a.example/x it]", "[http://a.example/y it]")
            .contains(&(Fate::Inserted, "y".into()))
    );
    assert_eq!(
        diff("春に蒔く", "秋に蒔く"),
        runs(&[(Fate::Deleted, "春"), (Fate::Inserted, "秋"), (Fate::Kept, "に蒔く")])
    );
}

#[test]
fn two_stories_are_compared_by_id_or_else_word_for_word() {
    let story = |items: &[(&str, &str)]| {
        page(json!({"story": Value::from_iter(items.iter().map(|(id, text)| item(id, text)))}))
            .story
    };
    let before =
        story(&[("a", "Sow"), ("b", "Water"), ("c", "Weed"), ("d", "Wait"), ("e", "Watch")]);
    let after =
        story(&[("e", "Watch"), ("a", "Sow early"), ("x", "Weed"), ("d", "Wait"), ("f", "Reap")]);
    let expected = [
        Change::Moved { text: "Watch".into() },
        Change::Changed { before: "Sow".into(), after: "Sow early".into() },
        Change::Removed { text: "Water".into() },
        Change::Added { text: "Reap".into() },
    ];
    assert_eq!(between(&Vec::from_iter(&before), &Vec::from_iter(&after), 40).list, expected);
}

const WORDS: &[&str] = &["sow", "reap", "é", " ", " ", " ", "\n"];

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_word_diff_spells_both_texts(before in text_of(WORDS), after in text_of(WORDS)) {
        let runs = word_diff(&before, &after);
        let without = |left_out| -> String {
            runs.iter().filter(|(fate, _)| *fate != left_out).map(|(_, run)| run.as_str()).collect()
        };
        prop_assert_eq!((without(Fate::Inserted), without(Fate::Deleted)), (before, after));
    }
}

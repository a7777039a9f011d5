//! What a reading of a page does to its items.

use policy::{
    river::events::{Event, Latest, archive_time},
    settings::{DAY, River},
};
use protocol::{
    Host, ItemKind, Timestamp,
    journal::{Action, Edit},
    page::Page,
};

use crate::START;

fn minute(minute: i64) -> Timestamp {
    Timestamp(START.0 + minute * 60_000)
}

fn host(name: &str) -> Host {
    name.parse().unwrap()
}

fn edit(at: i64) -> Action {
    Action {
        date: Some(minute(at)),
        forked_from: None,
        edit: Edit::Move { id: "a".into(), after: String::new() },
    }
}

fn create(at: i64) -> Action {
    Action { edit: Edit::Create { story: Vec::new() }, ..edit(at) }
}

fn fork(at: i64) -> Action {
    Action { edit: Edit::Fork, forked_from: Some(host("bo.example")), ..edit(at) }
}

fn read(journal: &[Action], latest: Option<&Event>, now: i64) -> Event {
    let page = Page { journal: journal.into(), ..Page::default() };
    let latest = latest.map(|item| Latest {
        kind: item.kind,
        forked_from: item.forked_from.as_ref(),
        at: item.at,
    });
    River::default().changed(&page, &host("ann.example"), latest, minute(now))
}

fn gist(event: &Event) -> (ItemKind, Timestamp, bool) {
    (event.kind, event.at, event.continues)
}

#[test]
fn edits_less_than_half_an_hour_apart_are_one_item() {
    let journal = [create(0), edit(29), edit(58), edit(88)];
    let first = read(&journal[..1], None, 0);
    assert_eq!(gist(&first), (ItemKind::Created, minute(0), false));
    let second = read(&journal[..3], Some(&first), 59);
    assert_eq!(gist(&second), (ItemKind::Created, minute(58), true));
    assert_eq!(gist(&read(&journal, Some(&second), 89)), (ItemKind::Edited, minute(88), false));
}

#[test]
fn a_late_find_keeps_its_own_time_and_all_of_a_new_page_is_news() {
    assert_eq!(
        gist(&read(&[create(0), edit(100)], None, 900)),
        (ItemKind::Created, minute(100), false)
    );
}

#[test]
fn a_long_pause_between_unseen_edits_makes_a_new_item() {
    let journal = [create(0), edit(1), edit(600)];
    let first = read(&journal[..1], None, 0);
    assert_eq!(gist(&read(&journal, Some(&first), 601)), (ItemKind::Edited, minute(600), false));
}

#[test]
fn a_fork_is_dated_by_its_action_and_keeps_its_credit_through_the_next_edits() {
    let journal = [create(-9000), fork(0), edit(5)];
    let forked = read(&journal[..2], None, 1);
    assert_eq!(gist(&forked), (ItemKind::Forked, minute(0), false));
    let edited = read(&journal, Some(&forked), 6);
    assert_eq!((edited.continues, edited.forked_from), (true, Some(host("bo.example"))));
}

#[test]
fn a_date_in_the_future_becomes_the_time_of_first_sight_and_the_next_real_edit_is_seen() {
    let journal = [create(99_000_000), edit(100)];
    let first = read(&journal[..1], None, 0);
    assert_eq!(first.at, minute(0));
    assert_eq!(gist(&read(&journal, Some(&first), 101)), (ItemKind::Edited, minute(100), false));
    assert_eq!(archive_time(Some(START + 9000 * DAY), START), START);
}

#[test]
fn a_page_without_a_journal_is_dated_by_its_finding_or_else_goes_to_the_archives_end() {
    assert_eq!(gist(&read(&[], None, 7)), (ItemKind::Created, minute(7), false));
    let listed_at = archive_time(None, START);
    let archived =
        River::default().archived(&Page::default(), &host("ann.example"), listed_at, START);
    assert_eq!(archived.at, Timestamp::UNDATED);
}

#[test]
fn an_old_fork_enters_the_archive_at_the_forks_date_and_not_the_sitemaps() {
    let page = Page { journal: vec![create(-900), fork(-60)], ..Page::default() };
    let archived = River::default().archived(&page, &host("ann.example"), minute(-900), START);
    assert_eq!(gist(&archived), (ItemKind::Forked, minute(-60), true));
}

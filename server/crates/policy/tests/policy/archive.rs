//! What a fetched page means, held against what is known of it.

use policy::{
    archive::{
        Decision, EarlierPage, ItemPlan, ItemSpec, Known, KnownItem, Listed, Meaning, Placement,
        StoredPage, meaning,
    },
    settings::River,
};
use protocol::{Completeness, Host, ItemKind, Timestamp, source::Source};
use serde_json::{Value, json};

use crate::START;

fn minute(minute: i64) -> Timestamp {
    Timestamp(START.0 + minute * 60_000)
}

fn host(name: &str) -> Host {
    name.parse().unwrap()
}

fn create(at: i64) -> Value {
    json!({"type": "create", "date": minute(at)})
}

fn edit(at: i64) -> Value {
    json!({"type": "edit", "item": {"id": "a", "text": format!("Draft {at}")}, "date": minute(at)})
}

fn fork(at: i64) -> Value {
    json!({"type": "fork", "site": "bo.example", "date": minute(at)})
}

/// Its story is the item that was written last.
fn stored(journal: &[Value]) -> StoredPage {
    let story = Vec::from_iter(journal.iter().rev().find_map(|action| action.get("item")));
    let source = Source::of_json(&json!({"title": "T", "story": story, "journal": journal}));
    StoredPage {
        page: source.page().unwrap(),
        source,
        completeness: Completeness::Whole,
        size: 0,
        base: None,
    }
}

/// A page that is stored with this journal. Each item tells a range of its actions, and has the first for its id.
fn known(journal: &[Value], items: &[(usize, usize)]) -> Known {
    let stored = stored(journal);
    let item = |&(first, last): &(usize, usize)| {
        let at = stored.page.journal[last].date.unwrap();
        KnownItem {
            id: first as i64,
            kind: if first == 0 { ItemKind::Created } else { ItemKind::Edited },
            forked_from: None,
            at,
            found_at: at,
            positioned_at: at,
            first_action: Some(first),
            last_action_at: Some(at),
            is_lost: false,
            is_hidden: false,
            is_of_an_alias: false,
        }
    };
    let items = Vec::from_iter(items.iter().map(item));
    let (latest, date) = (items.last().map(|item| item.id), stored.page.last_date());
    Known { stored: Some(stored), items, latest, date, ..Known::default() }
}

fn fetch_listed(
    known: &Known,
    journal: &[Value],
    date: Option<Timestamp>,
    attempts: i32,
    now: i64,
) -> Meaning {
    let listed = Listed { site: &host("ann.example"), date, attempts, checked_at: minute(now - 1) };
    meaning(known, &stored(journal).page, listed, &River::default(), minute(now))
}

/// With the date that a real sitemap would give.
fn fetch(known: &Known, journal: &[Value], now: i64) -> Decision {
    let last_edit = journal.iter().rfind(|action| action["type"] != "fork");
    let date = last_edit.and_then(|action| action["date"].as_i64()).map(Timestamp);
    fetch_listed(known, journal, date, 0, now).decision.unwrap()
}

/// The item that is written, its kind, its time and its position.
fn told(decision: &Decision) -> (Option<i64>, ItemKind, Timestamp, Placement) {
    let ItemPlan::Write(ItemSpec { item, kind, at, placement, .. }) = decision.item else {
        panic!("no item is written: {decision:?}")
    };
    (item, kind, at, placement)
}

fn two_sessions() -> (Vec<Value>, Known) {
    let journal = vec![create(0), edit(1), edit(100)];
    let known = known(&journal, &[(0, 1), (2, 2)]);
    (journal, known)
}

#[test]
fn the_same_page_changes_nothing() {
    let (journal, known) = two_sessions();
    let decision = fetch(&known, &journal, 900);
    assert_eq!(
        (decision.item, decision.keeps_stored, decision.lost_items),
        (ItemPlan::Keep(2), false, vec![])
    );
}

#[test]
fn edits_less_than_half_an_hour_apart_are_one_item_for_a_day_at_most() {
    let journal =
        Vec::from_iter([create(0)].into_iter().chain((1..60).map(|step| edit(29 * step))));
    let after = |seen: usize, now| {
        fetch(&known(&journal[..seen], &[(0, seen - 1)]), &journal[..=seen], now)
    };
    assert_eq!(told(&after(2, 59)), (Some(0), ItemKind::Created, minute(58), Placement::Top));
    assert_eq!(told(&after(49, 1430)).0, Some(0));
    assert_eq!(told(&after(50, 1451)), (None, ItemKind::Edited, minute(1450), Placement::Top));
}

#[test]
fn a_long_pause_between_unseen_edits_makes_a_new_item() {
    let journal = [create(0), edit(1), edit(600)];
    let decision = fetch(&known(&journal[..1], &[(0, 0)]), &journal, 601);
    assert_eq!(told(&decision), (None, ItemKind::Edited, minute(600), Placement::Top));
}

#[test]
fn all_of_a_new_page_is_news_back_to_its_fork_and_a_late_find_keeps_its_own_time() {
    let new = |journal: &[Value]| told(&fetch(&Known::default(), journal, 9000));
    assert_eq!(
        new(&[create(0), edit(100)]),
        (None, ItemKind::Created, minute(100), Placement::Top)
    );
    assert_eq!(new(&[create(0), fork(50), edit(2000)]).1, ItemKind::Forked);
    assert_eq!(new(&[create(99_000_000)]).2, minute(9000));
    assert_eq!(new(&[]), (None, ItemKind::Created, minute(9000), Placement::Top));
}

#[test]
fn other_text_under_the_same_journal_is_shown_and_is_no_news() {
    let (mut journal, known) = two_sessions();
    journal[2]["item"]["text"] = "Replaced on the server".into();
    let decision = fetch(&known, &journal, 900);
    assert_eq!(told(&decision), (Some(2), ItemKind::Edited, minute(100), Placement::Unmoved));
    assert!(!decision.keeps_stored);
}

#[test]
fn a_page_behind_its_sitemap_is_fetched_again_and_at_last_taken_as_it_is() {
    let (journal, known) = two_sessions();
    let attempt = |attempts| fetch_listed(&known, &journal, Some(minute(200)), attempts, 201);
    assert_eq!(attempt(5), Meaning { decision: None, is_lagging: true });
    assert!(!attempt(6).is_lagging && attempt(6).decision.unwrap().item == ItemPlan::Keep(2));
}

#[test]
fn a_page_that_has_gone_back_loses_items_quietly_and_gets_them_back_quietly() {
    let (journal, fuller) = two_sessions();
    let back = fetch(&fuller, &journal[..2], 900);
    assert_eq!((back.item, back.lost_items, back.keeps_stored), (ItemPlan::Keep(0), vec![2], true));

    let trace = stored(&journal).page.journal.iter().map(|action| action.fingerprint()).collect();
    let mut shorter = known(&journal[..2], &[(0, 1)]);
    shorter.items.push(KnownItem { is_lost: true, ..fuller.items[1].clone() });
    shorter.earlier.push(EarlierPage { id: 7, trace });
    let again = fetch(&shorter, &journal, 901);
    assert_eq!(
        (again.item, again.returned_items, again.dropped_pages),
        (ItemPlan::Keep(2), vec![2], vec![7])
    );
    assert!(!again.keeps_stored);
}

#[test]
fn a_page_that_has_gone_back_before_its_only_item_keeps_that_item_at_its_own_date() {
    let (journal, _) = two_sessions();
    let decision = fetch(&known(&journal, &[(2, 2)]), &journal[..2], 900);
    assert_eq!(told(&decision), (Some(2), ItemKind::Created, minute(1), Placement::OwnTime));
    assert!(decision.lost_items.is_empty());
}

#[test]
fn a_restored_page_that_was_edited_since_tells_only_its_new_actions() {
    let decision = fetch(&two_sessions().1, &[create(0), edit(1), edit(800)], 900);
    assert_eq!(told(&decision), (None, ItemKind::Edited, minute(800), Placement::Top));
    assert_eq!((decision.lost_items, decision.keeps_stored), (vec![2], true));
}

#[test]
fn a_fork_over_a_page_keeps_its_items_and_the_page_too_unless_the_copy_contains_it() {
    let (journal, known) = two_sessions();
    for (copy, is_kept) in
        [(vec![create(-50), edit(-49)], true), ([journal, vec![edit(300)]].concat(), false)]
    {
        let decision = fetch(&known, &[copy, vec![fork(800)]].concat(), 900);
        assert_eq!(told(&decision), (None, ItemKind::Forked, minute(800), Placement::Top));
        assert_eq!((decision.lost_items, decision.keeps_stored), (vec![], is_kept));
    }
}

#[test]
fn a_page_with_no_shared_history_stands_alone() {
    let decision = fetch(&two_sessions().1, &[create(800), edit(801)], 900);
    assert_eq!(told(&decision), (None, ItemKind::Created, minute(801), Placement::Top));
    assert_eq!((decision.lost_items, decision.keeps_stored), (vec![0, 2], true));
}

#[test]
fn a_partial_page_counts_as_continued_unless_it_had_been_withheld() {
    for (is_withheld, lost) in [(false, vec![]), (true, vec![0, 2])] {
        let mut known = Known { is_withheld, ..two_sessions().1 };
        known.stored.as_mut().unwrap().completeness = Completeness::Summary;
        assert_eq!(fetch(&known, &[create(800), edit(801)], 900).lost_items, lost);
    }
}

#[test]
fn only_the_last_five_earlier_pages_are_kept() {
    let earlier = (1..=5).map(|id| EarlierPage { id, trace: vec![id] }).collect();
    let known = Known { earlier, ..two_sessions().1 };
    assert_eq!(fetch(&known, &[create(800)], 900).dropped_pages, [1]);
}

/// The trace with which a page that has this journal is kept as an earlier one.
fn trace_of(journal: &[Value]) -> Vec<i64> {
    vec![stored(journal).page.fingerprint()]
}

#[test]
fn an_earlier_page_whose_journal_tells_nothing_is_dropped_only_for_the_same_story() {
    let undated = |text: &str| json!({"type": "create", "item": {"id": "a", "text": text}});
    let journal = [undated("New"), edit(1)];
    let mut known = known(&journal, &[(1, 1)]);
    known.earlier.push(EarlierPage { id: 7, trace: trace_of(&[undated("Old")]) });
    let edited = [undated("New"), edit(1), edit(100)];
    assert_eq!(fetch(&known, &edited, 101).dropped_pages, [0; 0]);
    assert_eq!(fetch(&known, &[undated("Old")], 101).dropped_pages, [7]);
}

#[test]
fn a_withheld_page_that_is_blank_or_was_left_out_does_not_return_as_another() {
    let blank = StoredPage { completeness: Completeness::Summary, ..stored(&[]) };
    let left_out = StoredPage { completeness: Completeness::LeftOut, ..stored(&[]) };
    for stored in [blank, left_out] {
        let known =
            Known { stored: Some(stored), is_withheld: true, date: None, ..two_sessions().1 };
        let decision = fetch_listed(&known, &[create(500)], None, 0, 501).decision.unwrap();
        assert_eq!((decision.starts_afresh, decision.lost_items), (true, vec![0, 2]));
    }
}

#[test]
fn a_page_with_no_journal_is_kept_if_its_successor_was_created_anew() {
    let known = Known { stored: Some(stored(&[])), ..known(&[create(0)], &[(0, 0)]) };
    assert!(fetch(&known, &[create(500), edit(501)], 502).keeps_stored);
    assert!(!fetch(&known, &[edit(501)], 502).keeps_stored);
}

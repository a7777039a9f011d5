//! Pages, with every oddity that real wikis hold.

use std::time::Duration;

use proptest::{collection::vec, prelude::*};
use protocol::{Malformed, page::Page, picture};
use serde_json::json;

use crate::{host, page, strategies::*};

#[test]
fn what_is_no_page_names_its_fault() {
    let fault = |body: &str| Page::parse(body.as_bytes()).unwrap_err();
    assert_eq!(fault(""), Malformed::Empty);
    assert_eq!(fault("<html>"), Malformed::Html);
    assert_eq!(fault(r#"{"title":"Seeds","story":[{"#), Malformed::Truncated);
    assert_eq!(fault(r#"{"error":"gone"}"#), Malformed::Shape("a wiki page"));
    assert_eq!(fault(r#"["Seeds",[],[]]"#), Malformed::Shape("a wiki page"));
}

#[test]
fn null_items_and_odd_ids_cost_nothing_else() {
    let page = page(json!({"title": 1984, "journal": null, "story": [
        null, "stray", {"id": 7, "type": "paragraph", "text": "one"},
        {"text": "two"}, {"id": 7, "type": "frame", "text": ["three"]},
    ]}));
    let items: Vec<_> = page.story.iter().map(|item| [&item.id, &item.kind, &item.text]).collect();
    assert_eq!(items, [["7", "paragraph", "one"], ["", "paragraph", "two"], ["7", "frame", ""]]);
    assert_eq!(page.title.as_deref(), Some("1984"));
}

#[test]
fn a_login_stand_in_is_told_from_a_page_about_logins() {
    assert!(page(json!({"title": "Login Required", "story": []})).wants_login());
    let written = json!({"title": "Login Required", "journal": [{"type": "create", "date": 1}]});
    assert!(!page(written).wants_login());
}

#[test]
fn the_opening_is_the_first_item_with_something_to_show() {
    let page = page(json!({"story": [
        {"type": "factory"}, {"type": "pagefold", "text": "notes"}, {"text": " \n"},
        {"type": "html", "text": "<script>run()</script><hr>"}, {"text": "At [[Last]]."},
        {"type": "reference", "site": "Bo.Example.", "title": "Bees", "text": "They dance."},
        {"type": "roster", "text": "ann.example"},
    ]}));
    assert_eq!(page.first_content().unwrap().text, "At [[Last]].");
    assert_eq!(page.plain_text(), "At Last.\nBees – They dance.\nann.example");
    assert_eq!(page.referenced_sites().collect::<Vec<_>>(), [&host("bo.example")]);
    assert_eq!(page.rosters().collect::<Vec<_>>(), ["ann.example"]);
}

#[test]
fn an_opening_goes_on_to_something_worth_reading() {
    let opening = |story| {
        page(json!({"story": story})).opening("http://bo.example/view/odd").html.into_string()
    };
    let long = "Bees dance. ".repeat(20);
    let story = json!([{"text": "..."}, {"type": "code", "text": "html"}, {"type": "image", "caption": "files/12.gif"}, {"text": "From a book:"}, {"text": long}, {"text": "More."}]);
    assert_eq!(opening(story), format!("<p>From a book:</p><p>{}</p>", long.trim()));
    assert_eq!(
        opening(json!([{"type": "code", "text": "a < b"}])),
        "<pre><code>a &lt; b</code></pre>"
    );
    assert_eq!(opening(json!([{"type": "factory"}, {"type": "radar"}])), "<em>radar</em>");
    assert_eq!(opening(json!([{"type": "factory"}])), "");
}

#[test]
fn a_huge_inline_image_is_named_by_its_hash_and_not_parsed_with_its_page() {
    let url = format!("data:image/png;base64,iVBORw0KGgoA{}", "AAAA".repeat(650_000));
    let body = json!({"story": [
        {"type": "image", "id": 1, "url": url, "caption": "A hive"},
        {"type": "image", "id": "far", "url": "/assets/hive.jpg"},
        {"type": "video", "id": "film", "url": "/film"},
    ]});
    let (source, pictures) = protocol::source::Source::split(body.to_string().as_bytes()).unwrap();
    let page = source.page().unwrap();
    assert!(format!("{page:?}").len() < 1000);
    let addresses = Vec::from_iter(page.story.iter().flat_map(|item| item.picture_addresses()));
    let [inline, far] = &addresses[..] else { panic!("{addresses:?}") };
    assert_eq!(
        picture::media_type(&pictures[picture::archived_hash(inline).unwrap()]),
        Some("image/png")
    );
    assert_eq!(far, "/assets/hive.jpg");
    assert_eq!(picture::media_type(b"<svg onload='run()'/>"), None);
}

const WORDS: &[&str] = &[
    "type",
    "id",
    "text",
    "item",
    "date",
    "site",
    "fork",
    "story",
    "create",
    "add",
    "edit",
    "remove",
    "move",
    "html",
    "markdown",
    "reference",
    "ann.example",
];

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_story_and_journal_make_a_page_that_can_be_stored(
        story in vec(json_with(WORDS), 0..4),
        journal in vec(json_with(WORDS), 0..4),
    ) {
        let page = page(json!({"title": "Odd", "story": story, "journal": journal}));
        let sessions = page.own_sessions(&host("bo.example"), Duration::from_secs(1800));
        let changes = page.changes(sessions.last().map_or(0, |(last, _)| last.actions.start)).list;
        prop_assert!(changes.len() <= page.story.len() + page.journal.len());
        let opening = page.opening("http://bo.example/view/odd").html;
        prop_assert!(!(page.plain_text() + opening.as_str()).contains('\0'));
    }
}

#[test]
fn a_page_past_the_limits_is_read_as_far_as_they_go() {
    let story = vec![serde_json::json!({"type": "paragraph", "text": "Again."}); 10_001];
    let journal = vec![serde_json::json!({"type": "edit"}); 100_001];
    let page = crate::page(serde_json::json!({"story": story, "journal": journal}));
    assert_eq!((page.story.len(), page.journal.len()), (10_000, 100_000));
}

#[test]
fn a_journal_that_creates_a_huge_story_again_and_again_is_read_only_so_far() {
    let create = json!({"type": "create", "item": {"story": vec![json!({}); 10_000]}});
    assert_eq!(page(json!({"title": "T", "journal": vec![create; 30]})).journal.len(), 20);
}

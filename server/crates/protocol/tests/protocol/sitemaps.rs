//! Sitemaps, with every oddity that real wikis send.

use proptest::{collection::vec, prelude::*};
use protocol::{
    Malformed, Timestamp,
    sitemap::{Entry, MOST_PAGES, Sitemap},
};
use serde_json::json;

use crate::strategies::*;

fn entries(body: &str) -> Vec<Entry> {
    match Sitemap::parse(body.as_bytes()).unwrap() {
        Sitemap::Pages { entries, .. } => entries,
        other => panic!("it lists no pages: {other:?}"),
    }
}

#[test]
fn a_sitemap_cut_at_any_byte_is_truncated_and_never_empty() {
    let whole =
        r#"[{"slug":"seeds","title":"Sé\u00e9ds","date":1.7e12,"links":{"a":null}}, {"slug":"b"}]"#;
    assert_eq!(entries(whole).len(), 2);
    for end in 1..whole.len() {
        assert_eq!(Sitemap::parse(&whole.as_bytes()[..end]), Err(Malformed::Truncated), "{end}");
    }
}

#[test]
fn answers_that_list_no_pages_are_told_apart() {
    assert_eq!(Sitemap::parse(br#"["Login Required"]"#), Ok(Sitemap::LoginRequired));
    assert_eq!(entries("\u{feff} []\n"), []);
    assert_eq!(Sitemap::parse(b""), Err(Malformed::Empty));
    assert_eq!(Sitemap::parse(b"\n<!doctype html><h1>For sale"), Err(Malformed::Html));
    assert_eq!(Sitemap::parse(br#"{"error":"no"}"#), Err(Malformed::Shape("a sitemap")));
    assert_eq!(Sitemap::parse(b"[1,2]"), Err(Malformed::Shape("a sitemap")));
    assert!(matches!(Sitemap::parse(b"Bad Gateway"), Err(Malformed::Syntax(_))));
}

#[test]
fn a_date_may_be_missing_a_string_in_seconds_or_centuries_ahead() {
    let read = entries(
        r#"[{"slug":"a"}, {"slug":"b","date":null}, {"slug":"c","date":"1700000000000"},
            {"slug":"d","date":1700000000}, {"slug":"e","date":15368000000000}, {"slug":"f","date":{}}]"#,
    );
    let dates: Vec<_> = read.iter().map(|entry| entry.date).collect();
    let (usual, far) = (Some(Timestamp(1_700_000_000_000)), Some(Timestamp(15_368_000_000_000)));
    assert_eq!(dates, [None, None, usual, usual, far, None]);
    assert_eq!(read[3].date_text.as_deref(), Some("1700000000"));
}

#[test]
fn a_lone_surrogate_or_a_control_character_costs_only_itself() {
    let read =
        entries(r#"[{"slug":"a","title":"A\u0000\udc00 B","synopsis":"\ud83c\udf31 cut \ud83c"}]"#);
    assert_eq!((read[0].title.as_str(), read[0].synopsis.as_str()), ("A B", "🌱 cut "));
}

#[test]
fn odd_entries_cost_only_themselves() {
    let body =
        br#"[null, {"slug":"---"}, {"slug":"a b"}, {"title":"x"}, {"slug":7}, {"slug":"---"}]"#;
    let Ok(Sitemap::Pages { entries, unusable }) = Sitemap::parse(body) else { panic!() };
    let titles: Vec<_> = entries.iter().map(|entry| entry.title.as_str()).collect();
    assert_eq!((titles, unusable), (vec!["---", "7"], 3));
}

#[test]
fn an_undated_entry_still_shows_a_change() {
    let fingerprint =
        |text| entries(&json!([{"slug": "a", "synopsis": text}]).to_string())[0].fingerprint;
    assert_eq!(fingerprint("one"), fingerprint("one"));
    assert_ne!(fingerprint("one"), fingerprint("two"));
}

#[test]
fn deep_nesting_is_skipped_and_endless_lists_are_refused() {
    let deep =
        format!(r#"[{{"slug":"a","links":{}{}}}]"#, "[".repeat(200_000), "]".repeat(200_000));
    assert_eq!(entries(&deep).len(), 1);
    let long: Vec<_> = (0..=MOST_PAGES).map(|slug| format!(r#"{{"slug":{slug}}}"#)).collect();
    let long = format!("[{}]", long.join(","));
    assert_eq!(Sitemap::parse(long.as_bytes()), Err(Malformed::TooLong(MOST_PAGES)));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_good_entry_survives_any_neighbours(odd in vec(json_with(&["slug", "title", "date", "synopsis"]), 0..4)) {
        let listed: Vec<_> = odd.into_iter().chain([json!({"slug": "good"})]).collect();
        prop_assert_eq!(entries(&json!(listed).to_string()).pop().unwrap().title, "good");
    }
}

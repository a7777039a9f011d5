//! Search terms and snippets.

use proptest::prelude::*;
use protocol::search::{Clause, Entry, Query};

use crate::strategies::*;

fn finds(typed: &str, text: &str) -> bool {
    Query::parse(typed).matches(&Entry::new("", text))
}

#[test]
fn search_ignores_case_accents_and_english_endings() {
    for (typed, text) in [
        ("CREME", "Crème brûlée"),
        ("crème", "cre\u{300}me"),
        ("strasse", "Straße"),
        ("gardens", "gardening"),
        ("ΟΔΟΣ", "οδός"),
        ("東京", "私は東京に住む"),
        ("\"frame\" (cold*)", "a cold-frame"),
    ] {
        assert!(finds(typed, text), "{typed}");
    }
}

#[test]
fn every_word_must_be_there_and_no_word_finds_nothing() {
    assert!(!finds("cold frame", "a cold night"));
    assert!(!finds("*\"'", "a cold night"));
}

#[test]
fn a_snippet_shows_where_the_words_stand_together_and_marks_a_phrase_whole() {
    let text = format!("A cold day. {}Build a cold frame. It is cold.", "word ".repeat(200));
    let snippet = |typed| Query::parse(typed).snippet(&text).unwrap().into_string();
    assert!(snippet("frame cold").contains("<mark>cold</mark> <mark>frame</mark>"));
    assert!(snippet("\"cold frame\"").ends_with("<mark>cold frame</mark>. It is cold."));
}

#[test]
fn a_snippet_marks_every_hit_and_escapes_the_rest() {
    let snippet = Query::parse("seed").snippet("<b>Seeds</b> & a seed.").unwrap();
    assert_eq!(
        snippet.as_str(),
        "&lt;b&gt;<mark>Seeds</mark>&lt;/b&gt; &amp; a <mark>seed</mark>."
    );
    assert_eq!(Query::parse("frost").snippet("Seeds"), None);
}

#[test]
fn a_snippet_of_a_long_text_is_the_part_around_the_first_hit() {
    let text = format!("{0}frost {0}", "word ".repeat(500));
    let snippet = Query::parse("frost").snippet(&text).unwrap().into_string();
    assert!(snippet.starts_with("… word") && snippet.ends_with("word …") && snippet.len() < 320);
    assert!(snippet.contains("<mark>frost</mark>"));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_query_is_letters_and_digits_and_finds_its_own_text(text in awkward_text()) {
        let query = Query::parse(&text);
        let is_plain = |term: &str| !term.is_empty() && term.chars().all(|c| c.is_alphanumeric() || !c.is_ascii());
        prop_assert!(query.clauses().iter().flat_map(Clause::terms).all(is_plain));
        let leaves_out = text.split_whitespace().any(|word| word.starts_with('-'));
        prop_assume!(!leaves_out);
        prop_assert_eq!(finds(&text, &text), !query.clauses().is_empty());
        let snippet = query.snippet(&text).unwrap_or_default().into_string();
        prop_assert_eq!(snippet.contains("<mark>"), !query.clauses().is_empty());
        prop_assert!(!snippet.replace("<mark>", "").replace("</mark>", "").contains('<'));
    }
}

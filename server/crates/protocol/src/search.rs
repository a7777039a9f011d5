//! Words for search. The index, the query, live matching and highlighting all fold text here,
//! so they agree with each other and across databases.

use std::{collections::HashSet, ops::Range};

use html_escape::encode_text;
use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use crate::SafeHtml;

const MOST_TERMS: usize = 16;
const LONGEST_WORD: usize = 64;

/// What someone typed, as terms that must all be present. Terms hold only letters and digits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Query(Vec<String>);

/// The distinct terms of a text.
pub fn terms(text: &str) -> HashSet<String> {
    let spellings: HashSet<&str> = words(text).map(|word| &text[word]).collect();
    spellings.into_iter().filter_map(term).collect()
}

impl Query {
    pub fn parse(typed: &str) -> Self {
        Self(words(typed).filter_map(|word| term(&typed[word])).take(MOST_TERMS).collect())
    }

    pub fn terms(&self) -> &[String] {
        &self.0
    }

    /// A query without any word matches nothing.
    pub fn matches(&self, terms: &HashSet<String>) -> bool {
        !self.0.is_empty() && self.0.iter().all(|term| terms.contains(term))
    }

    /// Folding and stemming are dear, and neither changes the first letter of a word in ASCII.
    fn may_hold(&self, word: &str) -> bool {
        let first = word.as_bytes()[0].to_ascii_lowercase();
        !first.is_ascii() || self.0.iter().any(|term| term.as_bytes().first() == Some(&first))
    }

    /// A few dozen words around the first hit, with every hit marked.
    pub fn snippet(&self, text: &str) -> Option<SafeHtml> {
        const WORDS_BEFORE: usize = 12;
        const WORDS_SHOWN: usize = 44;
        let is_hit = |word: &Range<usize>| {
            let word = &text[word.clone()];
            self.may_hold(word) && term(word).is_some_and(|term| self.0.contains(&term))
        };
        let skipped = words(text).position(|word| is_hit(&word))?.saturating_sub(WORDS_BEFORE);
        let mut shown = words(text).skip(skipped).peekable();
        let mut written = if skipped == 0 { 0 } else { shown.peek()?.start };
        let mut html = String::from(if skipped == 0 { "" } else { "… " });
        for word in shown.by_ref().take(WORDS_SHOWN) {
            let (open, close) = if is_hit(&word) { ("<mark>", "</mark>") } else { ("", "") };
            html.extend([
                &encode_text(&text[written..word.start]),
                open,
                &encode_text(&text[word.clone()]),
                close,
            ]);
            written = word.end;
        }
        html.push_str(&if shown.next().is_some() {
            " …".into()
        } else {
            encode_text(&text[written..])
        });
        Some(SafeHtml::from_escaped(html))
    }
}

fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    // Chinese and Japanese are written without spaces, so each character counts as a word.
    let stands_alone = |c: char| matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}');
    let mut chars = text.char_indices().peekable();
    std::iter::from_fn(move || {
        let (start, first) = chars.find(|(_, c)| c.is_alphanumeric())?;
        let continues = |c: char| {
            is_combining_mark(c) || c.is_alphanumeric() && !stands_alone(c) && !stands_alone(first)
        };
        while chars.next_if(|(_, c)| continues(*c)).is_some() {}
        Some(start..chars.peek().map_or(text.len(), |(at, _)| *at))
    })
}

/// Lower case, without accents, and cut to its English stem.
fn term(word: &str) -> Option<String> {
    let mut folded = String::new();
    for c in word
        .nfkd()
        .flat_map(char::to_lowercase)
        .filter(|c| c.is_alphanumeric() && !is_combining_mark(*c))
        .take(LONGEST_WORD)
    {
        // These have no decomposition.
        match c {
            'ß' => folded.push_str("ss"),
            'æ' => folded.push_str("ae"),
            'œ' => folded.push_str("oe"),
            'ø' => folded.push('o'),
            'ł' => folded.push('l'),
            'đ' => folded.push('d'),
            'ı' => folded.push('i'),
            'ς' => folded.push('σ'),
            _ => folded.push(c),
        }
    }
    (!folded.is_empty()).then(|| Stemmer::create(Algorithm::English).stem(&folded).into_owned())
}

/// What the index holds for a page: its terms, between spaces.
pub fn index_entry(title: &str, text: &str) -> String {
    terms(&format!("{title} {text}")).into_iter().collect::<Vec<_>>().join(" ")
}

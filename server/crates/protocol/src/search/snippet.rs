//! The part of a text that best shows why it was found.

use std::{collections::HashMap, ops::Range};

use html_escape::encode_text;

use super::{
    query::{Clause, Query},
    words::{BREAK, Word, fold, stem, words},
};
use crate::{pages::html::SafeHtml, text::shorten};

/// How much text is shown before the best hit (`BEFORE`) and in all (`SHOWN`). Both are in bytes,
/// which also suits scripts with three bytes to a character.
const BEFORE: usize = 70;
const SHOWN: usize = 260;
/// The best passage is looked for among this many hits of each clause.
const MOST_HITS: usize = 30;

/// A word of the text with its folded and stemmed forms, which are `None` if it cannot be part of a
/// hit.
type Read<'a> = (&'a Word<'a>, Option<&'a (String, String)>);

impl Clause {
    /// Returns the byte range that this clause matches, if a match begins at the first of `words`.
    fn span(&self, words: &[Read<'_>]) -> Option<Range<usize>> {
        let (mut last, (folded, stem)) = (words[0].0, words[0].1?);
        match self {
            Self::Prefix(start) => folded.starts_with(start).then_some(())?,
            Self::AnyOf(terms) => terms.contains(stem).then_some(())?,
            Self::Either(_) | Self::Not(_) => return None,
            Self::Phrase(terms) => {
                let mut words = words.iter();
                let mut may_break = true;
                for term in terms {
                    if term != BREAK {
                        let fits = |(word, forms): &&Read<'_>| {
                            (may_break || !word.follows_a_break)
                                && forms.is_some_and(|(_, stem)| stem == term)
                        };
                        last = words.next().filter(fits)?.0;
                    }
                    may_break = term == BREAK;
                }
            }
        }
        Some(words[0].0.range.start..last.range.end)
    }
}

impl Query {
    fn leaves(&self) -> impl Iterator<Item = &Clause> {
        self.clauses().iter().flat_map(Clause::leaves)
    }

    /// Returns the folded and stemmed forms of the words that could match. Both steps are expensive
    /// and neither changes an ASCII first letter, so a word is skipped if no term begins with its
    /// letter.
    fn forms<'a>(&self, words: &[Word<'a>]) -> HashMap<&'a str, (String, String)> {
        let starts = self.leaves().flat_map(|clause| match clause {
            Clause::Either(_) | Clause::Not(_) => &[],
            Clause::Prefix(start) => std::slice::from_ref(start),
            Clause::Phrase(terms) | Clause::AnyOf(terms) => terms,
        });
        let initials: Vec<u8> = starts.filter_map(|term| term.bytes().next()).collect();
        let mut forms = HashMap::new();
        for word in words {
            let first = word.text.as_bytes()[0].to_ascii_lowercase();
            if !first.is_ascii() || initials.contains(&first) {
                forms.entry(word.text).or_insert_with(|| (fold(word.text), stem(&fold(word.text))));
            }
        }
        forms
    }

    /// Returns the snippet, or the start of the text if only the title matched.
    pub fn snippet_or_start(&self, text: &str) -> SafeHtml {
        let start = || SafeHtml::from_escaped(encode_text(&shorten(text, SHOWN)).into_owned());
        self.snippet(text).unwrap_or_else(start)
    }

    /// Returns a few dozen words around the passage where the most clauses match together, with
    /// every hit marked.
    pub fn snippet(&self, text: &str) -> Option<SafeHtml> {
        let words: Vec<Word<'_>> = words(text).collect();
        let forms = self.forms(&words);
        let read: Vec<Read<'_>> = words.iter().map(|word| (word, forms.get(word.text))).collect();
        let spans = |clause: &Clause, within: Range<usize>| -> Vec<Range<usize>> {
            within.filter_map(|at| clause.span(&read[at..])).take(MOST_HITS).collect()
        };
        let hits: Vec<_> = self.leaves().map(|clause| spans(clause, 0..words.len())).collect();
        let clauses_near = |start: usize| {
            let is_near = |hit: &Range<usize>| (start..start + SHOWN - BEFORE).contains(&hit.start);
            hits.iter().filter(|hits| hits.iter().any(is_near)).count()
        };
        let best = hits
            .iter()
            .flatten()
            .max_by_key(|hit| (clauses_near(hit.start), usize::MAX - hit.start))?;

        let first = words.partition_point(|word| word.range.start + BEFORE < best.start);
        let start = if first == 0 { 0 } else { words[first].range.start };
        let past = words.partition_point(|word| word.range.start < (start + SHOWN).max(best.end));
        let end = if past == words.len() { text.len() } else { words[past - 1].range.end };
        let mut marks: Vec<_> =
            self.leaves().flat_map(|clause| spans(clause, first..past)).collect();
        marks.sort_by_key(|mark| mark.start);

        let mut html = String::from(if first == 0 { "" } else { "… " });
        let mut written = start;
        for mark in marks {
            let mark = mark.start.max(written)..mark.end.min(end);
            if !mark.is_empty() {
                html.extend([
                    &*encode_text(&text[written..mark.start]),
                    "<mark>",
                    &encode_text(&text[mark.clone()]),
                    "</mark>",
                ]);
                written = mark.end;
            }
        }
        html.extend([
            &*encode_text(&text[written..end]),
            if end == text.len() { "" } else { " …" },
        ]);
        Some(SafeHtml::from_escaped(html))
    }
}

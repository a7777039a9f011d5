//! A query's words, and what they may have been meant as. There is no dictionary: the index is asked
//! for every word that is one slip away, and the correction is read from a page that it finds.

use std::{collections::BTreeSet, ops::Range};

use super::{
    query::{Clause, MOST_CLAUSES, tokens},
    words::{IN_TITLE, fold, stem, title_term, words},
};
use crate::text::{is_spaceless, one_line};

const LONGEST_VARIED: usize = 24;
const ALPHABETS: [(char, char); 3] = [('a', 'z'), ('а', 'я'), ('α', 'ω')];

/// A query as it was typed.
pub struct Typed<'a> {
    text: &'a str,
    /// The place and the folded form of each word that a page must hold.
    words: Vec<(Range<usize>, String)>,
}

/// Returns the words that differ by one letter more, less or changed, or by two that are swapped.
/// A number is never a slip for another.
fn neighbours(word: &str) -> BTreeSet<String> {
    let letters = Vec::from_iter(word.chars());
    let mut all = BTreeSet::new();
    if letters.len() > LONGEST_VARIED || !letters.iter().any(|it| it.is_alphabetic()) {
        return all;
    }
    let own = ALPHABETS
        .into_iter()
        .filter(|(first, last)| letters.iter().any(|it| (first..=last).contains(&it)));
    let alphabet = Vec::from_iter(own.flat_map(|(first, last)| first..=last));
    for at in 0..=letters.len() {
        let (head, tail) = letters.split_at(at);
        let mut add = |middle: &[char], skipped: usize| {
            all.extend(
                tail.get(skipped..)
                    .map(|tail| String::from_iter(head.iter().chain(middle).chain(tail))),
            );
        };
        add(&[], 1);
        if let [one, other, ..] = tail {
            add(&[*other, *one], 2);
        }
        for letter in &alphabet {
            add(&[*letter], 0);
            add(&[*letter], 1);
        }
    }
    all.retain(|other| other != word && !other.is_empty());
    all
}

impl<'a> Typed<'a> {
    /// Returns `None` for a query that is not corrected: a long one, one with a prefix, or one in a
    /// script without spaces.
    pub fn new(text: &'a str) -> Option<Self> {
        let wanted = tokens(text).into_iter().filter(|token| !token.is_excluded && !token.is_or());
        let found = wanted.flat_map(|token| {
            words(token.text).map(move |it| {
                (token.start + it.range.start..token.start + it.range.end, fold(it.text))
            })
        });
        let words = Vec::from_iter(found.filter(|(_, folded)| !folded.is_empty()));
        let is_plain = !text.contains(|c| c == '*' || is_spaceless(c));
        (is_plain && (1..=MOST_CLAUSES).contains(&words.len())).then_some(Self { text, words })
    }

    /// Returns one clause for each word.
    pub fn clauses(&self) -> Vec<Clause> {
        self.words.iter().map(|(_, folded)| Clause::Phrase(vec![stem(folded)])).collect()
    }

    /// Returns clauses for the pages that hold all the words, with a neighbour in the place of each
    /// suspect. Returns `None` if a suspect has no neighbours.
    pub fn varying(&self, suspects: &[usize], in_titles: bool) -> Option<Vec<Clause>> {
        let mut clauses = self.clauses();
        for &index in suspects {
            let others = Some(neighbours(&self.words[index].1)).filter(|all| !all.is_empty())?;
            clauses[index] = Clause::AnyOf(others.into_iter().collect());
        }
        Some(if in_titles {
            clauses.iter().flat_map(|it| it.signed(IN_TITLE)).collect()
        } else {
            clauses
        })
    }

    /// Returns what each text makes of the query, if it has a neighbour of each suspect, and whether
    /// that is the whole of the text.
    pub fn as_in(&self, suspects: &[usize], texts: &[String]) -> Vec<(String, bool)> {
        let neighbours =
            Vec::from_iter(suspects.iter().map(|index| neighbours(&self.words[*index].1)));
        let is_typed = |folded: &str| self.words.iter().any(|word| word.1 == folded);
        let corrected = |text: &String| {
            let mut query = self.text.to_owned();
            for (index, neighbours) in suspects.iter().zip(&neighbours).rev() {
                let near = words(text).filter(|word| neighbours.contains(&fold(word.text)));
                let meant = near.min_by_key(|word| is_typed(&fold(word.text)))?;
                query.replace_range(self.words[*index].0.clone(), &meant.text.to_lowercase());
            }
            let is_whole = title_term(&query) == title_term(text);
            Some((query, is_whole))
        };
        texts.iter().filter_map(corrected).collect()
    }

    pub fn without(&self, index: usize) -> String {
        let (before, after) =
            (&self.text[..self.words[index].0.start], &self.text[self.words[index].0.end..]);
        // A hyphen that is left at the start of a word would exclude it.
        one_line(&format!("{before} {}", after.trim_start_matches('-')))
    }
}

//! Cutting a text into words, and folding each into a term.

use std::{borrow::Cow, ops::Range};

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use crate::text::is_spaceless;

const LONGEST_WORD: usize = 64;
const MOST_PARTS: usize = 4;
/// A British spelling, its American one, and how many letters must come before it. That keeps
/// "four" apart from "for", and "prise" from "prize".
const SPELLINGS: [(&str, &str, usize); 5] = [
    ("our", "or", 3),
    ("ise", "ize", 4),
    ("ising", "izing", 4),
    ("isation", "ization", 4),
    ("yse", "yze", 4),
];
/// The term between two words that no phrase may join. No word can contain it, or the signs below.
pub(super) const BREAK: &str = "¶";
/// The sign put before a term from the title.
pub(super) const IN_TITLE: char = '§';
/// The sign put before a term that opens the page or occurs often.
pub(super) const PROMINENT: char = '†';

/// A word of a text. In a script without spaces each character is a `Word`, and what readers call a
/// word is a phrase.
pub(super) struct Word<'a> {
    pub text: &'a str,
    pub range: Range<usize>,
    /// Whether a newline precedes this word, or any gap between two characters of a script without
    /// spaces.
    pub follows_a_break: bool,
    /// Whether this word and the one before are adjacent characters of a script without spaces.
    pub is_joined: bool,
    /// Whether only a hyphen or an apostrophe parts this word from the one before.
    pub is_glued: bool,
}

pub(super) fn words(text: &str) -> impl Iterator<Item = Word<'_>> {
    // Besides combining marks, these are the half-width voicing marks, and the vowels and finals of
    // decomposed Hangul. Invisible signs, such as a soft hyphen, end no word either.
    let is_a_mark = |c: char| {
        !c.is_ascii()
            && (is_combining_mark(c)
                || matches!(c, '\u{ff9e}' | '\u{ff9f}' | '\u{1160}'..='\u{11ff}' | '\u{ad}' | '\u{200b}'..='\u{200d}' | '\u{2060}'))
    };
    let mut chars = text.char_indices().peekable();
    let mut end = 0;
    let mut was_spaceless = false;
    std::iter::from_fn(move || {
        let (start, first) = chars.find(|(_, c)| c.is_alphanumeric())?;
        let stands_alone = is_spaceless(first);
        while chars
            .next_if(|&(_, c)| {
                is_a_mark(c) || !stands_alone && c.is_alphanumeric() && !is_spaceless(c)
            })
            .is_some()
        {}
        // The signs of C++ and C# are part of those names.
        let (letters, rest) =
            text[start..].split_at(chars.peek().map_or(text.len(), |it| it.0) - start);
        if letters.len() == 1
            && first.is_ascii_alphabetic()
            && let Some(after) = rest.strip_prefix("++").or(rest.strip_prefix('#'))
            && !after.starts_with(char::is_alphanumeric)
        {
            chars.nth(rest.len() - after.len() - 1);
        }
        let gap = &text[end..start];
        let is_glued = end > 0
            && !was_spaceless
            && !stands_alone
            && matches!(gap, "-" | "‐" | "‑" | "'" | "’");
        let both_alone = was_spaceless && stands_alone;
        (end, was_spaceless) = (chars.peek().map_or(text.len(), |(at, _)| *at), stands_alone);
        Some(Word {
            text: &text[start..end],
            range: start..end,
            follows_a_break: gap.contains('\n') || both_alone && !gap.is_empty(),
            is_joined: both_alone && gap.is_empty(),
            is_glued,
        })
    })
}

/// Lower-cases a word and drops the marks that writers often leave out: accents, and the vowel
/// points of Hebrew and Arabic. Marks that make a different letter stay, as in バ and パ, or й.
pub(super) fn fold(word: &str) -> String {
    if word.ends_with(['+', '#']) {
        // A term's only ASCII characters are letters and digits.
        return word.to_ascii_lowercase().replace('+', "⁺").replace('#', "♯");
    }
    if word.is_ascii() {
        return word[..word.len().min(LONGEST_WORD)].to_ascii_lowercase();
    }
    let mut folded = String::new();
    for c in word.nfkd().flat_map(char::to_lowercase).take(LONGEST_WORD) {
        match c {
            '\u{306}' if folded.ends_with('и') => folded.push(c),
            '\u{300}'..='\u{36f}'
            | '\u{591}'..='\u{5c7}'
            | '\u{64b}'..='\u{65f}'
            | '\u{670}'
            | '\u{fe00}'..='\u{fe0f}' => {}
            // These have no decomposition.
            'ß' => folded.push_str("ss"),
            'æ' => folded.push_str("ae"),
            'œ' => folded.push_str("oe"),
            'ø' => folded.push('o'),
            'ł' => folded.push('l'),
            'đ' => folded.push('d'),
            'ı' => folded.push('i'),
            'ς' => folded.push('σ'),
            _ if c.is_alphanumeric() || is_combining_mark(c) => folded.push(c),
            _ => {}
        }
    }
    if folded.is_ascii() { folded } else { folded.nfc().collect() }
}

/// A folded word, cut to its English stem. British and American spellings give the same stem.
pub(super) fn stem(folded: &str) -> String {
    let mut spelled = Cow::from(folded);
    for (british, american, after) in SPELLINGS {
        if let Some(at) = spelled.get(after..).and_then(|rest| rest.find(british)) {
            spelled.to_mut().replace_range(after + at..after + at + british.len(), american);
        }
    }
    Stemmer::create(Algorithm::English).stem(&spelled).into_owned()
}

/// Returns the folded form of each run of words that hyphens or apostrophes join, as one word.
pub(super) fn compounds<'a>(words: &'a [Word<'_>]) -> impl Iterator<Item = String> + 'a {
    let runs =
        words.chunk_by(|_, next| next.is_glued).filter(|run| (2..=MOST_PARTS).contains(&run.len()));
    runs.map(|run| run.iter().map(|word| fold(word.text)).collect())
}

/// Returns one term for a whole title. Its words are folded but not stemmed, so their endings
/// matter, but case, spaces and punctuation do not.
pub(super) fn title_term(title: &str) -> String {
    let folded: String = words(title).map(|word| fold(word.text)).collect();
    format!("≡{:x}", crate::text::fingerprint([folded.as_str()]))
}

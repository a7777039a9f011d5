//! Parses a typed query into clauses that must all hold.

use super::{
    entry::Entry,
    keys,
    words::{BREAK, IN_TITLE, PROMINENT, compounds, fold, stem, title_term, words},
};

use crate::Find;

pub(super) const MOST_CLAUSES: usize = 16;
const LONGEST_PHRASE: usize = 32;
/// The shortest prefix, in bytes. A shorter one would match much of the index, so it counts as a
/// whole word.
const SHORTEST_PREFIX: usize = 3;

/// One condition of a query. The only ASCII characters in its terms are letters and digits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Clause {
    /// One term, or several in a row.
    Phrase(Vec<String>),
    Prefix(String),
    AnyOf(Vec<String>),
    /// All the clauses of any one list hold.
    Either(Vec<Vec<Clause>>),
    /// Not all of these hold. It stands only beside another clause of the query itself.
    Not(Vec<Clause>),
}

/// A query of words, `"phrases"`, `prefix*`es, `-exclusions` and `OR`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Query {
    clauses: Vec<Clause>,
    as_a_title: Option<String>,
}

/// The ways in which a page can fit a query better than by merely matching it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    IsTheTitle,
    AllInTitle,
    InARow,
    AllProminent,
    SomeInTitle,
}

impl Fit {
    /// Whether a page that fits in this way is sure to satisfy this clause of the query.
    pub fn implies(self, clause: &Clause) -> bool {
        self != Self::SomeInTitle && matches!(clause, Clause::Phrase(terms) if terms.len() == 1)
    }
}

impl Clause {
    /// Returns one clause for each term, with `sign` before the term, so the terms may match in any
    /// order.
    pub(super) fn signed(&self, sign: char) -> Vec<Self> {
        match self {
            Self::Prefix(start) => vec![Self::Prefix(format!("{sign}{start}"))],
            Self::Phrase(_) => {
                self.terms().map(|term| Self::Phrase(vec![format!("{sign}{term}")])).collect()
            }
            Self::AnyOf(terms) => {
                vec![Self::AnyOf(terms.iter().map(|term| format!("{sign}{term}")).collect())]
            }
            Self::Either(lists) => {
                let signed =
                    |list: &Vec<Self>| list.iter().flat_map(|clause| clause.signed(sign)).collect();
                vec![Self::Either(lists.iter().map(signed).collect())]
            }
            Self::Not(_) => Vec::new(),
        }
    }

    /// Returns the clause's whole terms, leaving out prefixes and breaks.
    pub fn terms(&self) -> impl Iterator<Item = &str> {
        let terms = match self {
            Self::Phrase(terms) | Self::AnyOf(terms) => &terms[..],
            _ => &[],
        };
        terms.iter().map(String::as_str).filter(|term| *term != BREAK)
    }

    /// Returns the plain clauses by which this one can hold.
    pub(super) fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::Either(lists) => lists.iter().flatten().flat_map(Self::leaves).collect(),
            Self::Not(_) => Vec::new(),
            plain => vec![plain],
        }
    }

    /// Returns the clauses for a quoted phrase, or for what stands between two spaces.
    fn all_in(text: &str, is_quoted: bool) -> Vec<Self> {
        let mut clauses = Vec::new();
        let words = Vec::from_iter(words(text).take(2 * LONGEST_PHRASE));
        for run in words.chunk_by(|_, next| next.is_glued && !is_quoted) {
            let before = clauses.len();
            for word in run {
                let folded = fold(word.text);
                let is_a_prefix =
                    !is_quoted && !word.is_joined && text[word.range.end..].starts_with('*');
                match clauses.last_mut() {
                    _ if folded.is_empty() => {}
                    Some(Self::Phrase(terms)) if is_quoted || word.is_joined => {
                        if terms.len() < LONGEST_PHRASE {
                            terms.extend(word.follows_a_break.then(|| BREAK.to_owned()));
                            terms.push(stem(&folded));
                        }
                    }
                    _ if is_a_prefix && folded.len() >= SHORTEST_PREFIX => {
                        clauses.push(Self::Prefix(folded))
                    }
                    _ => clauses.push(Self::Phrase(vec![stem(&folded)])),
                }
            }
            if let Some(whole) = compounds(run).next().filter(|_| clauses.len() > before + 1) {
                let parts = clauses.split_off(before);
                clauses.push(Self::Either(vec![parts, vec![Self::Phrase(vec![stem(&whole)])]]));
            }
        }
        clauses.truncate(MOST_CLAUSES);
        clauses
    }

    fn holds_for(&self, entry: &Entry) -> bool {
        let has = |piece: &str| entry.words.contains(piece) || entry.extra.contains(piece);
        match self {
            Self::Phrase(terms) if terms.len() > 1 => {
                entry.words.contains(&format!(" {} ", terms.join(" ")))
            }
            Self::Phrase(terms) | Self::AnyOf(terms) => {
                terms.iter().any(|term| has(&format!(" {term} ")))
            }
            Self::Prefix(start) => has(&format!(" {start}")),
            Self::Either(lists) => {
                lists.iter().any(|list| list.iter().all(|it| it.holds_for(entry)))
            }
            Self::Not(list) => !list.iter().all(|clause| clause.holds_for(entry)),
        }
    }
}

/// A quoted phrase, or what stands between two spaces.
pub(super) struct Token<'a> {
    pub text: &'a str,
    /// Where it begins in the query, in bytes.
    pub start: usize,
    pub is_quoted: bool,
    pub is_excluded: bool,
}

impl Token<'_> {
    pub fn is_or(&self) -> bool {
        self.text == "OR" && !self.is_quoted
    }
}

pub(super) fn tokens(typed: &str) -> Vec<Token<'_>> {
    let parts = Vec::from_iter(typed.split(['"', '“', '”', '„', '«', '»']));
    let mut tokens = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        // A quotation mark that is never closed does not begin a phrase.
        let is_quoted = index % 2 == 1 && index + 1 < parts.len();
        for text in part.split(|c: char| c.is_whitespace() && !is_quoted) {
            let is_excluded = match is_quoted {
                true => parts[index - 1].rsplit(char::is_whitespace).next() == Some("-"),
                false => {
                    text.strip_prefix('-').is_some_and(|rest| rest.starts_with(char::is_alphabetic))
                }
            };
            let start = text.as_ptr().addr() - typed.as_ptr().addr();
            tokens.push(Token { text, start, is_quoted, is_excluded });
        }
    }
    tokens
}

impl Query {
    pub fn parse(typed: &str) -> Self {
        let (mut choices, mut excluded): (Vec<Vec<Vec<Clause>>>, _) = (Vec::new(), Vec::new());
        let mut follows_or = false;
        for token in tokens(typed) {
            let clauses = Clause::all_in(token.text, token.is_quoted);
            match choices.last_mut() {
                _ if clauses.is_empty() => continue,
                Some(_) if token.is_or() => {}
                _ if token.is_excluded => excluded.push(Clause::Not(clauses)),
                Some(lists) if follows_or => {
                    lists.extend((lists.len() < MOST_CLAUSES).then_some(clauses))
                }
                _ => choices.push(vec![clauses]),
            }
            follows_or = token.is_or();
        }
        let as_clauses = |mut lists: Vec<Vec<Clause>>| {
            if lists.len() > 1 { vec![Clause::Either(lists)] } else { lists.remove(0) }
        };
        let mut clauses =
            Vec::from_iter(choices.into_iter().flat_map(as_clauses).take(MOST_CLAUSES));
        if !clauses.is_empty() {
            clauses.extend(excluded.into_iter().take(MOST_CLAUSES));
        }
        Self { clauses, as_a_title: Some(title_term(typed)) }
    }

    /// Builds a query for the pages that have a story item of this type.
    pub fn for_plugin(kind: &str) -> Self {
        Self {
            clauses: vec![Clause::Phrase(vec![keys::term(Find::Plugins, kind)])],
            as_a_title: None,
        }
    }

    /// Builds a query for titles that hold these words, of which the last may be half typed.
    pub fn for_titles(typed: &str) -> Self {
        let mut folded: Vec<String> =
            words(typed).map(|word| fold(word.text)).take(MOST_CLAUSES).collect();
        folded.retain(|word| !word.is_empty());
        let last = folded.pop().map(Clause::Prefix);
        let whole = folded.iter().map(|word| Clause::Phrase(vec![stem(word)]));
        Self {
            clauses: whole.chain(last).flat_map(|clause| clause.signed(IN_TITLE)).collect(),
            as_a_title: Some(title_term(typed)),
        }
    }

    /// Returns the clauses. A query with no clauses matches nothing.
    pub fn clauses(&self) -> &[Clause] {
        &self.clauses
    }

    pub fn matches(&self, entry: &Entry) -> bool {
        !self.clauses.is_empty() && self.clauses.iter().all(|clause| clause.holds_for(entry))
    }

    /// Returns the clauses that must hold for `fit`, besides the query's own. Returns `None` if
    /// they would tell no pages apart.
    pub fn clauses_for(&self, fit: Fit) -> Option<Vec<Clause>> {
        let signed = |sign| self.clauses.iter().flat_map(|clause| clause.signed(sign)).collect();
        // A hyphenated word is in a row by its parts, which are its first list.
        let plain = self.clauses.iter().flat_map(|clause| match clause {
            Clause::Either(lists) => &lists[0][..],
            _ => std::slice::from_ref(clause),
        });
        let terms = || plain.clone().flat_map(Clause::terms);
        let is_several = plain.clone().count() > 1 && terms().count() > 1;
        match fit {
            Fit::IsTheTitle => self.as_a_title.clone().map(|term| vec![Clause::Phrase(vec![term])]),
            Fit::AllInTitle => Some(signed(IN_TITLE)),
            Fit::AllProminent => Some(signed(PROMINENT)),
            Fit::InARow => {
                is_several.then(|| vec![Clause::Phrase(terms().map(str::to_owned).collect())])
            }
            Fit::SomeInTitle => is_several.then(|| {
                vec![Clause::AnyOf(terms().map(|term| format!("{IN_TITLE}{term}")).collect())]
            }),
        }
    }
}

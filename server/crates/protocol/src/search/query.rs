//! Parses a typed query into clauses that must all hold.

use super::{
    entry::Entry,
    words::{BREAK, IN_TITLE, PROMINENT, fold, stem, title_term, words},
};

const MOST_CLAUSES: usize = 16;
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
}

/// A query of words, `"phrases"` and `prefix*`es.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Query {
    clauses: Vec<Clause>,
    as_a_title: String,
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
    fn signed(&self, sign: char) -> Vec<Self> {
        match self {
            Self::Prefix(start) => vec![Self::Prefix(format!("{sign}{start}"))],
            _ => self.terms().map(|term| Self::Phrase(vec![format!("{sign}{term}")])).collect(),
        }
    }

    /// Returns the clause's whole terms, leaving out prefixes and breaks.
    pub fn terms(&self) -> impl Iterator<Item = &str> {
        let terms = match self {
            Self::Phrase(terms) | Self::AnyOf(terms) => &terms[..],
            Self::Prefix(_) => &[],
        };
        terms.iter().map(String::as_str).filter(|term| *term != BREAK)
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
        }
    }
}

impl Query {
    pub fn parse(typed: &str) -> Self {
        let mut clauses = Vec::new();
        let parts = typed.split(['"', '“', '”', '„', '«', '»']).collect::<Vec<_>>();
        for (index, part) in parts.iter().enumerate() {
            // A quotation mark that is never closed does not begin a phrase.
            let is_quoted = index % 2 == 1 && index + 1 < parts.len();
            let mut is_first = true;
            for word in words(part) {
                let folded = fold(word.text);
                let is_a_prefix =
                    !is_quoted && !word.is_joined && part[word.range.end..].starts_with('*');
                match clauses.last_mut() {
                    _ if folded.is_empty() => continue,
                    Some(Clause::Phrase(terms)) if !is_first && (is_quoted || word.is_joined) => {
                        if terms.len() < LONGEST_PHRASE {
                            terms.extend(word.follows_a_break.then(|| BREAK.to_owned()));
                            terms.push(stem(&folded));
                        }
                    }
                    _ if is_a_prefix && folded.len() >= SHORTEST_PREFIX => {
                        clauses.push(Clause::Prefix(folded))
                    }
                    _ => clauses.push(Clause::Phrase(vec![stem(&folded)])),
                }
                is_first = false;
            }
        }
        clauses.truncate(MOST_CLAUSES);
        Self { clauses, as_a_title: title_term(typed) }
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
            as_a_title: title_term(typed),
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
        let terms = || self.clauses.iter().flat_map(Clause::terms);
        let is_several = self.clauses.len() > 1 && terms().count() > 1;
        match fit {
            Fit::IsTheTitle => Some(vec![Clause::Phrase(vec![self.as_a_title.clone()])]),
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

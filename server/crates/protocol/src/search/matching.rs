//! Turns a query to the federation's search into clauses.

use super::{
    keys::term,
    query::{Clause, Query},
};
use crate::{Find, Host, Match};

/// Returns alternative lists of clauses. A page matches if all the clauses of any one list hold.
pub fn alternatives(find: Find, how: Match, query: &str) -> Vec<Vec<Clause>> {
    let key = |token: &str| match Host::parse(token) {
        Ok(host) if find == Find::Sites => term(find, host.as_str()),
        _ => term(find, token),
    };
    let keys = query.split_whitespace().map(key);
    let mut alternatives = match (find, how) {
        (Find::Words, Match::And) => vec![Query::parse(query).clauses().to_vec()],
        (Find::Words, Match::Or) => {
            let clauses = Query::parse(query).clauses().to_vec().into_iter();
            let (excluded, wanted): (Vec<_>, Vec<_>) =
                clauses.partition(|it| matches!(it, Clause::Not(_)));
            wanted.into_iter().map(|clause| [vec![clause], excluded.clone()].concat()).collect()
        }
        (_, Match::And) => vec![keys.map(|key| Clause::Phrase(vec![key])).collect()],
        (_, Match::Or) => vec![vec![Clause::AnyOf(keys.collect())]],
    };
    alternatives.retain(|clauses| !clauses.is_empty());
    alternatives
}

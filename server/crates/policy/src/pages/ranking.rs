//! Orders a search's results. The database only says which pages match, so the order is the same on
//! every database.

use std::{cmp::Reverse, collections::HashMap};

use protocol::search::Fit;

/// How many of the newest pages that match are counted and ranked.
pub const MOST_MATCHES: usize = 5000;
/// How many pages are gathered for each kind of [`Fit`].
pub const MOST_FITS: usize = 1000;

/// The ways that a page can fit a query. Each outweighs all that come after it.
pub const FITS: [Fit; 5] =
    [Fit::IsTheTitle, Fit::AllInTitle, Fit::InARow, Fit::AllProminent, Fit::SomeInTitle];

/// Whether pages with this fit are found even when they are not among the newest matches.
pub fn is_sought_everywhere(fit: Fit) -> bool {
    matches!(fit, Fit::IsTheTitle | Fit::AllInTitle)
}

/// A page that matches.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    /// The river position of the page's latest item.
    pub position: i64,
    pub family: i64,
    pub title_length: i64,
}

/// Returns the results, the best first, each as the positions of its copies. Among pages that fit
/// equally, the shorter title wins, then the page with more copies, then the last edited.
pub fn rank(matches: Vec<Hit>, fits: Vec<(Fit, Vec<Hit>)>) -> Vec<Vec<i64>> {
    let mut scored: HashMap<i64, (Hit, u32, i64)> =
        matches.into_iter().map(|hit| (hit.position, (hit, 0, 0))).collect();
    for (fit, hits) in fits {
        let weight = FITS.iter().rev().position(|known| *known == fit).unwrap_or_default();
        for hit in hits {
            let (_, score, brevity) = scored.entry(hit.position).or_insert((hit, 0, 0));
            *score |= 1 << weight;
            if fit == Fit::AllInTitle {
                *brevity = -hit.title_length;
            }
        }
    }
    let mut families: HashMap<i64, Vec<(u32, i64, i64)>> = HashMap::new();
    for (hit, score, brevity) in scored.into_values() {
        families.entry(hit.family).or_default().push((score, brevity, hit.position));
    }
    let mut results: Vec<_> = families.into_values().collect();
    results.iter_mut().for_each(|copies| copies.sort_unstable_by_key(|copy| Reverse(*copy)));
    let in_title = |score: u32| score >> (FITS.len() - 2);
    results.sort_unstable_by_key(|copies| {
        let (score, brevity, position) = copies[0];
        Reverse((in_title(score), brevity, score, copies.len(), position))
    });
    results
        .into_iter()
        .map(|copies| copies.into_iter().map(|(.., position)| position).collect())
        .collect()
}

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

/// A wiki has this many results before every other wiki has had its turn.
const MOST_A_TURN: usize = 3;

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
    pub site_id: i64,
    pub is_original: bool,
}

/// Returns the results, the best first, each as its copies. Among pages that fit equally, the
/// shorter title wins, then the page with more copies, then the last edited. An original stands for
/// its forks, and wikis take turns.
pub fn rank(matches: Vec<Hit>, fits: Vec<(Fit, Vec<Hit>)>) -> Vec<Vec<Hit>> {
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
    let mut families: HashMap<i64, Vec<(Hit, u32, i64)>> = HashMap::new();
    for copy in scored.into_values() {
        families.entry(copy.0.family).or_default().push(copy);
    }
    let mut results: Vec<_> = families.into_values().collect();
    for copies in &mut results {
        copies.sort_unstable_by_key(|(hit, score, brevity)| {
            Reverse((*score, *brevity, hit.is_original, hit.position))
        });
    }
    let in_title = |score: u32| score >> (FITS.len() - 2);
    results.sort_by_cached_key(|copies| {
        let (_, score, brevity) = copies[0];
        Reverse((
            in_title(score),
            brevity,
            score,
            copies.len(),
            copies.iter().map(|it| it.0.position).max(),
        ))
    });
    let mut had: HashMap<i64, usize> = HashMap::new();
    let with_turn = results.into_iter().map(|copies| {
        let count = had.entry(copies[0].0.site_id).or_default();
        *count += 1;
        ((*count - 1) / MOST_A_TURN, Vec::from_iter(copies.into_iter().map(|(hit, ..)| hit)))
    });
    let mut results = Vec::from_iter(with_turn);
    results.sort_by_key(|(turn, _)| *turn);
    results.into_iter().map(|(_, copies)| copies).collect()
}

//! Limits how many sitemap entries are stored for a wiki that a stranger added.
//!
//! Listing a page costs a wiki nothing, and costs us a row and an item. So the limit grows only as
//! the wiki serves pages, and its sitemap is fetched again each time that makes room.

use std::collections::HashSet;

use protocol::Slug;

use super::pages::FIRST_PAGES;

/// A wiki may have this many more pages stored for each one that it has served.
const GROWTH: usize = 9;
/// This many wikis of one farm may each have their first pages listed without having served any.
pub const MOST_UNPROVEN: usize = 5;
/// The farm's other wikis get only this many pages, at the river's end, to prove that they are
/// real.
const TRIAL_PAGES: usize = 3;

#[derive(Debug, Default)]
pub struct Intake {
    /// The number of the wiki's pages that have a row, listed or not.
    pub stored: usize,
    pub served: usize,
    /// How many other wikis of its farm came from strangers and have served no page.
    pub unproven_on_farm: usize,
    /// The pages of its aliases. They need no room, since they are stored already under another name.
    pub inherited: HashSet<Slug>,
}

impl Intake {
    pub fn is_on_trial(&self) -> bool {
        self.served == 0 && self.unproven_on_farm >= MOST_UNPROVEN && self.inherited.is_empty()
    }

    /// Returns how many more of the wiki's pages may be stored.
    pub fn room(&self) -> usize {
        let first = if self.is_on_trial() { TRIAL_PAGES } else { FIRST_PAGES };
        (first + GROWTH * self.served).saturating_sub(self.stored)
    }
}

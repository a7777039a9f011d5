//! Ranks pages by the wikis that took them up. It counts wikis rather than links or forks, so that
//! one wiki cannot rank itself.

use std::collections::{HashMap, HashSet};

/// What a farm's first few wikis weigh. Anybody can make wikis on a farm, so no number of them
/// outweighs two farms.
const WEIGHTS: [usize; 3] = [4, 2, 1];
pub const MOST_OF_A_FARM: usize = WEIGHTS.len();

/// The host and the domain of each wiki that took up one page.
#[derive(Clone, Debug, Default)]
pub struct Takers<'a>(pub HashSet<(&'a str, &'a str)>);

impl Takers<'_> {
    /// Returns a score, where higher is better. Among chosen wikis, such as a roster's, farms do not
    /// matter.
    pub fn score(&self, are_chosen: bool) -> (usize, usize) {
        let mut farms: HashMap<&str, usize> = HashMap::new();
        self.0.iter().for_each(|(_, domain)| *farms.entry(domain).or_default() += 1);
        let weight = farms.into_values().flat_map(|wikis| WEIGHTS.iter().take(wikis)).sum();
        (if are_chosen { 0 } else { weight }, self.0.len())
    }
}

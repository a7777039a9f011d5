//! A wiki is watched while a live river of it, or of a roster with it, is open. A watched wiki that
//! sleeps is checked as an active one is.

use std::{collections::HashMap, time::Duration};

use crate::settings::Wikis;

pub const MOST_A_FARM: usize = 50;
pub const MOST_IN_ALL: usize = 500;
/// This keeps one large roster from taking every place.
pub const MOST_A_RIVER: usize = 100;

/// Returns a watched wiki's interval, which leaves time to fetch a page within an active wiki's.
pub fn interval(wikis: &Wikis) -> Duration {
    (wikis.active * 5 / 6).max(wikis.fastest)
}

/// Returns how often an open river says that it still is. A quiet stream wakes no more often.
pub fn renewal(wikis: &Wikis) -> Duration {
    wikis.active.max(Duration::from_secs(15))
}

/// Returns how long a wiki stays watched after that.
pub fn lease(wikis: &Wikis) -> Duration {
    3 * renewal(wikis)
}

/// Chooses among a river's sleeping wikis, which are given by id and domain, the likeliest first.
/// `watched` are all the wikis that are watched now, and those among them keep their places.
pub fn choose(wanted: &[(i64, String)], watched: &HashMap<i64, String>) -> Vec<i64> {
    let mut farms: HashMap<&str, usize> = HashMap::new();
    watched.values().for_each(|domain| *farms.entry(domain).or_default() += 1);
    let (kept, new): (Vec<_>, Vec<_>) = wanted.iter().partition(|(id, _)| watched.contains_key(id));
    let mut chosen = Vec::from_iter(kept.into_iter().map(|(id, _)| *id));
    let most = chosen.len() + MOST_IN_ALL.saturating_sub(watched.len());
    for (id, domain) in new {
        let count = farms.entry(domain).or_default();
        *count += 1;
        chosen.extend((*count <= MOST_A_FARM).then_some(id));
    }
    chosen.truncate(most.min(MOST_A_RIVER));
    chosen
}

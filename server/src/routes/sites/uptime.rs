//! A site's uptime. Time when our crawler was not running counts neither for the site nor against
//! it.

use protocol::{SiteState, Timestamp};
use store::StateChange;

type TimeRange = (Timestamp, Timestamp);

pub(super) struct Record {
    /// The site's state changes, oldest first.
    state_changes: Vec<StateChange>,
    /// The crawler's pauses, sorted by their starts. A manual pause may overlap an outage.
    pauses: Vec<TimeRange>,
}

impl Record {
    pub fn new(state_changes: Vec<StateChange>, mut pauses: Vec<TimeRange>) -> Self {
        pauses.sort();
        Self { state_changes, pauses }
    }

    /// Returns the share of the watched time in which the site was up, or `None` if it was not
    /// watched.
    pub fn share(&self, from: Timestamp, to: Timestamp) -> Option<f64> {
        let ends = self.state_changes.iter().skip(1).map(|next| Timestamp(next.since)).chain([to]);
        let (mut up, mut down) = (0, 0);
        for (state_change, end) in self.state_changes.iter().zip(ends) {
            let watched = self.watched(Timestamp(state_change.since).max(from), end.min(to));
            match state_change.state {
                SiteState::Up => up += watched,
                SiteState::Down | SiteState::Unresolvable => down += watched,
                SiteState::New | SiteState::Private | SiteState::Blocked => {}
            }
        }
        (up + down > 0).then(|| up as f64 / (up + down) as f64)
    }

    fn watched(&self, mut from: Timestamp, to: Timestamp) -> u128 {
        let mut millis = 0;
        for (start, end) in &self.pauses {
            millis += to.min(*start).since(from).as_millis();
            from = from.max(*end);
        }
        millis + to.since(from).as_millis()
    }
}

/// Formats a share, rounded down so that only a perfect record reads 100%.
pub(super) fn percent(share: f64) -> String {
    format!("{}%", (share * 10_000.0).floor() / 100.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn our_own_pauses_count_neither_way_even_when_they_overlap() {
        let state_change = |since, state| StateChange { site_id: 1, since, state };
        let state_changes = vec![
            state_change(100, SiteState::Up),
            state_change(400, SiteState::Down),
            state_change(900, SiteState::Up),
        ];
        let pauses = vec![(Timestamp(600), Timestamp(1000)), (Timestamp(500), Timestamp(700))];
        let record = Record::new(state_changes, pauses);
        assert_eq!(record.share(Timestamp(0), Timestamp(1000)), Some(0.75));
        assert_eq!(record.share(Timestamp(500), Timestamp(1000)), None);
        assert_eq!(record.share(Timestamp(500), Timestamp(1100)), Some(1.0));
        assert_eq!(record.share(Timestamp(0), Timestamp(100)), None);
    }
}

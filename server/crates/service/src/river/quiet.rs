//! Limits how often an open tab is told of changes that are not new items. The tab reloads its
//! river each time, and old pages can arrive twice a second for hours.

use std::time::Duration;

use tokio::time::Instant;

const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(300);
/// After this long without a change, the tab is told of the last change, and of the next one at
/// once.
const LULL: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(super) struct Quiet {
    told_at: Option<Instant>,
    /// The wait between two messages to the tab. It grows for as long as changes keep coming.
    pause: Duration,
    changed_at: Option<Instant>,
    has_pending_change: bool,
}

impl Quiet {
    /// Records a change. A change is urgent if it affects this particular river or its notice.
    pub fn note_change(&mut self, is_urgent: bool, now: Instant) {
        if is_urgent || self.changed_at.is_none_or(|last| now > last + LULL) {
            self.pause = Duration::ZERO;
        }
        (self.changed_at, self.has_pending_change) = (Some(now), true);
    }

    pub fn due_at(&self) -> Option<Instant> {
        let changed_at = self.changed_at.filter(|_| self.has_pending_change)?;
        let rested_at = self.told_at.map_or(changed_at, |at| at + self.pause.max(SHORTEST_PAUSE));
        Some(rested_at.min(changed_at + LULL))
    }

    /// Returns whether the tab should be told now, and if so records that it was.
    pub fn take(&mut self, now: Instant) -> bool {
        let is_due = self.due_at().is_some_and(|at| at <= now);
        if is_due {
            self.pause = (4 * self.pause).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
            (self.told_at, self.has_pending_change) = (Some(now), false);
        }
        is_due
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_hour_of_old_pages_is_told_a_few_times_and_a_pause_of_the_crawl_at_once() {
        let (mut quiet, start) = (Quiet::default(), Instant::now());
        let at = |second| start + Duration::from_secs(second);
        let is_told = |second: &u64| {
            if *second < 3600 {
                quiet.note_change(*second == 3000, at(*second));
            }
            quiet.take(at(*second))
        };
        let told = Vec::from_iter((0..4000).filter(is_told));
        assert_eq!(told[..7], [0, 1, 5, 21, 85, 341, 641]);
        assert!(told.contains(&3000) && told.len() < 25, "{told:?}");
        assert_eq!(told.last(), Some(&3609));
    }
}

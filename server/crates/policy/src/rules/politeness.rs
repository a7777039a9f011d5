//! How soon a site may be asked again.

use protocol::Timestamp;

use crate::{settings::Wikis, site::Site};

/// Who wants a wiki checked out of turn.
#[derive(Clone, Copy, Debug)]
pub enum Hint {
    /// Somebody says that it has changed.
    Ping,
    /// A visitor wonders whether it answers.
    Question,
}

/// However many ask, a wiki is not checked much faster than the schedule's fastest, nor against a pin.
pub fn hasten(site: &mut Site, hint: Hint, wikis: &Wikis, now: Timestamp) {
    let rest = match hint {
        Hint::Ping => wikis.fastest / 5,
        Hint::Question => wikis.fastest,
    };
    let rested_at = site.health.checked_at.map_or(now, |checked_at| now.max(checked_at + rest));
    if site.schedule.pinned_ms.is_none() {
        // Moving a time that is past tells a check under way to be followed by another.
        site.check_at(site.schedule.next_check_at.clamp(now, rested_at));
    }
}

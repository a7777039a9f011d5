//! What an answer, or the lack of one, says about a site.

use std::time::Duration;

pub use protocol::Fault;
use protocol::{SiteState, Timestamp};

/// One bad answer does not mark a site down.
pub const FAILURES_TO_FALL: i32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Up,
    /// It wants a login, or has opted out.
    Private,
    /// It answered, but the answer was cut short: ask again soon.
    Garbled,
    /// It asked us to slow down.
    Throttled,
    /// We broke the request off, for a sibling that could not wait.
    GaveWay,
    /// Our own machine could not make the request.
    NotAsked,
    /// The site has asked us to wait, so it was not asked.
    Deferred,
    /// A candidate answered, but lists no pages.
    Empty,
    Failed(Fault),
}

impl Outcome {
    pub fn fault(self) -> Option<Fault> {
        if let Self::Failed(fault) = self { Some(fault) } else { None }
    }

    /// Whether it was our own doing, and says nothing about the site.
    pub fn is_ours(self) -> bool {
        matches!(self, Self::GaveWay | Self::NotAsked | Self::Deferred)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Condition {
    pub state: SiteState,
    /// Failed checks in a row.
    pub failures: i32,
    /// Since when no check has gone well.
    pub troubled_since: Option<Timestamp>,
}

impl Condition {
    pub const fn settled(state: SiteState) -> Self {
        Self { state, failures: 0, troubled_since: None }
    }

    /// The site falls only if the failure is `trusted` to be its own.
    pub fn after(self, outcome: Outcome, now: Timestamp, trusted: bool) -> Self {
        let troubled_since = self.troubled_since.or(Some(now));
        match outcome {
            Outcome::Up => Self::settled(SiteState::Up),
            Outcome::Private => Self::settled(SiteState::Private),
            Outcome::Garbled | Outcome::Throttled => Self { troubled_since, ..self },
            Outcome::GaveWay | Outcome::NotAsked | Outcome::Deferred | Outcome::Empty => self,
            Outcome::Failed(fault) => {
                let failures = self.failures.saturating_add(1);
                let fallen = match fault {
                    Fault::Refused => SiteState::Private,
                    _ if fault.is_dns() => SiteState::Unresolvable,
                    _ => SiteState::Down,
                };
                // A site that opted out stays out of sight, whatever becomes of it.
                let falls = trusted && failures >= FAILURES_TO_FALL && !self.state.is_withheld();
                Self { state: if falls { fallen } else { self.state }, failures, troubled_since }
            }
        }
    }

    pub fn troubled_for(self, now: Timestamp) -> Duration {
        self.troubled_since.map_or(Duration::ZERO, |since| now.since(since))
    }
}

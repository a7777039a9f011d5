//! What an answer, or the lack of one, says about a site.

use std::time::Duration;

pub use protocol::Fault;
use protocol::{SiteState, Timestamp};

/// A site is marked down only after this many failed checks in a row.
pub const FAILURES_TO_FALL: i32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Up,
    /// The site wants a login, or has opted out.
    Private,
    /// The site's answer was cut short, so the site is checked again soon.
    Garbled,
    /// The site asked us to slow down.
    Throttled,
    /// We cancelled the request to free its slot for an urgent check on the same farm.
    GaveWay,
    /// Our own machine could not make the request.
    NotAsked,
    /// The site has asked us to wait, so no request was made.
    Deferred,
    /// A candidate answered, but lists no pages.
    Empty,
    Failed(Fault),
}

impl Outcome {
    pub fn fault(self) -> Option<Fault> {
        if let Self::Failed(fault) = self { Some(fault) } else { None }
    }

    /// Whether we caused this outcome ourselves, in which case it says nothing about the site.
    pub fn is_ours(self) -> bool {
        matches!(self, Self::GaveWay | Self::NotAsked | Self::Deferred)
    }
}

/// The error that is noted for a candidate which works as a wiki, but is still empty.
pub const NO_PAGES: &str = "its sitemap lists no pages";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Condition {
    pub state: SiteState,
    /// The number of failed checks in a row.
    pub failures: i32,
    /// The time of the first bad check since the last good one.
    pub troubled_since: Option<Timestamp>,
}

impl Condition {
    pub const fn settled(state: SiteState) -> Self {
        Self { state, failures: 0, troubled_since: None }
    }

    /// Returns the condition after one more check. A failure changes the site's state only if it is
    /// `trusted` to be the site's fault and not ours.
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
                // A site that opted out stays withheld, even if it later stops answering.
                let falls = trusted && failures >= FAILURES_TO_FALL && !self.state.is_withheld();
                Self { state: if falls { fallen } else { self.state }, failures, troubled_since }
            }
        }
    }

    pub fn troubled_for(self, now: Timestamp) -> Duration {
        self.troubled_since.map_or(Duration::ZERO, |since| now.since(since))
    }
}

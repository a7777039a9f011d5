//! A wiki or an instance, as four things: its identity, its schedule, its health and its facts.

mod facts;
mod health;
mod identity;
mod schedule;

use std::{ops::Deref, time::Duration};

use protocol::{FoundBy, Host, SiteKind, SiteState, Timestamp};

use crate::schedule::{Inputs, Reason, Rhythm, Schedule, slots::Lane};

pub use facts::{Facts, InstanceFacts, WikiFacts};
pub use health::{Check, Health};
pub use identity::Identity;
pub use schedule::SiteSchedule;

#[derive(Clone, Debug, PartialEq)]
pub struct Site {
    pub identity: Identity,
    pub schedule: SiteSchedule,
    pub health: Health,
    pub facts: Facts,
}

/// A site's name is read everywhere. Changing its identity takes the long way.
impl Deref for Site {
    type Target = Identity;

    fn deref(&self) -> &Identity {
        &self.identity
    }
}

impl Site {
    /// One that is due at once.
    pub fn new(identity: Identity, now: Timestamp) -> Self {
        let reasons = Reason::Untried.to_string();
        Self {
            identity,
            schedule: SiteSchedule { next_check_at: now, reasons, ..SiteSchedule::default() },
            health: Health::untried(now),
            facts: Facts::default(),
        }
    }

    pub fn lane(&self) -> Lane {
        match self.kind {
            _ if self.schedule.gave_way => Lane::Failing,
            _ if self.candidate
                && (self.found_by == FoundBy::Visitor || self.schedule.awaited_until.is_some()) =>
            {
                Lane::Awaited
            }
            // Not behind the thousands that instances' peers lists name.
            SiteKind::Wiki
                if self.candidate
                    && self.health.checked_at.is_none()
                    && matches!(self.found_by, FoundBy::Roster | FoundBy::Peer) =>
            {
                Lane::New
            }
            _ if self.candidate => Lane::Candidates,
            SiteKind::Instance => Lane::Instances,
            SiteKind::Wiki if self.health.failures > 0 => Lane::Failing,
            SiteKind::Wiki if self.health.checked_at.is_none() => {
                if self.schedule.awaited_until.is_some() { Lane::Awaited } else { Lane::New }
            }
            SiteKind::Wiki if self.schedule.active => Lane::ActiveWikis,
            SiteKind::Wiki => Lane::Wikis,
        }
    }

    /// The wiki that this one is an alias of.
    pub fn home(&self) -> Option<&Host> {
        self.facts.alias_of.as_ref().filter(|_| self.kind == SiteKind::Wiki)
    }

    pub fn inputs(&self) -> Inputs<'_> {
        Inputs {
            condition: self.health.condition(),
            rhythm: Rhythm::decode(&self.facts.wiki.rhythm),
            software: self.facts.instance.software.as_deref(),
            response_time: self.health.response_time(),
            first_read_at: self.facts.first_read_at,
            is_alias: self.home().is_some(),
            pinned: self.schedule.pinned(),
            ..Inputs::healthy(self.kind, self.facts.changed_at)
        }
    }

    /// Whether a check is due, or the reading of a page.
    pub fn has_due_work(&self, now: Timestamp) -> bool {
        let may_be_read = self.health.state == SiteState::Up && self.schedule.read_rank.is_some();
        self.schedule.next_check_at <= now
            || may_be_read && self.schedule.read_after.is_some_and(|after| after <= now)
    }

    /// Whether its next answer is its first, or its first after a fall.
    pub fn is_unsettled(&self) -> bool {
        self.facts.first_read_at.is_none() || self.health.state.is_unreachable()
    }

    /// Notes when its state changed from `former`. Returns whether it did.
    pub fn note_state(&mut self, former: SiteState, now: Timestamp) -> bool {
        let has_changed = self.health.state != former && !self.candidate;
        if has_changed {
            (self.health.prior_state, self.health.state_since) = (former, now);
        }
        has_changed
    }

    /// Fixes its interval, or with `None` gives it back to the schedule.
    pub fn pin(&mut self, to: Option<Duration>, schedule: &Schedule, now: Timestamp) {
        self.schedule.pinned_ms = to.map(|interval| interval.as_millis() as i64);
        if self.health.state != SiteState::Blocked {
            let interval = schedule.interval(&self.inputs(), now);
            self.schedule.set_interval(&interval);
            self.check_at(
                self.health.checked_at.map_or(now, |last| now.max(last + interval.length)),
            );
        }
    }

    /// Sets the next check, as far as the site's wishes and a block allow.
    pub fn check_at(&mut self, time: Timestamp) {
        let blocked = self.health.state == SiteState::Blocked;
        self.schedule.next_check_at = if blocked {
            Timestamp::NEVER
        } else {
            time.max(self.schedule.wait_until.unwrap_or(time))
        };
    }
}

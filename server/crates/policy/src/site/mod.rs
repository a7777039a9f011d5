//! A wiki or an instance, as four things: its identity, its schedule, its health and its facts.

mod facts;
mod health;
mod identity;
mod schedule;

use std::{ops::Deref, time::Duration};

use protocol::{FoundBy, Host, SiteEventKind, SiteKind, SiteState, Timestamp};

use crate::{
    health::NO_PAGES,
    schedule::{Inputs, Reason, Schedule, slots::Lane, watching},
};

pub use facts::{Facts, InstanceFacts, WikiFacts};
pub use health::{Check, Health};
pub use identity::{A_VISITORS_ROSTER, Identity};
pub use schedule::{Pings, SiteSchedule};

#[derive(Clone, Debug, PartialEq)]
pub struct Site {
    pub identity: Identity,
    pub schedule: SiteSchedule,
    pub health: Health,
    pub facts: Facts,
}

/// The identity is read everywhere, so its fields are reachable directly. There is no `DerefMut`,
/// so a change must spell out `site.identity`.
impl Deref for Site {
    type Target = Identity;

    fn deref(&self) -> &Identity {
        &self.identity
    }
}

impl Site {
    /// Creates a site that is due at once.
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
            // These must not queue behind the thousands of candidates from peers lists and from
            // visitors.
            SiteKind::Wiki
                if self.candidate
                    && self.health.checked_at.is_none()
                    && matches!(self.found_by, FoundBy::Roster | FoundBy::Peer)
                    && self.found_via.as_deref() != Some(A_VISITORS_ROSTER) =>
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

    /// Whether this candidate works as a wiki, and only lacks a first page.
    pub fn awaits_its_first_page(&self) -> bool {
        self.candidate && self.health.check_error.as_deref() == Some(NO_PAGES)
    }

    /// The wiki that this one is an alias of.
    pub fn canonical(&self) -> Option<&Host> {
        self.facts.alias_of.as_ref().filter(|_| self.kind == SiteKind::Wiki)
    }

    pub fn inputs(&self) -> Inputs<'_> {
        Inputs {
            condition: self.health.condition(),
            habit: self.facts.habit(),
            software: self.facts.instance.software.as_deref(),
            response_time: self.health.response_time(),
            first_fetched_at: self.facts.first_fetched_at,
            is_alias: self.canonical().is_some(),
            pinned: self.schedule.pinned(),
            watched_until: self.schedule.watched_until,
            ..Inputs::healthy(self.kind, self.facts.changed_at)
        }
    }

    /// Whether any delay that the site requested has passed. `store` has the same test as SQL, in
    /// `MAY_BE_ASKED`.
    pub fn may_be_asked(&self, now: Timestamp) -> bool {
        self.schedule.wait_until.is_none_or(|until| until <= now)
    }

    /// Whether a check or a page fetch is due.
    pub fn has_due_work(&self, now: Timestamp) -> bool {
        let may_be_fetched =
            self.health.state == SiteState::Up && self.schedule.fetch_rank.is_some();
        self.schedule.next_check_at <= now
            || may_be_fetched && self.schedule.fetch_after.is_some_and(|after| after <= now)
    }

    /// Whether the site was neither fetched nor imported, so that it has no content to lose.
    pub fn was_never_fetched(&self) -> bool {
        self.facts.first_fetched_at.is_none() && self.facts.wiki.feeds_from.is_none()
    }

    /// Whether the site's next answer would be its first ever, or its first after being
    /// unreachable.
    pub fn is_unsettled(&self) -> bool {
        self.facts.first_fetched_at.is_none() || self.health.state.is_unreachable()
    }

    /// Notes when its state changed from `former`. Returns whether it did.
    pub fn note_state(&mut self, former: SiteState, now: Timestamp) -> bool {
        let has_changed = self.health.state != former && !self.candidate;
        if has_changed {
            (self.health.prior_state, self.health.state_since) = (former, now);
        }
        has_changed
    }

    /// Recomputes the site's interval and next check, without waiting for a check.
    pub fn replan(&mut self, slowed: Option<Duration>, schedule: &Schedule, now: Timestamp) {
        if self.health.state != SiteState::Blocked {
            let interval = schedule.interval(&Inputs { slowed, ..self.inputs() }, now);
            self.schedule.set_interval(&interval);
            self.check_at(
                self.health.checked_at.map_or(now, |last| now.max(last + interval.length)),
            );
        }
    }

    /// Notes that a live river with this wiki is open, and brings its next check forward if need be.
    pub fn watch(&mut self, slowed: Option<Duration>, schedule: &Schedule, now: Timestamp) {
        self.schedule.watched_until = Some(now + watching::lease(&schedule.wikis));
        let mut sooner = self.clone();
        sooner.replan(slowed, schedule, now);
        // A check that is only jittered apart from the plan is left as it is.
        let is_far = self.schedule.next_check_at > now + sooner.schedule.interval();
        if is_far && sooner.schedule.next_check_at < self.schedule.next_check_at {
            *self = sooner;
        }
    }

    /// Returns the site event, if any, that the change from `before` amounts to, with an optional
    /// detail.
    pub fn site_event(&self, before: &Self) -> Option<(SiteEventKind, Option<String>)> {
        let (was, is) = (before.health.state, self.health.state);
        let is_www = |canonical: &Host| {
            [self.host.with_www(), self.host.without_www()].contains(&Some(canonical.clone()))
        };
        match self.canonical() {
            _ if self.candidate => None,
            Some(canonical)
                if before.canonical().is_none()
                    && before.facts.wiki.pages > 0
                    && !is_www(canonical) =>
            {
                Some((SiteEventKind::Moved, Some(canonical.to_string())))
            }
            Some(_) => None,
            None if was == SiteState::Up && is.is_unreachable() => {
                Some((SiteEventKind::Down, self.health.check_error.clone()))
            }
            None if was == is => None,
            None if is == SiteState::Private && self.facts.wiki.pages > 0 => {
                Some((SiteEventKind::Withheld, self.health.check_error.clone()))
            }
            None if is != SiteState::Up => None,
            None if before.facts.first_fetched_at.is_none() => {
                Some((SiteEventKind::Appeared, None))
            }
            None => {
                let was_withheld = was == SiteState::Private && self.kind == SiteKind::Wiki;
                (was.is_unreachable() || was_withheld).then_some((SiteEventKind::Back, None))
            }
        }
    }

    /// Sets the next check, but not within a delay that the site requested. A blocked site is never
    /// due.
    pub fn check_at(&mut self, time: Timestamp) {
        let blocked = self.health.state == SiteState::Blocked;
        self.schedule.next_check_at = if blocked {
            Timestamp::NEVER
        } else {
            time.max(self.schedule.wait_until.unwrap_or(time))
        };
    }
}

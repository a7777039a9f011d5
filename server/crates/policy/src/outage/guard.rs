//! The outage guard: when to doubt our own results, and what a self-check proves.

use std::collections::VecDeque;

use protocol::{SiteState, Timestamp};
use serde::{Deserialize, Serialize};

use crate::{
    health::{Condition, FAILURES_TO_FALL, Fault, Outcome},
    settings::Outage,
};

#[derive(Debug)]
pub struct Guard {
    settings: Outage,
    sites: usize,
    checks: usize,
    changes: VecDeque<StateChange>,
    /// The number of checks in a row that got no answer at all, and the time of the first.
    silence: Option<(usize, Timestamp)>,
    answered_at: Option<Timestamp>,
    /// When a self-check last found our network sound.
    cleared_at: Option<Timestamp>,
    verified_at: Option<Timestamp>,
    /// Whether a site would have changed state but for an untrusted failure, and so awaits a
    /// self-check.
    withholding: bool,
}

#[derive(Debug)]
struct StateChange {
    at: Timestamp,
    check: usize,
    fell: bool,
    troubled_since: Timestamp,
}

/// Why the results are doubted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Suspicion {
    /// Verdicts from this time on are in doubt.
    pub since: Timestamp,
    /// Whether enough sites went down to make an incident, if the fault proves to be theirs.
    pub mass_failure: bool,
}

impl Guard {
    pub fn new(settings: Outage) -> Self {
        Self {
            settings,
            sites: 0,
            checks: 0,
            changes: VecDeque::new(),
            silence: None,
            answered_at: None,
            cleared_at: None,
            verified_at: None,
            withholding: false,
        }
    }

    pub fn set_site_count(&mut self, sites: usize) {
        self.sites = sites;
    }

    /// Returns how many state changes, or unanswered checks in a row, raise suspicion. It is a
    /// quarter of the sites, at least 2 and at most `min_changes`, so that a small install is
    /// guarded too. A new site that turns out to be dead is not a state change.
    pub fn threshold(&self) -> usize {
        (self.sites / 4).max(2).min(self.settings.min_changes.max(1))
    }

    /// How many sites must go down together to make an incident.
    pub fn fewest_for_incident(&self) -> usize {
        (self.threshold() as f64 * self.settings.down_share).ceil() as usize
    }

    /// Returns a site's condition after one check. A site that goes down raises no new suspicion if
    /// that `is_explained` by an open incident.
    pub fn assess(
        &mut self,
        before: Condition,
        checked_before: Option<Timestamp>,
        outcome: Outcome,
        is_explained: bool,
        now: Timestamp,
    ) -> Condition {
        let trusted = match outcome {
            // Cached names and open connections outlive our resolver, so other answers prove nothing.
            Outcome::Failed(fault) if fault.is_dns() => {
                self.cleared_at.is_some() && self.cleared_at >= before.troubled_since
            }
            // A captive portal refuses requests too, so a self-check must run first. If it cannot
            // tell, the refusal is believed, to protect the site's privacy.
            Outcome::Failed(Fault::Refused) => {
                self.verified_at.is_some() && self.verified_at >= before.troubled_since
            }
            // An answer from any site since this site's previous check proves that our network
            // works.
            Outcome::Failed(fault) if fault.could_be_ours() => {
                self.answered_at.is_some() && self.answered_at >= checked_before
            }
            _ => true,
        };
        let after = before.after(outcome, now, trusted);
        let has_a_fall_to_come = matches!(after.state, SiteState::New | SiteState::Up)
            || outcome == Outcome::Failed(Fault::Refused) && !after.state.is_withheld();
        self.withholding |= !trusted && after.failures >= FAILURES_TO_FALL && has_a_fall_to_come;
        self.checks += 1;
        match outcome {
            Outcome::Failed(Fault::Forbidden) => return after,
            Outcome::Failed(fault) if fault.could_be_ours() => {
                self.silence.get_or_insert((0, now)).0 += 1
            }
            _ => (self.silence, self.answered_at) = (None, Some(now)),
        }
        let fell = before.state == SiteState::Up && after.state.is_unreachable();
        let rose = before.state.is_unreachable() && after.state == SiteState::Up;
        if rose || fell && !is_explained {
            let troubled_since = after.troubled_since.unwrap_or(now);
            self.changes.push_back(StateChange {
                at: now,
                check: self.checks,
                fell,
                troubled_since,
            });
        }
        after
    }

    /// Returns a suspicion if a self-check should run now.
    pub fn suspicion(&mut self, now: Timestamp) -> Option<Suspicion> {
        // A state change leaves the window once both `window` and three checks for each site have
        // passed. Checks are counted too because sites that are checked hourly fail a few at a
        // time.
        let window_checks = (3 * self.sites).clamp(10, 100 * self.settings.min_changes.max(1));
        let has_lapsed = |change: &StateChange| {
            now.since(change.at) > self.settings.window
                && self.checks - change.check > window_checks
        };
        while self.changes.front().is_some_and(has_lapsed) {
            self.changes.pop_front();
        }
        let falls = || self.changes.iter().filter(|change| change.fell);
        let enough = self.changes.len() >= self.threshold();
        let mass_failure = enough
            && falls().count() as f64 >= self.settings.down_share * self.changes.len() as f64;
        let silent = self.silence.is_some_and(|(run, _)| run >= self.threshold());
        let rested = self.verified_at.is_none_or(|at| now.since(at) >= self.settings.recheck_every);
        if !(rested && (mass_failure || silent || self.withholding)) {
            return None;
        }
        let starts =
            falls().map(|change| change.troubled_since).chain(self.silence.map(|(_, since)| since));
        Some(Suspicion {
            since: starts.fold(now - self.settings.window, Timestamp::min),
            mass_failure,
        })
    }

    /// Records a self-check's verdict on `suspicion`.
    pub fn verified(&mut self, suspicion: Suspicion, verdict: Verdict, now: Timestamp) {
        self.verified_at = Some(now);
        if verdict == Verdict::CannotTell {
            self.withholding = true;
            return;
        }
        (self.silence, self.withholding) = (None, false);
        if suspicion.mass_failure || verdict == Verdict::Ours {
            self.changes.clear();
        }
        let cleared_at = (verdict == Verdict::Theirs).then_some(now);
        (self.cleared_at, self.answered_at) = (cleared_at, cleared_at);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Ours,
    Theirs,
    CannotTell,
}

/// What a self-check saw. This is a storage format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    /// Uncached DNS look-ups. "No such name" counts as an answer.
    pub dns: Vec<Probe>,
    pub canaries: Vec<Probe>,
    /// Requests to known sites, each on a different domain.
    pub sites: Vec<Probe>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Probe {
    pub target: String,
    /// What went wrong, if anything did.
    pub error: Option<String>,
}

impl Evidence {
    /// Decides whose fault the failures are. They are ours if DNS answers for none of two or more
    /// names, or if nothing answers although a canary or two or more domains were tried.
    pub fn verdict(&self) -> Verdict {
        let any_answered = |probes: &[Probe]| probes.iter().any(|probe| probe.error.is_none());
        // With no site left to ask, no verdict is in doubt.
        let is_empty = self.canaries.is_empty() && self.sites.is_empty();
        // One domain's silence may be its own name servers'.
        if self.dns.len() >= 2 && !any_answered(&self.dns) {
            Verdict::Ours
        } else if any_answered(&self.canaries) || any_answered(&self.sites) || is_empty {
            Verdict::Theirs
        } else if !self.canaries.is_empty() || self.sites.len() >= 2 {
            Verdict::Ours
        } else {
            Verdict::CannotTell
        }
    }

    /// Whether the evidence blames us on so few probes that ordinary flakiness could have failed
    /// them all. A second self-check then decides.
    pub fn needs_a_second_look(&self) -> bool {
        self.verdict() == Verdict::Ours && self.canaries.len() + self.sites.len() < 4
    }

    /// Why the fault is ours, in a few words.
    pub fn cause(&self) -> &'static str {
        if !self.dns.is_empty() && self.dns.iter().all(|probe| probe.error.is_some()) {
            "our DNS does not answer"
        } else {
            "our network seems to be down, since no site answers"
        }
    }
}

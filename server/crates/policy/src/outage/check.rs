//! What one check does to a site: to its health, and to its schedule.

use std::{net::IpAddr, time::Duration};

use protocol::{SiteKind, SiteState, Timestamp};
use rand::Rng;

use super::guard::Guard;
use crate::{
    health::{Condition, Outcome},
    rules::admission,
    schedule::{Inputs, PeerActivity, Schedule},
    site::Site,
};

/// How a check went.
#[derive(Clone, Debug)]
pub struct Finished {
    pub started_at: Timestamp,
    pub outcome: Outcome,
    pub error: Option<String>,
    pub took: Duration,
    /// The address that answered, or the address that we refused to connect to.
    pub address: Option<IpAddr>,
    pub is_alias: bool,
    /// Whether the site was [unsettled](Site::is_unsettled) when the check began.
    pub is_first: bool,
    pub retry_after: Option<Duration>,
    pub crawl_delay: Option<Duration>,
}

/// What is known about the site's farm and peers. [`Inputs`] describes each field.
#[derive(Clone, Copy, Debug, Default)]
pub struct Surroundings {
    pub is_sampled: bool,
    pub backlog: f64,
    pub peers: PeerActivity,
    pub slowed: Option<Duration>,
}

impl Finished {
    /// Updates the site's health from this check. If the site has just gone down as part of an open
    /// incident, returns that incident. `explain` finds an incident that fits the site.
    pub fn judge<I>(
        &self,
        site: &mut Site,
        guard: &mut Guard,
        explain: impl FnOnce(&Site) -> Option<I>,
        now: Timestamp,
    ) -> Option<I> {
        let health = &mut site.health;
        let address = self.address.map(|address| address.to_string());
        (health.check_error, health.fault, health.refused_address) =
            (self.error.clone(), self.outcome.fault(), None);
        if self.outcome == Outcome::Up {
            (health.answered_at, health.incident_id) = (Some(now), None);
            health.response_ms = Some(self.took.as_millis() as i64);
            health.address = address.or(health.address.take());
        } else {
            health.refused_address = address;
        }
        let before = health.condition();
        let incident = (self.outcome != Outcome::Up).then(|| explain(site)).flatten();
        let after = match site.candidate {
            true => Condition { failures: before.failures + 1, ..before },
            false => {
                guard.assess(before, site.health.checked_at, self.outcome, incident.is_some(), now)
            }
        };
        site.health.set_condition(after);
        (site.health.checked_at, site.schedule.gave_way) = (Some(now), false);
        incident.filter(|_| before.state == SiteState::Up && site.health.has_fallen())
    }

    /// Sets the next check of a site that has been judged.
    pub fn plan_next(
        &self,
        site: &mut Site,
        Surroundings { is_sampled, backlog, peers, slowed }: Surroundings,
        schedule: &Schedule,
        rng: &mut impl Rng,
        now: Timestamp,
    ) {
        let Self { is_alias, retry_after, crawl_delay, .. } = *self;
        if site.facts.first_fetched_at.is_some() || site.health.state != SiteState::New {
            site.schedule.active = site.kind == SiteKind::Wiki
                && !is_alias
                && schedule.is_active(site.facts.changed_at, now);
        }
        let inputs = Inputs {
            is_alias,
            is_sampled,
            backlog,
            peers,
            slowed,
            retry_after,
            crawl_delay,
            ..site.inputs()
        };
        let interval = schedule.interval(&inputs, now);
        site.schedule.wait_until.take_if(|until| *until <= now);
        site.schedule.set_interval(&interval);
        // The promised interval runs from one check's start to the next one's.
        let due_at = match self.outcome {
            _ if site.candidate => {
                site.schedule.awaited_until = None;
                admission::next_try(site, self.outcome, schedule, now)
                    .map_or(Timestamp::NEVER, |wait| now + interval.at_least_its_floor(wait))
            }
            // Sites that were added together, or came back together, would otherwise stay in step.
            Outcome::Up if self.is_first => self.started_at + interval.scattered(rng),
            Outcome::Up => self.started_at + interval.jittered(rng),
            _ => now + interval.jittered(rng),
        };
        site.check_at(due_at);
    }
}

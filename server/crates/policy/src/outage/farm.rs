//! A farm is one server: what some of its wikis' answers say about the rest.

use std::time::Duration;

use protocol::{Fault, SiteKind, SiteState, Timestamp, text::counted};

use crate::{
    health::Outcome,
    schedule::{Inputs, Schedule},
    settings::{HOUR, Outage},
    site::Site,
};

/// How many of a farm's wikis stand for it.
pub const SAMPLE: usize = 10;
/// How many of a farm's wikis must ask us to wait before all of them do.
const SEVERAL: usize = 3;

/// What has become of a domain's wikis since any of them last answered.
#[derive(Clone, Copy, Debug)]
pub struct Silence {
    /// How many were up then.
    pub wikis: usize,
    /// How many of those have failed.
    pub failed: usize,
    /// Since the first of them did.
    pub lasted: Duration,
    pub last_answer: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finding {
    Nothing,
    /// Left to their hourly checks, a dead farm's wikis would fall too far apart to tell.
    AskSample,
    /// The farm is down, unless the fault is ours.
    Down,
}

/// Whether this outcome of a site's check is a reason to look at its farm.
pub fn is_doubted_after(site: &Site, outcome: Outcome) -> bool {
    outcome.fault().is_some() && site.kind == SiteKind::Wiki && site.health.state == SiteState::Up
}

fn is_healthy(wiki: &Site) -> bool {
    wiki.health.state == SiteState::Up && wiki.health.failures == 0
}

/// Those of a silent farm's healthy wikis that are to be asked now: the ones checked longest ago.
pub fn sample(wikis: &[Site], now: Timestamp) -> Vec<&Site> {
    let may_be_asked = |wiki: &&Site| {
        let schedule = &wiki.schedule;
        is_healthy(wiki)
            && !schedule.gave_way
            && schedule.pinned_ms.is_none()
            && schedule.wait_until <= Some(now)
    };
    let mut sample: Vec<&Site> = wikis.iter().filter(may_be_asked).collect();
    sample.sort_by_key(|wiki| (wiki.health.checked_at, wiki.id));
    sample.truncate(SAMPLE);
    sample.retain(|wiki| wiki.schedule.next_check_at > now);
    sample
}

impl Silence {
    /// `wikis` are all those of one domain.
    pub fn of(wikis: &[Site], now: Timestamp) -> Self {
        let last_answer = wikis.iter().filter_map(|wiki| wiki.health.answered_at).max();
        let quiet = Self { wikis: 0, failed: 0, lasted: Duration::ZERO, last_answer };
        let failed: Vec<&Site> = wikis.iter().filter(|wiki| quiet.has_failed(wiki)).collect();
        let since = failed.iter().filter_map(|wiki| wiki.health.troubled_since).min();
        let healthy = wikis.iter().filter(|wiki| is_healthy(wiki)).count();
        Self {
            wikis: failed.len() + healthy,
            failed: failed.len(),
            lasted: now.since(since.unwrap_or(now)),
            last_answer,
        }
    }

    /// Whether it was up at the last answer, and has failed since. A refusal is an answer.
    fn has_failed(&self, wiki: &Site) -> bool {
        let health = &wiki.health;
        let was_up = health.state == SiteState::Up
            || health.prior_state == SiteState::Up && health.state.is_unreachable();
        was_up
            && health.failures > 0
            && health.troubled_since > self.last_answer
            && health.fault.is_some_and(|fault| fault != Fault::Refused)
    }

    /// Lets the wikis that failed stand for all the others at their addresses. Returns each as it
    /// was, and as it is to be. There is none if the farm has answered meanwhile.
    pub fn take_down<'a>(
        &self,
        wikis: &'a [Site],
        schedule: &Schedule,
        now: Timestamp,
    ) -> Vec<(&'a Site, Site)> {
        let failed: Vec<&Site> = wikis.iter().filter(|wiki| self.has_failed(wiki)).collect();
        let has_answered = wikis.iter().any(|wiki| wiki.health.answered_at > self.last_answer);
        let Some(fault) =
            failed.first().and_then(|wiki| wiki.health.fault).filter(|_| !has_answered)
        else {
            return Vec::new();
        };
        let falls = |wiki: &&Site| match wiki.health.state {
            SiteState::Up => {
                failed.iter().any(|failed| failed.health.address == wiki.health.address)
            }
            _ => self.has_failed(wiki) && wiki.health.incident_id.is_none(),
        };
        let why =
            format!("its farm is down: {} of it failed in a row", counted(self.failed, "wiki"));
        let fall = |before: &'a Site| {
            let mut site = before.clone();
            let health = &mut site.health;
            health.state = if fault.is_dns() { SiteState::Unresolvable } else { SiteState::Down };
            health.troubled_since.get_or_insert(now);
            health.check_error.get_or_insert_with(|| why.clone());
            health.fault.get_or_insert(fault);
            let interval = schedule.interval(&Inputs { is_sampled: true, ..site.inputs() }, now);
            site.schedule.gave_way = false;
            site.schedule.set_interval(&interval);
            site.check_at(now + interval.length);
            (before, site)
        };
        wikis.iter().filter(falls).map(fall).collect()
    }

    /// A farm of under `fewest` wikis makes no incident, and each of them falls by itself.
    pub fn finding(&self, fewest: usize, schedule: &Schedule) -> Finding {
        // About as long as one wiki takes to fail three times.
        let is_lasting = self.lasted >= schedule.wikis.fastest.mul_f64(1.75);
        match self.failed {
            0 => Finding::Nothing,
            failed if failed < self.wikis.min(SAMPLE) && (failed > 1 || is_lasting) => {
                Finding::AskSample
            }
            failed if failed >= self.wikis.min(SAMPLE) && is_lasting && self.wikis >= fewest => {
                Finding::Down
            }
            _ => Finding::Nothing,
        }
    }
}

/// How often one wiki of a farm that is down is asked.
pub fn sample_every(down_for: Duration, outage: &Outage, schedule: &Schedule) -> Duration {
    let later = schedule.wikis.active.max(outage.recheck_every);
    if down_for < HOUR { outage.recheck_every } else { later }
}

/// How long the siblings of one wiki that answered 429 ease off: too briefly to break their promise.
pub fn easing(schedule: &Schedule) -> Duration {
    schedule.wikis.fastest.mul_f64(0.4)
}

/// A wiki that has lately answered 429.
#[derive(Clone, Copy, Debug)]
pub struct RequestedDelay {
    pub wait: Duration,
    /// Whether no wiki of its farm has answered well since.
    pub is_unchallenged: bool,
}

/// How long a whole farm of `wikis` waits. A few among hundreds that answer do not speak for it.
pub fn common_wait(
    requested_delays: &[RequestedDelay],
    wikis: usize,
    schedule: &Schedule,
) -> Option<Duration> {
    let several = SEVERAL.min(wikis).max(2);
    let is_common = requested_delays.len() >= several.max(wikis / 10)
        || requested_delays.iter().filter(|requested| requested.is_unchallenged).count() >= several;
    let shortest =
        requested_delays.iter().map(|requested| requested.wait).min().filter(|_| is_common)?;
    Some(shortest.clamp(schedule.wikis.fastest, schedule.wikis.slowest))
}

//! Infers a farm's state from the answers of a few of its wikis, since a farm is usually one
//! server.

use std::time::Duration;

use protocol::{Fault, SiteKind, SiteState, Timestamp, text::counted};

use crate::{
    health::Outcome,
    schedule::{Inputs, Schedule},
    settings::{HOUR, Outage},
    site::Site,
};

/// How many of a farm's wikis are checked to judge the whole farm.
pub const SAMPLE: usize = 10;
/// How many wikis speak for their farm: by failing together, or by asking us to wait.
pub(super) const SEVERAL: usize = 3;

/// What has become of a domain's wikis since any of them last answered.
#[derive(Clone, Copy, Debug, Default)]
pub struct Silence {
    /// How many wikis were up at that last answer.
    pub wikis: usize,
    /// How many of those have failed.
    pub failed: usize,
    /// The time since the first of them failed.
    pub lasted: Duration,
    /// The time from the first failure to the latest.
    pub seen_for: Duration,
    /// Whether one of those that failed may be checked again now.
    pub may_ask_again: bool,
    pub last_answer: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finding {
    Nothing,
    /// A sample of the wikis is to be checked now. On their hourly checks, a dead farm's wikis
    /// would fail too far apart to show a pattern.
    AskSample,
    /// Enough wikis have failed, but too lately to tell an outage from a restart.
    Wait,
    /// One wiki is to be checked again now, since those of a slowed farm would not be for long.
    AskAgain,
    /// The farm is down, unless the fault is ours.
    Down,
}

/// Whether this outcome of a site's check is a reason to look at its farm.
pub fn is_doubted_after(site: &Site, outcome: Outcome) -> bool {
    site.health.count_as(outcome).fault().is_some()
        && site.kind == SiteKind::Wiki
        && site.health.state == SiteState::Up
}

fn is_healthy(wiki: &Site) -> bool {
    wiki.health.state == SiteState::Up && wiki.health.failures == 0
}

fn is_free(wiki: &Site, now: Timestamp) -> bool {
    !wiki.schedule.gave_way && wiki.schedule.pinned_ms.is_none() && wiki.may_be_asked(now)
}

/// Returns up to `count` of `wikis` that are to be checked now: those checked longest ago.
fn longest_unchecked<'a>(
    wikis: impl Iterator<Item = &'a Site>,
    count: usize,
    now: Timestamp,
) -> Vec<&'a Site> {
    let mut sample: Vec<&Site> = wikis.filter(|wiki| is_free(wiki, now)).collect();
    sample.sort_by_key(|wiki| (wiki.health.checked_at, wiki.id));
    sample.truncate(count);
    sample.retain(|wiki| wiki.schedule.next_check_at > now);
    sample
}

impl Silence {
    /// Measures a farm's silence. `wikis` must be all the wikis of one domain.
    pub fn of(wikis: &[Site], now: Timestamp) -> Self {
        let last_answer = wikis.iter().filter_map(|wiki| wiki.health.answered_at).max();
        let quiet = Self { last_answer, ..Self::default() };
        let failed: Vec<&Site> = wikis.iter().filter(|wiki| quiet.has_failed(wiki)).collect();
        let since =
            failed.iter().filter_map(|wiki| wiki.health.troubled_since).min().unwrap_or(now);
        let latest = failed.iter().filter_map(|wiki| wiki.health.checked_at).max().unwrap_or(since);
        let healthy = wikis.iter().filter(|wiki| is_healthy(wiki)).count();
        Self {
            wikis: failed.len() + healthy,
            failed: failed.len(),
            lasted: now.since(since),
            seen_for: latest.since(since),
            may_ask_again: failed.iter().any(|wiki| is_free(wiki, now)),
            last_answer,
        }
    }

    /// Returns the wikis that a finding wants checked now.
    pub fn to_ask<'a>(&self, finding: Finding, wikis: &'a [Site], now: Timestamp) -> Vec<&'a Site> {
        match finding {
            Finding::AskSample => {
                longest_unchecked(wikis.iter().filter(|wiki| is_healthy(wiki)), SAMPLE, now)
            }
            Finding::AskAgain => {
                longest_unchecked(wikis.iter().filter(|wiki| self.has_failed(wiki)), 1, now)
            }
            _ => Vec::new(),
        }
    }

    /// Whether the wiki was up at the farm's last answer, and has failed since.
    fn has_failed(&self, wiki: &Site) -> bool {
        let health = &wiki.health;
        let was_up = health.state == SiteState::Up
            || health.prior_state == SiteState::Up && health.has_fallen();
        was_up
            && health.failures > 0
            && health.troubled_since > self.last_answer
            && health.fault.is_some()
    }

    /// Marks down the wikis that failed, and all others at the same addresses. Returns each wiki
    /// before and after the change, or nothing if the farm has answered meanwhile.
    ///
    /// A wiki that refuses us keeps its state, since its own checks decide whether it is withheld.
    /// So do the unchecked wikis of a farm that refuses us.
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
            SiteState::Up if fault != Fault::Refused => {
                failed.iter().any(|failed| failed.health.address == wiki.health.address)
            }
            _ => self.has_failed(wiki) && wiki.health.incident_id.is_none(),
        };
        let why =
            format!("its farm is down: {} on it failed in a row", counted(self.failed, "wiki"));
        let fall = |before: &'a Site| {
            let mut site = before.clone();
            let health = &mut site.health;
            if health.fault == Some(Fault::Refused) {
                return (before, site);
            }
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

    /// Decides what the silence calls for. A sample is checked once two wikis have failed, or one
    /// has been failing for about 20 s at the default settings. A farm of one or two wikis
    /// causes no incident, and each of its wikis is marked down separately.
    pub fn finding(&self, schedule: &Schedule) -> Finding {
        // This is about as long as one wiki takes to fail three times.
        let long_enough = schedule.wikis.fastest.mul_f64(1.75);
        let is_lasting = self.lasted >= long_enough;
        match self.failed {
            0 => Finding::Nothing,
            failed if failed < self.wikis.min(SAMPLE) && (failed > 1 || is_lasting) => {
                Finding::AskSample
            }
            failed if failed < self.wikis.min(SAMPLE) || self.wikis < SEVERAL => Finding::Nothing,
            _ if !is_lasting => Finding::Wait,
            _ if self.seen_for < long_enough && self.may_ask_again => Finding::AskAgain,
            _ => Finding::Down,
        }
    }
}

/// Returns how often one wiki is checked on behalf of a farm that is down.
pub fn sample_every(down_for: Duration, outage: &Outage, schedule: &Schedule) -> Duration {
    let later = schedule.wikis.active.max(outage.recheck_every);
    if down_for < HOUR { outage.recheck_every } else { later }
}

/// Returns how long the rest of a farm pauses when one of its wikis first answers 429. This is 4 s
/// at the default settings, which is too short to break a promised interval.
pub fn easing(schedule: &Schedule) -> Duration {
    schedule.wikis.fastest.mul_f64(0.4)
}

/// The delay requested by a wiki that has lately answered 429.
#[derive(Clone, Copy, Debug)]
pub struct RequestedDelay {
    pub wait: Duration,
    /// Whether no wiki of its farm has answered well since.
    pub is_unchallenged: bool,
}

/// Returns how long a whole farm of `wikis` waits, if it must. It waits when three wikis answer 429
/// with no good answer between, or when a tenth of them and at least three do. The wait is the
/// shortest of their requested delays. A few 429s among hundreds of good answers do not stop the
/// farm.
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

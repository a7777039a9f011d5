//! How long to wait before a site's next check, and why.
//!
//! Where rules disagree, the earlier in this list wins: the site's requested delays, the operator's
//! pin or slowing, backing off from a site that is down, the promise (the longest interval for a
//! site that is up), and adaptation. The code therefore applies them in the reverse order.

use std::{fmt, time::Duration};

use protocol::{SiteKind, SiteState, Timestamp};
use rand::{Rng, RngExt};

use super::{
    activity::{Habit, PeerActivity, Weights},
    watching,
};
use crate::{
    health::{Condition, FAILURES_TO_FALL},
    settings::{DAY, Instances, Wikis},
    spoken::span,
};

/// A wiki's interval grows to this many times its response time, so that we never keep it busy.
const SLOW_ANSWER_FACTOR: u32 = 20;
/// Jitter only shortens an interval, and always by enough for the crawl loop to notice the site in
/// time.
pub(crate) const JITTER: std::ops::Range<f64> = 0.9..0.99;
/// An active wiki falls due by this share of its promised interval, which leaves time to wait for a
/// slot.
const LATEST_DUE: f64 = 0.95;
/// A signal is given as a reason if it has this share of the edit rate, which shortens the interval
/// by a tenth.
const WORTH_REPORTING: f64 = 0.19;
/// A longer `Retry-After` or `Crawl-delay` is taken for a mistake.
pub const LONGEST_REQUESTED_DELAY: Duration = Duration::from_secs(7 * DAY.as_secs());
pub(crate) const FARM_WAITS: &str = "several wikis of its farm asked us to wait";

/// All that an interval depends on.
#[derive(Clone, Copy, Debug)]
pub struct Inputs<'a> {
    pub kind: SiteKind,
    pub condition: Condition,
    /// A wiki's last edit, or the last change in an instance's figures.
    pub changed_at: Option<Timestamp>,
    pub habit: Habit,
    pub peers: PeerActivity,
    pub software: Option<&'a str>,
    pub response_time: Duration,
    /// When the wiki was first fetched.
    pub first_fetched_at: Option<Timestamp>,
    pub is_alias: bool,
    /// Whether the site's farm is down, so that a sample is checked on behalf of all its wikis.
    pub is_sampled: bool,
    /// The share of its domain's sites that are overdue.
    pub backlog: f64,
    /// The shortest interval that the operator allows for the site's domain.
    pub slowed: Option<Duration>,
    pub pinned: Option<Duration>,
    pub watched_until: Option<Timestamp>,
    pub retry_after: Option<Duration>,
    pub crawl_delay: Option<Duration>,
}

impl Inputs<'_> {
    pub fn healthy(kind: SiteKind, changed_at: Option<Timestamp>) -> Self {
        Self {
            kind,
            condition: Condition::settled(SiteState::Up),
            changed_at,
            habit: Habit::default(),
            peers: PeerActivity::default(),
            software: None,
            response_time: Duration::ZERO,
            first_fetched_at: None,
            is_alias: false,
            is_sampled: false,
            backlog: 0.0,
            slowed: None,
            pinned: None,
            watched_until: None,
            retry_after: None,
            crawl_delay: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reason {
    Untried,
    Edited(Duration),
    NeverEdited,
    Newcomer(Duration),
    Alias,
    Sampled,
    FarmReturned,
    FarmWaits(Duration),
    GaveWay,
    Unchanged(Duration),
    /// The number of weeks in which the wiki was active.
    Habit(f64),
    BusyPeers,
    Watched,
    SlowAnswer(Duration),
    Backlog(f64),
    ActivePromise(Duration),
    Promise(Duration),
    SoftwareFloor(Duration),
    Retry,
    Down(Duration),
    Unresolvable,
    Private,
    Slowed,
    Pinned,
    RetryAfter(Duration),
    CrawlDelay(Duration),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Interval {
    pub length: Duration,
    pub reasons: Vec<Reason>,
    /// Jitter does not go below this.
    floor: Duration,
    /// Jitter does not go above this.
    ceiling: Duration,
}

impl Interval {
    fn new(length: Duration, reason: Reason) -> Self {
        Self { length, reasons: vec![reason], floor: Duration::ZERO, ceiling: Duration::MAX }
    }

    fn lengthen(&mut self, length: Duration, reason: Reason) {
        if length > self.length {
            self.length = length;
            self.reasons.push(reason);
        }
    }

    /// Lengthens a wait that was worked out otherwise, if a slowed farm or the site's wishes ask it.
    pub fn at_least_its_floor(&self, wait: Duration) -> Duration {
        wait.max(self.floor)
    }

    fn never_below(&mut self, floor: Duration, reason: Reason) {
        self.floor = self.floor.max(floor);
        self.lengthen(floor, reason);
    }

    /// Returns the actual wait, which is randomly a little shorter so that sites drift apart.
    pub fn jittered(&self, rng: &mut impl Rng) -> Duration {
        self.length.mul_f64(rng.random_range(JITTER)).min(self.ceiling).max(self.floor)
    }

    /// Returns a random wait anywhere in the interval, for sites that would otherwise all fall due
    /// together.
    pub fn scattered(&self, rng: &mut impl Rng) -> Duration {
        self.length.mul_f64(rng.random_range(0.1..JITTER.start)).max(self.floor)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Schedule {
    pub wikis: Wikis,
    pub instances: Instances,
    pub weights: Weights,
}

impl Schedule {
    pub fn is_active(&self, changed_at: Option<Timestamp>, now: Timestamp) -> bool {
        changed_at.is_some_and(|changed_at| now.since(changed_at) < self.wikis.active_for)
    }

    pub fn interval(&self, inputs: &Inputs<'_>, now: Timestamp) -> Interval {
        let (mut interval, fastest, longest_back_off) = match inputs.kind {
            SiteKind::Wiki => (
                self.for_wiki(inputs, now),
                self.wikis.fastest,
                self.wikis.slowest.saturating_mul(24),
            ),
            SiteKind::Instance => (
                self.for_instance(inputs, now),
                self.instances.fastest,
                self.instances.slowest.saturating_mul(7),
            ),
        };
        let troubled_for = inputs.condition.troubled_for(now);
        match inputs.condition.state {
            SiteState::Down | SiteState::Unresolvable if inputs.is_sampled => {
                interval = Interval::new(self.wikis.slowest, Reason::Sampled)
            }
            SiteState::Down => {
                let back_off = (troubled_for / 4).min(longest_back_off);
                let reason = Reason::Down(troubled_for);
                // A short failure must not cost a wiki an hour of recorded uptime, however long ago
                // its last edit was.
                if inputs.kind == SiteKind::Wiki && inputs.changed_at.is_some() && !inputs.is_alias
                {
                    interval = Interval::new(back_off.max(self.wikis.active), reason);
                } else {
                    interval.lengthen(back_off, reason);
                }
            }
            SiteState::Unresolvable => interval.reasons.push(Reason::Unresolvable),
            // The other reasons would reveal when the site was last edited.
            SiteState::Private | SiteState::Blocked => interval.reasons = vec![Reason::Private],
            SiteState::New | SiteState::Up if inputs.condition.troubled_since.is_some() => {
                // The second and third checks of a failing site come after the shortest interval.
                let verdict_is_near = (1..FAILURES_TO_FALL).contains(&inputs.condition.failures);
                let retry = if verdict_is_near { fastest } else { (troubled_for / 2).max(fastest) };
                if retry <= interval.length {
                    interval = Interval::new(retry, Reason::Retry);
                }
            }
            SiteState::New | SiteState::Up => {}
        }
        if inputs.kind == SiteKind::Instance {
            interval.floor = fastest;
            let is_its_software = |name: &&String| {
                inputs.software.is_some_and(|software| software.eq_ignore_ascii_case(name))
            };
            if let Some(name) = self.instances.floors.keys().find(is_its_software) {
                let floor = self.instances.floors[name];
                interval.never_below(floor, Reason::SoftwareFloor(floor));
            }
        }
        if let Some(least) = inputs.slowed.filter(|_| inputs.kind == SiteKind::Wiki) {
            interval.never_below(least, Reason::Slowed);
        }
        if let Some(pinned) = inputs.pinned {
            interval = Interval::new(pinned, Reason::Pinned);
        }
        if let Some(delay) = inputs.crawl_delay.map(|delay| delay.min(LONGEST_REQUESTED_DELAY)) {
            interval.never_below(delay, Reason::CrawlDelay(delay));
        }
        if let Some(wait) = inputs.retry_after.map(|wait| wait.min(LONGEST_REQUESTED_DELAY)) {
            interval.never_below(wait, Reason::RetryAfter(wait));
        }
        interval
    }

    /// Edits come in bursts, so the best interval grows with the square root of the time since the last.
    fn for_wiki(&self, inputs: &Inputs<'_>, now: Timestamp) -> Interval {
        let Wikis { fastest, active, slowest, .. } = self.wikis;
        if inputs.is_alias {
            return Interval::new(slowest, Reason::Alias);
        }
        if inputs.watched_until > Some(now) && !self.is_active(inputs.changed_at, now) {
            let mut interval = Interval::new(watching::interval(&self.wikis), Reason::Watched);
            let for_slow_answer = inputs.response_time.saturating_mul(SLOW_ANSWER_FACTOR);
            adapt(&mut interval, inputs, for_slow_answer, slowest, Reason::Promise(slowest));
            return interval;
        }
        let Some(age) = inputs.changed_at.map(|changed_at| now.since(changed_at)) else {
            return self.for_unwritten_wiki(inputs, now);
        };
        let (mut interval, promise, promised) = if self.is_active(inputs.changed_at, now) {
            let root = Duration::from_secs_f64(age.as_secs_f64().sqrt());
            (
                Interval::new(root.max(fastest), Reason::Edited(age)),
                active,
                Reason::ActivePromise(active),
            )
        } else {
            (self.for_inactive_wiki(inputs, age, now), slowest, Reason::Promise(slowest))
        };
        adapt(
            &mut interval,
            inputs,
            inputs.response_time.saturating_mul(SLOW_ANSWER_FACTOR),
            promise,
            promised,
        );
        Interval {
            ceiling: if promise == active { active.mul_f64(LATEST_DUE) } else { promise },
            ..interval
        }
    }

    fn for_inactive_wiki(&self, inputs: &Inputs<'_>, age: Duration, now: Timestamp) -> Interval {
        let weeks = inputs.habit.weeks(age);
        let rates = self.weights.rates(age, weeks, inputs.peers.share(&self.wikis, now));
        let [_, by_habit, by_peers] = rates;
        let rate = rates.iter().sum::<f64>();
        let length = Duration::from_secs_f64(1.0 / rate.sqrt());
        let mut interval = Interval::new(length.max(self.wikis.active), Reason::Edited(age));
        for (part, reason) in [(by_habit, Reason::Habit(weeks)), (by_peers, Reason::BusyPeers)] {
            if length < self.wikis.slowest && part > WORTH_REPORTING * rate {
                interval.reasons.push(reason);
            }
        }
        interval
    }

    /// Returns the interval for a wiki with no dated page. A new wiki is usually written in on the
    /// day it is made. At the default settings it waits 1 + d² minutes, where d is the whole days
    /// since its first fetch, and an hour after a week.
    fn for_unwritten_wiki(&self, inputs: &Inputs<'_>, now: Timestamp) -> Interval {
        let Wikis { active, active_for, slowest, .. } = self.wikis;
        match inputs.first_fetched_at.map(|first| now.since(first)) {
            Some(known_for) if known_for < active_for => {
                let days = known_for.div_duration_f64(active_for / 7).floor();
                Interval::new(
                    active.mul_f64(1.0 + days * days).min(slowest),
                    Reason::Newcomer(known_for),
                )
            }
            _ => Interval::new(slowest, Reason::NeverEdited),
        }
    }

    /// Returns the geometric mean of the time since the last change and the shortest interval. An
    /// instance that takes over 2 s to answer waits up to 4 times longer.
    fn for_instance(&self, inputs: &Inputs<'_>, now: Timestamp) -> Interval {
        let Instances { fastest, slowest, .. } = self.instances;
        let age = now.since(inputs.changed_at.unwrap_or(now));
        let length = Duration::from_secs_f64((age.as_secs_f64() * fastest.as_secs_f64()).sqrt())
            .max(fastest);
        let mut interval = Interval::new(length, Reason::Unchanged(age));
        let for_slow_answer =
            length.mul_f64((inputs.response_time.as_secs_f64() / 2.0).clamp(1.0, 4.0));
        adapt(&mut interval, inputs, for_slow_answer, slowest, Reason::Promise(slowest));
        interval
    }
}

/// Lengthens the interval for a slow site and for a backlog, but never beyond the promise. When 5%
/// or more of a farm's sites are overdue, its intervals grow up to 4 times.
fn adapt(
    interval: &mut Interval,
    inputs: &Inputs<'_>,
    for_slow_answer: Duration,
    promise: Duration,
    promised: Reason,
) {
    if interval.length < promise {
        interval.lengthen(for_slow_answer, Reason::SlowAnswer(inputs.response_time));
        if inputs.backlog >= 0.05 {
            interval.lengthen(
                interval.length.mul_f64(1.0 + 3.0 * inputs.backlog.min(1.0)),
                Reason::Backlog(inputs.backlog),
            );
        }
    }
    if interval.length > promise {
        interval.length = promise;
        interval.reasons.push(promised);
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Untried => write!(out, "not checked yet"),
            Self::Edited(age) if age.as_secs() < 10 => write!(out, "edited just now"),
            Self::Edited(age) => write!(out, "edited {} ago", span(age)),
            Self::NeverEdited => write!(out, "no dated edit is known"),
            Self::Newcomer(known_for) if known_for.as_secs() < 10 => write!(out, "it is new here"),
            Self::Newcomer(known_for) => {
                write!(out, "it has been here for only {}", span(known_for))
            }
            Self::Alias => {
                write!(out, "it is an alias, and is only asked whether that still holds")
            }
            Self::Sampled => {
                write!(out, "its farm is down, so only one of its wikis is checked at a time")
            }
            Self::FarmReturned => write!(out, "its farm answers again"),
            Self::FarmWaits(wait) => {
                write!(out, "{FARM_WAITS} {}", span(wait))
            }
            Self::GaveWay => {
                write!(out, "its last check was slow, so other wikis on its farm went first")
            }
            Self::Unchanged(age) if age.as_secs() < 10 => write!(out, "its figures are new"),
            Self::Unchanged(age) => write!(out, "its figures last changed {} ago", span(age)),
            Self::Habit(weeks) => {
                write!(out, "it was active for about {weeks:.0} weeks of the last two years")
            }
            Self::BusyPeers => write!(out, "other wikis of its farm were edited lately"),
            Self::Watched => write!(out, "somebody has a live river of it open"),
            Self::SlowAnswer(time) => write!(out, "it took {} to answer", span(time)),
            Self::Backlog(share) => write!(out, "{:.0}% of its farm is overdue", share * 100.0),
            Self::ActivePromise(most) => write!(out, "an active wiki waits {} at most", span(most)),
            Self::Promise(most) => write!(out, "a site that is up waits {} at most", span(most)),
            Self::SoftwareFloor(least) => {
                write!(out, "its software is left alone for {} at least", span(least))
            }
            Self::Retry => write!(out, "the last check went wrong, so it is asked again soon"),
            Self::Down(time) => write!(out, "down for {}", span(time)),
            Self::Unresolvable => {
                write!(out, "its name does not resolve, and DNS look-ups put no load on it")
            }
            Self::Private => {
                write!(out, "it is private, and is only asked whether that still holds")
            }
            Self::Slowed => write!(out, "its farm was slowed by the operator"),
            Self::Pinned => write!(out, "pinned by the operator"),
            Self::RetryAfter(wait) => write!(out, "it asked us to wait {}", span(wait)),
            Self::CrawlDelay(wait) => {
                write!(out, "its robots.txt asks for {} between requests", span(wait))
            }
        }
    }
}

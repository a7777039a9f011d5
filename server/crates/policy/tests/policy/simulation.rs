//! A crawler without I/O. It drives the real guard and schedule as the crawler and the store do.

use std::{collections::BTreeSet, time::Duration};

use policy::{
    health::{Condition, Fault, Outcome},
    outage::{
        guard::{Evidence, Guard, Probe, Suspicion, Verdict},
        incident::{self, Factor, Traits},
    },
    schedule::{Inputs, Schedule},
    settings::Outage,
};
use protocol::{SiteKind, SiteState, Timestamp};
use rand::{RngExt, SeedableRng, rngs::SmallRng};

use crate::START;

const WITNESSES: usize = 6;

#[derive(Clone, Debug)]
pub struct Site {
    pub domain: String,
    pub release: Option<(&'static str, &'static str)>,
    /// What is really wrong with it.
    pub fault: Option<Fault>,
    /// When it was really last edited, and the last edit that the crawler has seen.
    pub edited_at: Timestamp,
    pub seen_edit: Option<Timestamp>,
    pub health: Condition,
    pub checked_at: Option<Timestamp>,
    pub interval: Duration,
    /// The most by which a check came later than its interval promised.
    pub lateness: Duration,
    due: Timestamp,
    answered_at: Option<Timestamp>,
    error: Option<String>,
    fell: Option<(SiteState, Timestamp)>,
    is_casualty: bool,
}

impl Site {
    pub fn new(domain: String, edited_ago: Duration) -> Self {
        Self {
            domain,
            release: None,
            fault: None,
            edited_at: START - edited_ago,
            seen_edit: None,
            health: Condition::settled(SiteState::New),
            checked_at: None,
            interval: Duration::ZERO,
            lateness: Duration::ZERO,
            due: START,
            answered_at: None,
            error: None,
            fell: None,
            is_casualty: false,
        }
    }

    fn traits(&self) -> Traits<'_> {
        let (software, version) = self.release.unzip();
        Traits {
            domain: &self.domain,
            address: None,
            software,
            version,
            error: self.error.as_deref(),
        }
    }

    fn inputs(&self) -> Inputs<'_> {
        let kind = if self.release.is_some() { SiteKind::Instance } else { SiteKind::Wiki };
        let software = self.release.map(|(software, _)| software);
        Inputs { condition: self.health, software, ..Inputs::healthy(kind, self.seen_edit) }
    }
}

pub struct Simulation {
    pub sites: Vec<Site>,
    pub now: Timestamp,
    /// What is wrong on our side.
    pub our_fault: Option<Fault>,
    /// The share of requests that fail for no reason.
    pub flakiness: f64,
    pub has_canary: bool,
    pub is_paused: bool,
    /// The cause of each pause.
    pub outages: Vec<&'static str>,
    pub verdicts: Vec<Verdict>,
    incidents: Vec<(Option<Factor>, usize)>,
    guard: Guard,
    queue: BTreeSet<(Timestamp, usize)>,
    rng: SmallRng,
}

impl Simulation {
    pub fn new(sites: Vec<Site>, seed: u64) -> Self {
        let mut guard = Guard::new(Outage::default());
        guard.set_site_count(sites.len());
        Self {
            queue: (0..sites.len()).map(|index| (START, index)).collect(),
            sites,
            now: START,
            our_fault: None,
            flakiness: 0.0,
            has_canary: false,
            is_paused: false,
            outages: Vec::new(),
            verdicts: Vec::new(),
            incidents: Vec::new(),
            guard,
            rng: SmallRng::seed_from_u64(seed),
        }
    }

    pub fn unreachable(&self) -> usize {
        self.sites.iter().filter(|site| site.health.state.is_unreachable()).count()
    }

    pub fn incidents(&self) -> Vec<String> {
        self.incidents
            .iter()
            .map(|(factor, sites)| incident::summary(factor.as_ref(), *sites))
            .collect()
    }

    pub fn run(&mut self, span: Duration) {
        let (end, schedule) = (self.now + span, Schedule::default());
        let recheck_every = Outage::default().recheck_every;
        while self.now < end {
            let (due, index) = *self.queue.first().unwrap();
            if self.is_paused {
                self.now = self.now + recheck_every;
                self.recheck();
                continue;
            }
            self.now = due.clamp(self.now, end.min(self.now + recheck_every));
            if due <= self.now {
                self.check(index, &schedule);
            }
            if let Some(suspicion) = self.guard.suspicion(self.now) {
                self.verify(suspicion, &schedule);
            }
        }
    }

    fn request(&mut self, their_fault: Option<Fault>) -> Option<Fault> {
        let glitches = [Fault::Timeout, Fault::NoConnection, Fault::DnsFailure, Fault::Status(502)];
        let glitch =
            self.rng.random_bool(self.flakiness).then(|| glitches[self.rng.random_range(0..4)]);
        self.our_fault.or(their_fault).or(glitch)
    }

    fn check(&mut self, index: usize, schedule: &Schedule) {
        let (fault, now) = (self.request(self.sites[index].fault), self.now);
        let site = &mut self.sites[index];
        site.error = fault.map(Fault::label);
        let incident = self.incidents.iter_mut().find(|(factor, _)| {
            fault.is_some()
                && factor.as_ref().is_some_and(|factor| site.traits().factors().contains(factor))
        });
        let (before, outcome) = (site.health, fault.map_or(Outcome::Up, Outcome::Failed));
        site.health = self.guard.assess(before, site.checked_at, outcome, incident.is_some(), now);
        if site.health.state.is_unreachable() && !before.state.is_unreachable() {
            site.fell = Some((before.state, now));
            if let Some((_, count)) = incident.filter(|_| before.state == SiteState::Up) {
                (*count, site.is_casualty) = (*count + 1, true);
            }
        }
        let is_first = site.seen_edit.is_none() && fault.is_none();
        if fault.is_none() {
            site.answered_at = Some(now);
            (site.seen_edit, site.fell, site.is_casualty) = (Some(site.edited_at), None, false);
        }
        let promised = site.checked_at.replace(now).unwrap_or(now) + site.interval;
        site.lateness = site.lateness.max(now.since(promised));
        let interval = schedule.interval(&site.inputs(), now);
        site.interval = interval.length;
        let wait = if is_first {
            interval.scattered(&mut self.rng)
        } else {
            interval.jittered(&mut self.rng)
        };
        let fell = before.state == SiteState::Up && site.health.state.is_unreachable();
        if fell && !site.is_casualty && site.release.is_none() {
            self.probe_neighbours(index);
        }
        self.reschedule(index, now + wait);
    }

    fn reschedule(&mut self, index: usize, due: Timestamp) {
        self.queue.remove(&(std::mem::replace(&mut self.sites[index].due, due), index));
        self.queue.insert((due, index));
    }

    fn probe_neighbours(&mut self, fallen: usize) {
        let is_neighbour = |index: &usize| {
            let site = &self.sites[*index];
            site.domain == self.sites[fallen].domain
                && site.health.failures == 0
                && site.due > self.now
        };
        for index in (0..self.sites.len()).filter(is_neighbour).take(20).collect::<Vec<_>>() {
            self.reschedule(index, self.now);
        }
    }

    fn self_check(&mut self) -> Evidence {
        let first = self.probe();
        if first.needs_a_second_look() { self.probe() } else { first }
    }

    /// Asks sites on different domains, starting anywhere.
    fn probe(&mut self) -> Evidence {
        let (mut evidence, start) =
            (Evidence::default(), self.rng.random_range(0..self.sites.len()));
        let probe = |target: &str, fault: Option<Fault>| Probe {
            target: target.into(),
            error: fault.map(Fault::label),
        };
        for index in (start..self.sites.len()).chain(0..start) {
            if evidence.sites.len() == WITNESSES {
                break;
            }
            if evidence.sites.iter().all(|asked| asked.target != self.sites[index].domain) {
                let (fault, domain) =
                    (self.request(self.sites[index].fault), &self.sites[index].domain);
                evidence.dns.push(probe(domain, fault.filter(|fault| *fault == Fault::DnsFailure)));
                evidence.sites.push(probe(domain, fault));
            }
        }
        if self.has_canary {
            evidence.canaries.push(probe("canary", self.request(None)));
        }
        evidence
    }

    fn verify(&mut self, suspicion: Suspicion, schedule: &Schedule) {
        let evidence = self.self_check();
        match evidence.verdict() {
            Verdict::Ours => {
                self.outages.push(evidence.cause());
                self.pause(suspicion.since, schedule);
            }
            Verdict::Theirs if suspicion.mass_failure => self.record_incident(suspicion.since),
            Verdict::Theirs | Verdict::CannotTell => {}
        }
        self.verdicts.push(evidence.verdict());
        self.guard.verified(suspicion, evidence.verdict(), self.now);
    }

    fn pause(&mut self, since: Timestamp, schedule: &Schedule) {
        self.is_paused = true;
        for site in self.sites.iter_mut().filter(|site| site.checked_at >= Some(since)) {
            let undone = site.fell.take_if(|(_, at)| *at >= since);
            if site.fell.is_none() {
                site.health =
                    Condition::settled(undone.map_or(site.health.state, |(state, _)| state));
                site.interval = schedule.interval(&site.inputs(), self.now).length;
            }
        }
    }

    fn recheck(&mut self) {
        let (verdict, now) = (self.self_check().verdict(), self.now);
        if verdict != Verdict::Ours {
            self.guard.verified(Suspicion { since: now, mass_failure: true }, verdict, now);
            self.is_paused = false;
            for (due, index) in self.queue.clone() {
                let spread =
                    now + self.sites[index].interval.mul_f64(self.rng.random_range(0.0..0.9));
                self.reschedule(index, if due < now { spread } else { due });
            }
        }
    }

    fn record_incident(&mut self, since: Timestamp) {
        let has_fallen = |site: &Site, since| {
            !site.is_casualty
                && site.fell.is_some_and(|(from, at)| from == SiteState::Up && at >= since)
        };
        let fallen: Vec<&Site> = self.sites.iter().filter(|site| has_fallen(site, since)).collect();
        if (fallen.len() as f64) < self.guard.threshold() as f64 * Outage::default().down_share {
            return;
        }
        let mut troubles: Vec<_> = fallen.iter().map(|site| site.health.troubled_since).collect();
        troubles.sort();
        let began = troubles[troubles.len() / 2];
        let mut suspects = incident::suspects(fallen.iter().map(|site| site.traits()));
        for suspect in &mut suspects {
            let healthy = self
                .sites
                .iter()
                .filter(|site| site.health.failures == 0 && site.checked_at > began);
            suspect.healthy =
                healthy.filter(|site| site.traits().factors().contains(&suspect.factor)).count();
        }
        let (factor, mut count) = (incident::common_factor(&suspects).cloned(), 0);
        let fits = |site: &Site| {
            factor.as_ref().is_none_or(|factor| site.traits().factors().contains(factor))
        };
        let last_answer =
            fallen.iter().filter(|site| fits(site)).filter_map(|site| site.answered_at).max();
        let since = since.min(last_answer.unwrap_or(since));
        for site in self.sites.iter_mut().filter(|site| has_fallen(site, since) && fits(site)) {
            (site.is_casualty, count) = (true, count + 1);
        }
        self.incidents.push((factor, count));
    }
}

/// Two in five are on `big.example`. One in fifty is active, and the rest have slept for a year.
pub fn federation(wikis: usize, seed: u64) -> Simulation {
    let site = |number: usize| {
        let domain = if number % 5 < 2 {
            "big.example".into()
        } else {
            format!("farm{}.example", number % 200)
        };
        Site::new(
            domain,
            Duration::from_hours(if number.is_multiple_of(50) { 2 } else { 365 * 24 }),
        )
    };
    Simulation::new((0..wikis).map(site).collect(), seed)
}

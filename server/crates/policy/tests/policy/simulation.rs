//! A federation and its crawl without I/O. Every decision is policy's own: this only stands in for the
//! network, and for the database that keeps the sites and hands out those that are due.

use std::{collections::BTreeSet, time::Duration};

use policy::{
    health::{Fault, Outcome},
    outage::{
        check::{Finished, Surroundings},
        farm::{self, Finding, Silence},
        guard::{Evidence, Guard, Probe, Suspicion, Verdict},
        incident::{self, Factor, Inquiry, Traits},
        undo,
    },
    schedule::Schedule,
    settings::Outage,
    site::{Identity, Site},
};
use protocol::{FoundBy, Host, Scheme, SiteKind, Timestamp};
use rand::{RngExt, SeedableRng, rngs::SmallRng};

use crate::START;

const WITNESSES: usize = 6;

/// A site as it really is.
#[derive(Clone, Debug)]
pub struct Server {
    pub domain: String,
    pub release: Option<(&'static str, &'static str)>,
    pub fault: Option<Fault>,
    pub edited_at: Timestamp,
    /// The most by which a check came later than its interval promised.
    pub lateness: Duration,
}

impl Server {
    pub fn new(domain: String, edited_ago: Duration) -> Self {
        Self {
            domain,
            release: None,
            fault: None,
            edited_at: START - edited_ago,
            lateness: Duration::ZERO,
        }
    }

    fn as_new_site(&self, id: usize) -> Site {
        let host: Host = format!("site{id}.{}", self.domain).parse().unwrap();
        let identity = Identity {
            id: id as i64,
            kind: if self.release.is_some() { SiteKind::Instance } else { SiteKind::Wiki },
            domain: self.domain.clone(),
            peer_group: self.domain.clone(),
            host,
            scheme: Scheme::Https,
            candidate: false,
            found_by: FoundBy::Operator,
            found_via: None,
            added_at: START,
        };
        Site::new(identity, START)
    }
}

pub struct Simulation {
    pub servers: Vec<Server>,
    /// What the crawler believes of each.
    pub sites: Vec<Site>,
    pub now: Timestamp,
    /// What is wrong on our side.
    pub our_fault: Option<Fault>,
    /// The share of requests that fail for no reason.
    pub flakiness: f64,
    pub has_canary: bool,
    pub paused_at: Option<Timestamp>,
    /// The cause of each pause.
    pub outages: Vec<&'static str>,
    pub verdicts: Vec<Verdict>,
    incidents: Vec<Option<Factor>>,
    doubted_farms: BTreeSet<String>,
    schedule: Schedule,
    guard: Guard,
    queue: BTreeSet<(Timestamp, i64)>,
    rng: SmallRng,
}

impl Simulation {
    pub fn new(servers: Vec<Server>, seed: u64) -> Self {
        let mut guard = Guard::new(Outage::default());
        guard.set_site_count(servers.len());
        Self {
            queue: (0..servers.len()).map(|id| (START, id as i64)).collect(),
            sites: (0..).zip(&servers).map(|(id, server)| server.as_new_site(id)).collect(),
            servers,
            now: START,
            our_fault: None,
            flakiness: 0.0,
            has_canary: false,
            paused_at: None,
            outages: Vec::new(),
            verdicts: Vec::new(),
            incidents: Vec::new(),
            doubted_farms: BTreeSet::new(),
            schedule: Schedule::default(),
            guard,
            rng: SmallRng::seed_from_u64(seed),
        }
    }

    pub fn is_paused(&self) -> bool {
        self.paused_at.is_some()
    }

    pub fn unreachable(&self) -> usize {
        self.sites.iter().filter(|site| site.health.state.is_unreachable()).count()
    }

    pub fn incidents(&self) -> Vec<String> {
        let affected_sites =
            |id| self.sites.iter().filter(|site| site.health.incident_id == Some(id)).count();
        (0..)
            .zip(&self.incidents)
            .map(|(id, factor)| incident::summary(factor.as_ref(), affected_sites(id)))
            .collect()
    }

    pub fn run(&mut self, span: Duration) {
        let (end, recheck_every) = (self.now + span, Outage::default().recheck_every);
        let mut farms_watched_at = self.now;
        while self.now < end {
            let (due, id) = *self.queue.first().unwrap();
            if let Some(paused_at) = self.paused_at {
                self.now = self.now + recheck_every;
                self.recheck(paused_at);
                continue;
            }
            self.now = due.clamp(self.now, end.min(self.now + recheck_every));
            if due <= self.now {
                self.check(id as usize);
            }
            if let Some(suspicion) = self.guard.suspicion(self.now) {
                self.verify(suspicion);
            } else if self.now.since(farms_watched_at) >= 2 * self.schedule.wikis.tick() {
                farms_watched_at = self.now;
                std::mem::take(&mut self.doubted_farms)
                    .iter()
                    .for_each(|farm| self.watch_farm(farm));
            }
        }
    }

    fn edit(&mut self, id: i64, edit: impl FnOnce(&mut Site)) {
        let site = &mut self.sites[id as usize];
        let former = site.health.state;
        self.queue.remove(&(site.schedule.next_check_at, id));
        edit(site);
        site.note_state(former, self.now);
        self.queue.insert((site.schedule.next_check_at, id));
    }

    fn request(&mut self, their_fault: Option<Fault>) -> Option<Fault> {
        let glitches = [Fault::Timeout, Fault::NoConnection, Fault::DnsFailure, Fault::Status(502)];
        let glitch =
            self.rng.random_bool(self.flakiness).then(|| glitches[self.rng.random_range(0..4)]);
        self.our_fault.or(their_fault).or(glitch)
    }

    fn check(&mut self, index: usize) {
        let (fault, now) = (self.request(self.servers[index].fault), self.now);
        let (server, mut site) = (&mut self.servers[index], self.sites[index].clone());
        let check = Finished {
            started_at: now,
            outcome: fault.map_or(Outcome::Up, Outcome::Failed),
            error: fault.map(Fault::label),
            took: Duration::ZERO,
            address: None,
            is_alias: false,
            is_first: site.is_unsettled(),
            retry_after: None,
            crawl_delay: None,
        };
        let promised = site.health.checked_at.unwrap_or(now) + site.schedule.interval();
        server.lateness = server.lateness.max(now.since(promised));
        if farm::is_doubted_after(&site, check.outcome) {
            self.doubted_farms.insert(server.domain.clone());
        }
        if fault.is_none() {
            let instance = &mut site.facts.instance;
            (instance.software, instance.version) =
                server.release.map(|(software, version)| (software.into(), version.into())).unzip();
            site.facts.changed_at = Some(server.edited_at);
            site.facts.first_fetched_at.get_or_insert(now);
        }
        let explain = |site: &Site| {
            self.incidents
                .iter()
                .position(|factor| factor.as_ref().is_some_and(|factor| factor.fits(site)))
        };
        if let Some(id) = check.judge(&mut site, &mut self.guard, explain, now) {
            site.health.incident_id = Some(id as i64);
        }
        check.plan_next(&mut site, Surroundings::default(), &self.schedule, &mut self.rng, now);
        self.edit(site.id, |stored| *stored = site);
    }

    fn watch_farm(&mut self, domain: &str) {
        let wikis: Vec<Site> =
            self.sites.iter().filter(|site| site.domain == domain).cloned().collect();
        let (now, factor) = (self.now, Some(Factor::Farm(domain.into())));
        let silence = Silence::of(&wikis, now);
        match silence.finding(self.guard.threshold(), &self.schedule) {
            Finding::AskSample => farm::sample(&wikis, now)
                .iter()
                .for_each(|wiki| self.edit(wiki.id, |wiki| wiki.check_at(now))),
            Finding::Down if self.probe().verdict() == Verdict::Theirs => {
                for (_, mut wiki) in silence.take_down(&wikis, &self.schedule, now) {
                    let open = self.incidents.iter().position(|open| *open == factor);
                    wiki.health.incident_id = Some(
                        open.map_or_else(|| self.open_incident(factor.clone()), |id| id as i64),
                    );
                    self.edit(wiki.id, |stored| *stored = wiki);
                }
            }
            Finding::Down | Finding::Nothing => {}
        }
    }

    fn open_incident(&mut self, factor: Option<Factor>) -> i64 {
        self.incidents.push(factor);
        self.incidents.len() as i64 - 1
    }

    /// Asks sites on different domains, starting anywhere.
    fn probe(&mut self) -> Evidence {
        let (mut evidence, start) =
            (Evidence::default(), self.rng.random_range(0..self.servers.len()));
        let probe = |target: &str, fault: Option<Fault>| Probe {
            target: target.into(),
            error: fault.map(Fault::label),
        };
        for index in (start..self.servers.len()).chain(0..start) {
            if evidence.sites.len() == WITNESSES {
                break;
            }
            if evidence.sites.iter().all(|asked| asked.target != self.servers[index].domain) {
                let (fault, domain) =
                    (self.request(self.servers[index].fault), &self.servers[index].domain);
                evidence.dns.push(probe(domain, fault.filter(|fault| *fault == Fault::DnsFailure)));
                evidence.sites.push(probe(domain, fault));
            }
        }
        if self.has_canary {
            evidence.canaries.push(probe("canary", self.request(None)));
        }
        evidence
    }

    fn verify(&mut self, suspicion: Suspicion) {
        let first = self.probe();
        let evidence = if first.needs_a_second_look() { self.probe() } else { first };
        match evidence.verdict() {
            Verdict::Ours => {
                self.outages.push(evidence.cause());
                self.paused_at = Some(self.now);
                for site in
                    self.sites.iter_mut().filter(|site| undo::is_in_doubt(site, suspicion.since))
                {
                    undo::undo(site, suspicion.since, &self.schedule, self.now);
                }
            }
            Verdict::Theirs if suspicion.mass_failure => self.inquire(suspicion.since),
            Verdict::Theirs | Verdict::CannotTell => {}
        }
        self.verdicts.push(evidence.verdict());
        self.guard.verified(suspicion, evidence.verdict(), self.now);
    }

    fn recheck(&mut self, paused_at: Timestamp) {
        let (verdict, now) = (self.probe().verdict(), self.now);
        if verdict != Verdict::Ours {
            self.guard.verified(Suspicion { since: now, mass_failure: true }, verdict, now);
            for site in self.sites.iter_mut().filter(|site| site.schedule.next_check_at < now) {
                let interval = site.schedule.interval();
                site.check_at(undo::due_after_stop(
                    site.id,
                    interval,
                    now.since(paused_at),
                    &self.schedule,
                    now,
                ));
            }
            self.queue =
                self.sites.iter().map(|site| (site.schedule.next_check_at, site.id)).collect();
            self.paused_at = None;
        }
    }

    fn inquire(&mut self, since: Timestamp) {
        let Some(mut inquiry) = Inquiry::open(&self.sites, since, self.guard.fewest_for_incident())
        else {
            return;
        };
        let (began_at, now) = (Some(inquiry.began_at), self.now);
        let healthy = self.sites.iter().filter(|site| site.health.failures == 0);
        healthy
            .clone()
            .filter(|site| site.health.answered_at > began_at)
            .for_each(|site| inquiry.hear(Traits::of(site)));
        let alike = healthy.filter(|site| inquiry.factor().is_some_and(|factor| factor.fits(site)));
        let sample: Vec<i64> = alike.take(incident::SAMPLE).map(|site| site.id).collect();
        let affected_sites =
            inquiry.affected_sites(&self.sites, inquiry.reaches_back_to(&self.sites));
        let affected_sites: Vec<i64> = affected_sites.map(|site| site.id).collect();
        let incident_id = Some(self.open_incident(inquiry.factor().cloned()));
        affected_sites
            .into_iter()
            .for_each(|id| self.edit(id, |site| site.health.incident_id = incident_id));
        sample.into_iter().for_each(|id| self.edit(id, |site| site.check_at(now)));
    }
}

/// Two in five are on `big.example`. One in fifty is active, and the rest have slept for a year.
pub fn federation(wikis: usize, seed: u64) -> Simulation {
    let server = |number: usize| {
        let domain = if number % 5 < 2 {
            "big.example".into()
        } else {
            format!("farm{}.example", number % 200)
        };
        Server::new(
            domain,
            Duration::from_hours(if number.is_multiple_of(50) { 2 } else { 365 * 24 }),
        )
    };
    Simulation::new((0..wikis).map(server).collect(), seed)
}

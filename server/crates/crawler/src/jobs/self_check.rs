//! Acts for the outage guard: tests our own network, and pauses and resumes the crawl.

use std::sync::atomic::Ordering;

use fetch::{FetchError, LARGEST_SITEMAP, MEGABYTE, SITEMAP, Validators, off_thread};
use futures::{FutureExt, StreamExt, future::join_all, stream::FuturesUnordered};
use policy::{
    health::{Fault, Outcome},
    outage::guard::{Evidence, Probe, Suspicion, Verdict},
    site::Site,
};
use protocol::{IncidentKind, Malformed, SiteKind, nodeinfo::WellKnown, sitemap::Sitemap};
use rand::RngExt;
use store::JobName;

use crate::{
    parts::{Crawler, rng},
    visit::{instance::WELL_KNOWN, wiki::validators},
};

/// How many known sites a self-check probes.
const WITNESSES: usize = 6;

impl Crawler {
    pub(crate) async fn stand_guard(&self) -> store::Result<()> {
        let now = self.clock.now();
        if self.is_paused.load(Ordering::Relaxed) {
            return self.recheck().await;
        }
        let Some(suspicion) = self.guard.lock().suspicion(now) else { return Ok(()) };
        self.store
            .report_job(
                JobName::SelfCheck,
                Err("Several checks have failed, so our own network is being tested.".into()),
                None,
            )
            .await?;
        let mut evidence = self.gather_evidence().await?;
        if evidence.needs_a_second_look() {
            evidence = self.gather_evidence().await?;
        }
        let verdict = evidence.verdict();
        let now = self.clock.now();
        let note = match verdict {
            Verdict::Ours => {
                self.store
                    .start_outage(suspicion.since, &evidence, &self.settings.schedule, now)
                    .await?;
                self.is_paused.store(true, Ordering::Relaxed);
                tracing::warn!(
                    "the crawl is paused: {}. No site is marked down, and it resumes by itself",
                    evidence.cause()
                );
                Ok(format!("The fault is ours: {}.", evidence.cause()))
            }
            Verdict::Theirs => {
                let fewest = self.guard.lock().fewest_for_incident();
                if suspicion.mass_failure
                    && let Some(incident) = self
                        .store
                        .start_mass_failure(
                            suspicion.since,
                            fewest,
                            &evidence,
                            &self.settings.schedule,
                            now,
                        )
                        .await?
                {
                    tracing::warn!("{}", incident.summary);
                }
                Ok("Our network works.".into())
            }
            Verdict::CannotTell => Err(
                "No site answers, but all are on one domain, so the fault may be theirs or ours. \
                None is marked down. A canary in [outage] would settle it."
                    .into(),
            ),
        };
        self.guard.lock().verified(suspicion, verdict, now);
        self.store
            .report_job(JobName::SelfCheck, note, Some(now + self.settings.outage.recheck_every))
            .await
    }

    /// During our own outage, repeats the self-check and resumes the crawl once the network works.
    async fn recheck(&self) -> store::Result<()> {
        let is_outage =
            self.store.open_incidents().await?.iter().any(|open| open.kind == IncidentKind::Outage);
        if !is_outage
            || !self
                .store
                .claim_job(JobName::SelfCheck, self.clock.now(), self.settings.outage.recheck_every)
                .await?
        {
            return Ok(());
        }
        let verdict = self.gather_evidence().await?.verdict();
        let now = self.clock.now();
        if verdict != Verdict::Ours {
            self.guard.lock().verified(Suspicion { since: now, mass_failure: true }, verdict, now);
            self.store.resume(&[IncidentKind::Outage], &self.settings.schedule, now).await?;
            self.store
                .report_job(JobName::SelfCheck, Ok("Our network works again.".into()), None)
                .await?;
            self.note_pause(&self.store.open_incidents().await?);
            tracing::warn!("our network works again: the crawl goes on");
        }
        Ok(())
    }

    pub(crate) async fn gather_evidence(&self) -> store::Result<Evidence> {
        let round: u16 = rng(0, self.clock.now()).random();
        let self_check_sites = self.store.self_check_sites(WITNESSES, round.into()).await?;
        self.client.refresh_dns();
        let dns = self.client.dns();
        let names = self_check_sites
            .iter()
            .map(|site| &site.host)
            .filter(|host| !host.is_localhost() && host.ip().is_none());
        let look_ups = join_all(names.map(|host| async move {
            let error = dns
                .addresses(host.name())
                .await
                .err()
                .filter(|error| error.fault() == Some(Fault::DnsFailure));
            probe(host.name(), error)
        }));
        let mut evidence = Evidence { dns: look_ups.await, ..Evidence::default() };

        let mut probes = FuturesUnordered::new();
        for url in &self.settings.outage.canaries {
            // Only the canary's host is recorded, because the dashboard is public and the URL may
            // hold a secret.
            let name = protocol::Host::parse(url)
                .map_or_else(|_| "a canary".into(), |host| host.to_string());
            probes.push(
                async move {
                    Some((
                        true,
                        probe(&name, self.client.get_for_operator(url, MEGABYTE).await.err()),
                    ))
                }
                .boxed(),
            );
        }
        for site in &self_check_sites {
            let asking = async move {
                let error = self.ask_witness(site).await.err();
                // A site that has asked us to wait is no evidence either way.
                let was_asked =
                    error.as_ref().is_none_or(|error| error.outcome != Outcome::Deferred);
                was_asked.then(|| (false, probe(site.host.as_str(), error)))
            };
            probes.push(asking.boxed());
        }
        // One answer settles it, so a site that hangs is not waited for.
        while let Some(asked) = probes.next().await {
            let Some((is_canary, probe)) = asked else { continue };
            let answered = probe.error.is_none();
            if is_canary { &mut evidence.canaries } else { &mut evidence.sites }.push(probe);
            if answered {
                break;
            }
        }
        Ok(evidence)
    }

    /// Probes one known site. A captive portal answers too, so only the real document counts.
    async fn ask_witness(&self, site: &Site) -> Result<(), FetchError> {
        let (path, known) = match site.kind {
            SiteKind::Wiki => (SITEMAP, validators(site)),
            SiteKind::Instance => (WELL_KNOWN, Validators::default()),
        };
        let answer = match self.client.get_either_way(site, path, &known, LARGEST_SITEMAP).await {
            Err(error) if error.outcome == Outcome::Throttled => return Ok(()),
            other => other?.1,
        };
        let (Some(body), kind) = (answer.body, site.kind) else { return Ok(()) };
        let parse = move || {
            if kind == SiteKind::Wiki {
                Sitemap::parse(&body).map(drop)
            } else {
                WellKnown::parse(&body).map(drop)
            }
        };
        match off_thread(usize::MAX, parse).await {
            Ok(()) | Err(Malformed::Truncated) => Ok(()),
            Err(error) => Err(FetchError::malformed(path, &error)),
        }
    }
}

fn probe(target: &str, error: Option<FetchError>) -> Probe {
    Probe { target: target.into(), error: error.map(|error| error.message) }
}

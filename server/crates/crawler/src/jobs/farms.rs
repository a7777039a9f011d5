//! Checks a sample of wikis on each farm that has stopped answering or is known to be down.

use policy::outage::{
    farm::{self, Finding, Silence},
    guard::Verdict,
};
use store::{Incident, JobName};

use crate::parts::Crawler;

impl Crawler {
    pub(crate) async fn watch_farms(&self) -> store::Result<()> {
        let store = &self.store;
        let settings = &self.settings;
        let doubted = std::mem::take(&mut *self.doubted_farms.lock());
        for domain in doubted {
            let wikis = store.silent_farm(&domain).await?;
            let now = self.clock.now();
            let silence = Silence::of(&wikis, now);
            let fewest = self.guard.lock().threshold();
            match silence.finding(fewest, &settings.schedule) {
                Finding::Nothing => {}
                Finding::AskSample => {
                    let sample: Vec<_> = farm::sample(&wikis, now)
                        .into_iter()
                        .map(|wiki| wiki.host.clone())
                        .collect();
                    store.edit_sites(&sample, now, |wiki| wiki.check_at(now)).await?;
                }
                Finding::Down => self.verify_farm(&domain, &silence).await?,
            }
        }
        let mut down = store.open_incidents().await?;
        let now = self.clock.now();
        down.retain(Incident::is_sampled);
        if !down.is_empty()
            && store.claim_job(JobName::Samples, now, settings.outage.recheck_every).await?
        {
            store.sample_farms(&down, &settings.outage, &settings.schedule, now).await?;
        }
        Ok(())
    }

    /// Marks a farm down if a self-check shows that our network works. If the fault is ours, the
    /// guard reaches the same verdict and pauses the crawl.
    async fn verify_farm(&self, domain: &str, silence: &Silence) -> store::Result<()> {
        let inconclusive_at = *self.farms_verified_at.lock();
        if inconclusive_at
            .is_some_and(|at| self.clock.now().since(at) < self.settings.outage.recheck_every)
        {
            return Ok(());
        }
        let evidence = self.gather_evidence().await?;
        let now = self.clock.now();
        if evidence.verdict() != Verdict::Theirs {
            *self.farms_verified_at.lock() = Some(now);
        } else if let Some(incident) = self
            .store
            .take_farm_down(domain, silence, &evidence, &self.settings.schedule, now)
            .await?
        {
            tracing::warn!("{}", incident.summary);
        }
        Ok(())
    }
}

//! Checks a sample of wikis on each farm that has stopped answering or is known to be down.

use policy::outage::{
    farm::{Finding, Silence},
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
            let finding = silence.finding(&settings.schedule);
            let to_ask = silence.to_ask(finding, &wikis, now).into_iter();
            let hosts = Vec::from_iter(to_ask.map(|wiki| wiki.host.clone()));
            if !hosts.is_empty() {
                store.edit_sites(&hosts, now, |wiki| wiki.check_at(now)).await?;
            }
            match finding {
                Finding::Nothing | Finding::AskSample => {}
                Finding::Wait | Finding::AskAgain => _ = self.doubted_farms.lock().insert(domain),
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

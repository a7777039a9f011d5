//! Periodic upkeep: counts the sites, ends incidents and deletes old rows.

use policy::{schedule::PeerActivity, settings::MINUTE};
use protocol::SiteKind;
use store::JobName;

use crate::parts::Crawler;

impl Crawler {
    pub(crate) async fn keep_up(&self) -> store::Result<()> {
        let store = &self.store;
        let settings = &self.settings;
        let now = self.clock.now();
        store.settle_items(now).await?;
        *self.slowed.lock() = store.slowed_farms().await?;
        let is_fresh =
            self.counted_at.lock().is_some_and(|at| now.since(at) < settings.sign_of_life_every());
        if is_fresh && self.census.lock().total() > 0 {
            return Ok(());
        }
        let census = store.census(now - settings.grace()).await?;
        self.guard.lock().set_site_count(census.total() as usize);
        (*self.census.lock(), *self.counted_at.lock()) = (census.clone(), Some(now));
        *self.backlogs.lock() = store.backlogs(now - settings.grace()).await?;
        let (wikis, counted_at) = (&settings.schedule.wikis, self.peer_activity.lock().1);
        if !(counted_at..counted_at + PeerActivity::counted_every(wikis)).contains(&now) {
            *self.peer_activity.lock() = (store.peer_activity(wikis, now).await?, now);
        }
        store.end_mass_failures(&settings.schedule, now).await?;
        if census.total() > 0
            && store
                .claim_job(
                    JobName::Census,
                    now,
                    (settings.schedule.wikis.active / 2).min(MINUTE / 2),
                )
                .await?
        {
            store.record_census(&census, now).await?;
            store.record_farms(now - settings.grace(), now).await?;
            if census.count(Some(SiteKind::Instance), None) > 0 {
                store.record_populations(now).await?;
            }
        }
        if store.claim_job(JobName::Sweep, now, settings.schedule.wikis.slowest.max(MINUTE)).await?
        {
            store.sweep(now).await?;
            // Removing a wiki normally erases its text, unless that is interrupted or the disk is
            // too full.
            if let Err(error) = store.finish_erasing().await {
                tracing::warn!(%error, "a removed wiki's text is still in the database's file");
            }
        }
        Ok(())
    }
}

//! What a crawler does besides visiting sites. Each duty has a loop, so a slow one holds up no other.

use std::sync::atomic::Ordering;

use policy::settings::{DAY, MINUTE};
use protocol::SiteKind;
use store::Chore;

use crate::{Crawler, timekeeping::TimeOff};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Duty {
    Time(TimeOff),
    Upkeep,
    Guard,
    Farms,
    Directory,
    Peers,
    InstancePeers,
    Rosters,
    Alerts,
    Verify,
}

impl Duty {
    pub const fn all(time_off: TimeOff) -> [Self; 10] {
        [
            Self::Time(time_off),
            Self::Upkeep,
            Self::Guard,
            Self::Farms,
            Self::Directory,
            Self::Peers,
            Self::InstancePeers,
            Self::Rosters,
            Self::Alerts,
            Self::Verify,
        ]
    }
}

impl Crawler {
    pub(crate) async fn keep_doing(self, duty: Duty) {
        let mut last_fault = None;
        loop {
            match self.do_duty(duty).await {
                Ok(()) => last_fault = None,
                Err(error) if self.note_damage(&error).await => {}
                // The main loop meets the same trouble, and reports it once.
                Err(error) if error.is_passing() => tracing::debug!(%error, ?duty, "a duty failed"),
                Err(error) if last_fault.replace(error.to_string()) != last_fault => {
                    tracing::error!(%error, ?duty, "a duty failed")
                }
                Err(_) => {}
            }
            tokio::time::sleep(2 * self.settings.schedule.wikis.tick()).await;
        }
    }

    pub(crate) async fn do_duty(&self, duty: Duty) -> store::Result<()> {
        match duty {
            Duty::Time(time_off) => self.keep_time(time_off).await,
            Duty::Verify => self.verify_database().await,
            Duty::Upkeep => self.keep_up().await,
            Duty::Guard => self.stand_guard().await,
            Duty::Alerts => self.send_alerts().await,
            _ if self.is_paused.load(Ordering::Relaxed) => Ok(()),
            Duty::Farms => self.watch_farms().await,
            Duty::Directory => self.merge_directories().await,
            Duty::Peers => self.ask_next_farm().await,
            Duty::InstancePeers => self.read_next_peers_list().await,
            Duty::Rosters => self.refresh_rosters().await,
        }
    }

    async fn keep_up(&self) -> store::Result<()> {
        let (store, settings, now) = (&self.store, &self.settings, self.clock.now());
        store.settle_items(now).await?;
        let is_fresh = self.counted_at.lock().is_some_and(|at| now.since(at) < settings.pulse());
        if is_fresh && self.census.lock().total() > 0 {
            return Ok(());
        }
        let census = store.census(now - settings.grace()).await?;
        self.guard.lock().set_site_count(census.total() as usize);
        (*self.census.lock(), *self.counted_at.lock()) = (census.clone(), Some(now));
        *self.backlogs.lock() = store.backlogs(now - settings.grace()).await?;
        store.end_mass_failures(now - 7 * DAY, now).await?;
        if census.total() > 0
            && store
                .claim_chore(
                    Chore::Census,
                    now,
                    (settings.schedule.wikis.active / 2).min(MINUTE / 2),
                )
                .await?
        {
            store.record_census(&census, now).await?;
            if census.count(Some(SiteKind::Instance), None) > 0 {
                store.record_populations(now).await?;
            }
        }
        if store.claim_chore(Chore::Sweep, now, settings.schedule.wikis.slowest.max(MINUTE)).await?
        {
            store.sweep(settings.rosters.forget_after.max(7 * DAY), now).await?;
        }
        Ok(())
    }
}

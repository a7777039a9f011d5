//! Runs the crawler's background jobs. Each has its own loop, so a slow one holds up no other.

use std::sync::atomic::Ordering;

use super::timekeeping::TimeOff;
use crate::parts::Crawler;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Job {
    Time(TimeOff),
    Upkeep,
    Guard,
    Farms,
    Directory,
    Peers,
    InstancePeers,
    Rosters,
    Pictures,
    Alerts,
    Verify,
}

impl Job {
    pub const fn all(time_off: TimeOff) -> [Self; 11] {
        [
            Self::Time(time_off),
            Self::Upkeep,
            Self::Guard,
            Self::Farms,
            Self::Directory,
            Self::Peers,
            Self::InstancePeers,
            Self::Rosters,
            Self::Pictures,
            Self::Alerts,
            Self::Verify,
        ]
    }
}

impl Crawler {
    pub(crate) async fn keep_doing(self, job: Job) {
        let mut last_fault = None;
        loop {
            match self.do_job(job).await {
                Ok(()) => last_fault = None,
                Err(error) if self.note_damage(&error).await => {}
                // The main loop meets the same error, and reports it once.
                Err(error) if error.is_temporary() => tracing::debug!(%error, ?job, "a job failed"),
                Err(error) if last_fault.replace(error.to_string()) != last_fault => {
                    tracing::error!(%error, ?job, "a job failed")
                }
                Err(_) => {}
            }
            tokio::time::sleep(2 * self.settings.schedule.wikis.tick()).await;
        }
    }

    pub(crate) async fn do_job(&self, job: Job) -> store::Result<()> {
        match job {
            Job::Time(time_off) => self.keep_time(time_off).await,
            Job::Verify => self.verify_database().await,
            Job::Upkeep => self.keep_up().await,
            Job::Guard => self.stand_guard().await,
            Job::Alerts => self.send_alerts().await,
            _ if self.is_paused.load(Ordering::Relaxed) => Ok(()),
            Job::Farms => self.watch_farms().await,
            Job::Directory => self.merge_directories().await,
            Job::Peers => self.ask_next_peer_group().await,
            Job::InstancePeers => self.read_next_peers_list().await,
            Job::Rosters => self.refresh_rosters().await,
            Job::Pictures => Box::pin(self.fetch_pictures()).await,
        }
    }
}

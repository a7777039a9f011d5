//! Updates the crawler's last-seen time, and interprets a jump in it: either no crawler was
//! running, or the clock was set back.

use policy::{outage::guard::Guard, spoken::span};
use protocol::{Timestamp, TroubleKind};
use store::JobName;

use crate::parts::{ClockReading, Crawler};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TimeOff {
    /// Gaps are ignored, for a caller that runs the crawler now and then on its own clock.
    Ignored,
    /// Gaps are recorded but not reported, as between two runs of `crawl --once`.
    Expected,
    Reported,
}

impl Crawler {
    pub(crate) async fn keep_time(&self, time_off: TimeOff) -> store::Result<()> {
        let (now, last, period) =
            (self.clock.now(), *self.last_look.lock(), self.settings.sign_of_life_every());
        if last.is_some_and(|last| (last.at..last.at + period / 2).contains(&now)) {
            return Ok(());
        }
        let last_seen = self.store.crawler_last_seen().await?;
        let tolerance = 3 * period;
        let went_back = last.is_some_and(|last| last.at.since(now) > tolerance);
        if went_back {
            *self.guard.lock() = Guard::new(self.settings.outage.clone());
            (*self.counted_at.lock(), *self.verify_at.lock(), *self.farms_verified_at.lock()) =
                (None, None, None);
        }
        let same_last_seen = last.filter(|last| last.last_seen == last_seen && !went_back);
        let last_seen_unchanged_since =
            same_last_seen.map_or(now, |last| last.last_seen_unchanged_since);
        // A last-seen time that is ahead of our clock and still advancing comes from another
        // machine, so we must not turn it back.
        let is_ours =
            last.is_none() || went_back || now.since(last_seen_unchanged_since) > tolerance;
        match last_seen {
            Some(last_seen) if last_seen.since(now) > tolerance && is_ours => {
                self.correct_fast_clock(now).await?
            }
            Some(last_seen) if now.since(last_seen) > tolerance && time_off != TimeOff::Ignored => {
                let is_news =
                    self.store.record_time_off(last_seen, &self.settings.schedule, now).await?;
                if is_news && time_off == TimeOff::Reported {
                    self.report_time_off(last_seen, now, last.is_some()).await;
                }
            }
            _ => {}
        }
        self.store.claim_job(JobName::LastSeen, now, period / 2).await?;
        *self.last_look.lock() =
            Some(ClockReading { at: now, last_seen, last_seen_unchanged_since });
        Ok(())
    }

    async fn correct_fast_clock(&self, now: Timestamp) -> store::Result<()> {
        if let Some(by) = self.store.correct_fast_clock(now).await? {
            self.store.return_future_items(self.settings.river.merge_edits_within, now).await?;
            let message = format!(
                "the clock was set back by {}. The schedule was set back with it, and the crawl goes on. \
                 Keep the machine's clock right, as NTP does",
                span(by)
            );
            self.client.troubles().end(TroubleKind::Off).await?;
            self.client.troubles().note(TroubleKind::Clock, message).await;
        }
        Ok(())
    }

    async fn report_time_off(&self, since: Timestamp, now: Timestamp, was_running: bool) {
        let (cause, advice) = match was_running {
            true => (
                "the machine slept, its clock jumped ahead, or the database was unreachable",
                "its clock and its log",
            ),
            false => ("Tributary was switched off", "what restarts it"),
        };
        let message = format!(
            "nothing was checked for {}: {cause}. That time counts neither for nor against any site. \
             If it was not planned, look at {advice}",
            span(now.since(since))
        );
        self.client.troubles().note(TroubleKind::Off, message).await;
    }
}

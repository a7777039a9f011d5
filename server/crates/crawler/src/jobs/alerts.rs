//! The webhook and the heartbeat.

use std::sync::atomic::Ordering;

use fetch::MEGABYTE;
use store::JobName;

use crate::parts::Crawler;

impl Crawler {
    pub(crate) async fn send_alerts(&self) -> store::Result<()> {
        let (store, settings) = (&self.store, &self.settings);
        while let Some(alert) = store
            .claim_alert(self.clock.now(), self.clock.now() + 2 * settings.crawl.timeout)
            .await?
        {
            if !settings.alerts.webhook.is_empty()
                && let Err(error) = self
                    .client
                    .post_for_operator(
                        &settings.alerts.webhook,
                        "application/json",
                        alert.body.clone(),
                    )
                    .await
            {
                store
                    .alert_failed(
                        &alert,
                        &error.message,
                        self.clock.now() + settings.retry_delay(alert.attempts),
                    )
                    .await?;
                break;
            }
            store.alert_done(&alert).await?;
        }
        let all_is_well =
            !self.is_paused.load(Ordering::Relaxed) && self.client.troubles().stoppage().is_none();
        if all_is_well
            && !settings.alerts.heartbeat.is_empty()
            && store
                .claim_job(JobName::Heartbeat, self.clock.now(), settings.schedule.wikis.active)
                .await?
        {
            let outcome = self.client.get_for_operator(&settings.alerts.heartbeat, MEGABYTE).await;
            let outcome = outcome.map(|_| "sent".into()).map_err(|error| error.message);
            store.report_job(JobName::Heartbeat, outcome, None).await?;
        }
        Ok(())
    }
}

//! Sends alerts to the operator's webhook, and requests the heartbeat URL.

use std::sync::atomic::Ordering;

use fetch::MEGABYTE;
use policy::{alerts::is_refusal, health::Outcome, settings::Alerts};
use store::JobName;

use crate::parts::Crawler;

impl Crawler {
    pub(crate) async fn send_alerts(&self) -> store::Result<()> {
        let store = &self.store;
        let settings = &self.settings;
        while let Some(alert) = store
            .claim_alert(self.clock.now(), self.clock.now() + 2 * settings.crawl.timeout)
            .await?
        {
            let Alerts { webhook, format, .. } = &settings.alerts;
            if !webhook.is_empty() {
                let (content_type, body) = format.shape(webhook, &alert.json()?);
                let outcome = match self.client.post_for_operator(webhook, content_type, body).await
                {
                    Ok(_) => Ok("taken".into()),
                    Err(error)
                        if is_refusal(error.fault()) || error.outcome == Outcome::Private =>
                    {
                        tracing::warn!(
                            "the webhook refused an alert, which is dropped: {}",
                            error.message
                        );
                        Err(error.message)
                    }
                    Err(error) => {
                        let retry_at = self.clock.now() + settings.retry_delay(alert.attempts);
                        store.alert_failed(&alert, &error.message, retry_at).await?;
                        break;
                    }
                };
                store.report_job(JobName::Webhook, outcome, Some(self.clock.now())).await?;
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

//! The dashboard's buttons.

use protocol::IncidentKind;
use serde_json::json;
use store::Preference;

use super::Dashboard;
use crate::base::{Operator, Result};

impl Dashboard {
    pub async fn pause(&self, _: Operator) -> Result<()> {
        Ok(self.base.store.pause_by_hand(self.base.now()).await?)
    }

    pub async fn resume(&self, _: Operator) -> Result<()> {
        let schedule = &self.base.crawling.schedule;
        Ok(self.base.store.resume(&[IncidentKind::Pause], schedule, self.base.now()).await?)
    }

    /// Returns whether a webhook is set.
    pub async fn test_webhook(&self, _: Operator) -> Result<bool> {
        if self.base.crawling.alerts.webhook.is_empty() {
            return Ok(false);
        }
        let body = json!({"event": "test", "text": "Tributary: this is a test of the webhook"});
        let tx = self.base.store.write().await?;
        tx.queue_alert(&body, self.base.now()).await?;
        Ok(tx.commit().await.map(|()| true)?)
    }

    /// Opens or closes the dashboard and the API's lists. `None` leaves one as it is.
    pub async fn set_public(
        &self,
        _: Operator,
        dashboard: Option<bool>,
        api: Option<bool>,
    ) -> Result<()> {
        let mut tx = self.base.store.write().await?;
        for (which, choice) in
            [(Preference::PublicDashboard, dashboard), (Preference::PublicApi, api)]
        {
            if let Some(is_public) = choice {
                tx.set_preference(which, &is_public).await?;
            }
        }
        Ok(tx.commit().await?)
    }
}

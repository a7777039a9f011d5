//! The actions behind the dashboard's buttons.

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

    /// Queues a test alert, and returns whether a webhook is set.
    pub async fn test_webhook(&self, _: Operator) -> Result<bool> {
        if self.base.crawling.alerts.webhook.is_empty() {
            return Ok(false);
        }
        let body = json!({"event": "test", "text": "Tributary: this is a test of the webhook"});
        let tx = self.base.store.write().await?;
        tx.queue_alert(&body, self.base.now()).await?;
        Ok(tx.commit().await.map(|()| true)?)
    }

    /// Shows or hides the dashboard, along with the metrics and API lists that give its figures.
    pub async fn set_public(&self, _: Operator, is_public: bool) -> Result<()> {
        let mut tx = self.base.store.write().await?;
        tx.set_preference(Preference::PublicDashboard, &is_public).await?;
        tx.set_preference(Preference::PublicApi, &is_public).await?;
        Ok(tx.commit().await?)
    }
}

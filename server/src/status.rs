//! Whether the crawl runs and, if not, what readers are told.

use std::{collections::BTreeMap, time::Duration};

use protocol::{IncidentKind, Timestamp, TroubleKind};
use serde::Serialize;
use store::{JobName, Trouble};

use crate::{context::Context, failure::Failure};

/// With no pulse for this long, no crawler is running.
pub(crate) const LONGEST_SILENCE: Duration = Duration::from_secs(120);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum CrawlerState {
    Running,
    Verifying,
    Paused,
}

#[derive(Clone, Debug)]
pub struct Status {
    pub crawler: CrawlerState,
    /// Why it is not simply running, in words for readers.
    pub notice: Option<String>,
    /// Whether it is paused because our own network or DNS failed.
    pub outage: bool,
    pub crawler_seen_at: Option<Timestamp>,
    /// Of our own machine, in words for the operator.
    pub troubles: BTreeMap<TroubleKind, Trouble>,
}

impl Context {
    pub async fn status(&self) -> Result<Status, Failure> {
        let troubles = self.client.troubles().current().await;
        if troubles.contains_key(&TroubleKind::Database) {
            // Nothing more is asked of it, since any answer may fail.
            let notice =
                "The river is paused: its database is damaged, and the operator has to mend it.";
            let crawler_seen_at = self.store.last_pulse().await.unwrap_or_default();
            return Ok(Status {
                crawler: CrawlerState::Paused,
                notice: Some(notice.into()),
                outage: false,
                crawler_seen_at,
                troubles,
            });
        }
        let open = self.store.open_incidents().await?;
        let is_open = |kind| open.iter().find(|incident| incident.kind == kind);
        let crawler_seen_at = self.store.last_pulse().await?;
        let doubt = self
            .store
            .job(JobName::SelfCheck)
            .await?
            .filter(|check| check.failed)
            .and_then(|check| check.note);
        let outage = is_open(IncidentKind::Outage);
        let pause = if let Some(trouble) = self.client.troubles().stoppage() {
            Some(format!(
                "The river is paused: {trouble}. It resumes by itself once that is put right."
            ))
        } else if is_open(IncidentKind::Pause).is_some() {
            Some("The operator has paused the river. Edits made meanwhile will arrive when it resumes.".into())
        } else {
            outage.map(|outage| {
                let cause = outage.evidence().unwrap_or_default().cause();
                format!("The river is paused: {cause}. It resumes by itself, and no edit will be missed.")
            })
        };
        let crawler = match (&pause, &doubt) {
            (Some(_), _) => CrawlerState::Paused,
            (None, Some(_)) => CrawlerState::Verifying,
            (None, None) => CrawlerState::Running,
        };
        Ok(Status {
            crawler,
            notice: pause.or(doubt),
            outage: outage.is_some(),
            crawler_seen_at,
            troubles,
        })
    }
}

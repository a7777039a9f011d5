//! The crawl's status, the notice that readers see when it is not running, and the count of sites.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use parking_lot::RwLock;
use protocol::{IncidentKind, SiteKind, SiteState, Timestamp, TroubleKind};
use serde::Serialize;
use store::{Census, JobName, Trouble};
use tokio::time::Instant;

use crate::base::{Base, Result};

/// If no crawler has been seen for this long, none is running.
pub const LONGEST_SILENCE: Duration = Duration::from_secs(120);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum CrawlerState {
    Running,
    Verifying,
    Paused,
}

#[derive(Clone, Debug)]
pub struct Report {
    pub crawler: CrawlerState,
    /// Why the crawl is not running normally, worded for readers.
    pub notice: Option<String>,
    /// Whether the crawl is paused because our own network or DNS failed.
    pub outage: bool,
    pub crawler_seen_at: Option<Timestamp>,
    /// The problems of our own machine, worded for the operator.
    pub troubles: BTreeMap<TroubleKind, Trouble>,
}

#[derive(Default)]
struct Count {
    census: Arc<Census>,
    /// When this count began, so that a slow count does not replace a later one.
    began: Option<Instant>,
}

pub struct Status {
    base: Arc<Base>,
    last_count: RwLock<Count>,
}

impl Status {
    pub(crate) fn new(base: Arc<Base>) -> Self {
        Self { base, last_count: RwLock::default() }
    }

    /// Returns the cached census, which is at most a few seconds old.
    pub fn census(&self) -> Arc<Census> {
        self.last_count.read().census.clone()
    }

    /// Counts the sites again, unless there are so many that the cached census must do.
    pub async fn fresh_census(&self) -> Arc<Census> {
        if self.census().total() < 10_000 {
            self.refresh_census().await;
        }
        self.census()
    }

    /// Counts the sites again. While the database is unreachable, the last census is kept.
    pub async fn refresh_census(&self) {
        let began = Some(Instant::now());
        if let Ok(census) =
            self.base.store.census(self.base.now() - self.base.crawling.grace()).await
        {
            let mut last = self.last_count.write();
            if last.began <= began {
                *last = Count { census: Arc::new(census), began };
            }
        }
    }

    /// While much is still unread, returns how many wikis have been read, how many there are, and how
    /// many pages wait.
    pub async fn first_crawl(&self) -> Result<Option<[i64; 3]>> {
        let count = |state| self.census().count(Some(SiteKind::Wiki), state);
        let (new, all, pages) =
            (count(Some(SiteState::New)), count(None), self.base.store.unfetched_pages().await?);
        Ok((20 * new > all || pages > 100).then_some([all - new, all, pages]))
    }

    /// Fails unless the database answers.
    pub async fn probe(&self) -> Result<()> {
        Ok(self.base.store.versions().await.map(drop)?)
    }

    pub async fn note_trouble(&self, kind: TroubleKind, message: String) {
        self.base.client.troubles().note(kind, message).await;
    }

    pub async fn report(&self) -> Result<Report> {
        let troubles = self.base.client.troubles().current().await;
        if troubles.contains_key(&TroubleKind::Database) {
            // The database is damaged, so the queries below might fail and are skipped.
            let notice =
                "The river is paused: its database is damaged, and the operator has to mend it.";
            let crawler_seen_at = self.base.store.crawler_last_seen().await.unwrap_or_default();
            return Ok(Report {
                crawler: CrawlerState::Paused,
                notice: Some(notice.into()),
                outage: false,
                crawler_seen_at,
                troubles,
            });
        }
        let open = self.base.store.open_incidents().await?;
        let is_open = |kind| open.iter().find(|incident| incident.kind == kind);
        let crawler_seen_at = self.base.store.crawler_last_seen().await?;
        let doubt = self
            .base
            .store
            .job(JobName::SelfCheck)
            .await?
            .filter(|check| check.failed)
            .and_then(|check| check.note);
        let outage = is_open(IncidentKind::Outage);
        let pause = if let Some(trouble) = self.base.client.troubles().stoppage() {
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
        Ok(Report {
            crawler,
            notice: pause.or(doubt),
            outage: outage.is_some(),
            crawler_seen_at,
            troubles,
        })
    }
}

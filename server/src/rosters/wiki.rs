//! Lists that wikis keep, fetched when a visitor first asks for them.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use axum::http::StatusCode;
use fetch::RosterError;
use futures::future::{BoxFuture, FutureExt, Shared};
use parking_lot::Mutex;
use policy::site::Site;
use protocol::{Host, PageName, SiteState, roster::Include};

use super::Resolved;
use crate::{context::Context, failure::Failure, visitor::Visitor};

/// How many wiki rosters visitors can have followed at a time.
const MOST_FOLLOWED: i64 = 2000;

type Read = Shared<BoxFuture<'static, Result<(), Failure>>>;

/// Fetches under way, so that a hundred simultaneous requests cause one.
pub(crate) struct FirstReads {
    rosters: Mutex<HashMap<Include, (Read, Arc<AtomicUsize>)>>,
    rolls: moka::future::Cache<Host, ()>,
}

impl Default for FirstReads {
    fn default() -> Self {
        let rolls = moka::future::Cache::builder()
            .time_to_live(Duration::from_secs(3600))
            .max_capacity(10_000)
            .build();
        Self { rosters: Mutex::default(), rolls }
    }
}

impl From<RosterError> for Failure {
    fn from(error: RosterError) -> Self {
        let status = match error {
            RosterError::NoPage(_) | RosterError::NoRoster(_) => StatusCode::NOT_FOUND,
            RosterError::Blocked(_) => StatusCode::FORBIDDEN,
            RosterError::Unreadable(..) => StatusCode::BAD_GATEWAY,
            RosterError::Database(_) => StatusCode::SERVICE_UNAVAILABLE,
        };
        Self::new(status, error)
    }
}

impl Context {
    pub(super) async fn resolve_wiki(
        &self,
        page: &PageName,
        visitor: Option<Visitor>,
    ) -> Result<Option<Resolved>, Failure> {
        if self
            .store
            .site(&page.host)
            .await?
            .is_some_and(|site| site.health.state == SiteState::Blocked)
        {
            return Err(RosterError::Blocked(page.clone()).into());
        }
        let include = Include::Roster(page.clone());
        let mut row = self.store.wiki_roster(&include).await?.filter(|row| row.read_at.is_some());
        let worth_noting = self.settings.rosters.forget_after / 1000;
        match (&row, visitor) {
            (None, Some(_)) => {
                self.first_read(&include, visitor).await?;
                row = self.store.wiki_roster(&include).await?;
            }
            (Some(row), Some(_)) if self.now().since(row.asked_at) > worth_noting => {
                // A database that cannot be written can still serve the list.
                let _noted_next_time = self.store.note_roster_asked(&include, self.now()).await;
            }
            _ => {}
        }
        let Some(row) = row else { return Ok(None) };
        let problems = row.problems.lines().map(str::to_owned).collect();
        Ok(Some(Resolved { members: row.stored_members()?, problems, row }))
    }

    /// How many pages a first read that is under way has fetched.
    pub fn roster_progress(&self, page: &PageName) -> Option<usize> {
        let reads = self.first_reads.rosters.lock();
        reads.get(&Include::Roster(page.clone())).map(|(_, pages)| pages.load(Ordering::Relaxed))
    }

    /// The read goes on even if the request that began it is dropped.
    pub(super) async fn first_read(
        &self,
        include: &Include,
        visitor: Option<Visitor>,
    ) -> Result<(), Failure> {
        let read = {
            let mut reads = self.first_reads.rosters.lock();
            match reads.get(include) {
                Some((read, _)) => read.clone(),
                None => {
                    visitor.map_or(Ok(()), |visitor| self.limits.allow_lookup(visitor))?;
                    let (context, key, progress) =
                        (self.clone(), include.clone(), Arc::new(AtomicUsize::new(0)));
                    let pages = progress.clone();
                    let task = tokio::spawn(async move {
                        let outcome =
                            context.read_and_follow(&key, visitor.is_some(), &pages).await;
                        // Kept a moment longer, for requests that looked in the database just before the commit.
                        tokio::spawn(async move {
                            tokio::time::sleep(context.settings.schedule.fastest / 5).await;
                            context.first_reads.rosters.lock().remove(&key);
                        });
                        outcome
                    });
                    let read = task
                        .map(|ended| {
                            ended.unwrap_or_else(|error| Err(std::io::Error::other(error).into()))
                        })
                        .boxed()
                        .shared();
                    reads.insert(include.clone(), (read.clone(), progress));
                    read
                }
            }
        };
        read.await
    }

    async fn read_and_follow(
        &self,
        include: &Include,
        is_capped: bool,
        progress: &AtomicUsize,
    ) -> Result<(), Failure> {
        if is_capped && self.store.count_wiki_rosters().await? >= MOST_FOLLOWED {
            return Err(Failure::new(
                StatusCode::SERVICE_UNAVAILABLE,
                format!("{MOST_FOLLOWED} wiki rosters are followed already, which is the limit"),
            ));
        }
        let reading = self.client.read_roster(&self.store, include, progress).await?;
        Ok(self.store.save_wiki_roster(include, reading, self.now()).await?)
    }

    /// At most once an hour for a wiki. Without the plugin it stays its own only peer.
    pub(crate) async fn ask_for_roll(&self, site: &Site) {
        let ask = async {
            if site.health.state == SiteState::Up
                && let Ok(roll) = self.client.roll(site).await
            {
                let _asked_again_in_its_turn = self.store.save_roll(site, roll, self.now()).await;
            }
        };
        self.first_reads.rolls.get_with_by_ref(&site.host, Box::pin(ask)).await;
    }
}

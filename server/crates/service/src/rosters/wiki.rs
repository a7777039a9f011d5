//! Rosters that wikis keep, fetched when a visitor first asks for them.

use std::{
    collections::HashMap,
    io,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use fetch::RosterError;
use moka::future::Cache;
use parking_lot::Mutex;
use protocol::{Host, PageName, roster::Include};
use store::Roster;

use super::{Resolved, Rosters, Sources};
use crate::base::{Base, Error, ErrorKind, Result, Viewer, without_permit};

/// How many wiki rosters visitors can have followed at a time.
const MOST_FOLLOWED: i64 = 2000;

/// Merges simultaneous first requests for a roster into one fetch.
pub(super) struct FirstFetches {
    /// Recent outcomes, kept briefly for requests that looked in the database just before the
    /// commit.
    outcomes: Cache<Include, Result<()>>,
    /// How many pages of each roster under way have been fetched.
    progress: Mutex<HashMap<Include, Arc<AtomicUsize>>>,
}

impl FirstFetches {
    pub fn new(kept_for: Duration) -> Self {
        Self {
            outcomes: Cache::builder().time_to_live(kept_for).build(),
            progress: Mutex::default(),
        }
    }
}

impl From<RosterError> for Error {
    fn from(error: RosterError) -> Self {
        let kind = match error {
            RosterError::NoPage(_) | RosterError::NoRoster(_) => ErrorKind::NotFound,
            RosterError::Withheld(..) => ErrorKind::Withheld,
            RosterError::Unreadable(..) => ErrorKind::Unreadable,
            RosterError::Database(_) => ErrorKind::Unavailable,
        };
        Self::new(kind, error)
    }
}

impl Rosters {
    /// Returns the error to show instead of this page, if its wiki is private or blocked.
    pub(super) async fn withheld(&self, page: &PageName) -> Result<Option<Error>> {
        let mut withheld = self.base.store.withheld_among(std::slice::from_ref(&page.host)).await?;
        Ok(withheld
            .remove(&page.host)
            .map(|state| RosterError::Withheld(page.clone(), state).into()))
    }

    /// Returns a wiki roster as it is stored, which may be before its first fetch.
    pub async fn followed(&self, include: &Include) -> Result<Option<Roster>> {
        match self.withheld(include.page()).await? {
            Some(_) => Ok(None),
            None => Ok(self.base.store.wiki_roster(include).await?),
        }
    }

    pub async fn all_followed(&self, _: Viewer) -> Result<Vec<(Include, Roster)>> {
        let rows = self.base.store.rosters(false).await?.into_iter();
        let rows = rows.filter(|row| row.read_at.is_some() || !row.is_visitors);
        let mut followed: Vec<_> = rows.filter_map(|row| Some((row.include()?, row))).collect();
        let holders: Vec<Host> =
            followed.iter().map(|(include, _)| include.page().host.clone()).collect();
        let withheld = self.base.store.withheld_among(&holders).await?;
        followed.retain(|(include, _)| !withheld.contains_key(&include.page().host));
        Ok(followed)
    }

    async fn read_row(&self, page: &PageName) -> Result<Option<Roster>> {
        if let Some(refusal) = self.withheld(page).await? {
            return Err(refusal);
        }
        let row = self.base.store.wiki_roster(&Include::Roster(page.clone())).await?;
        Ok(row.filter(|row| row.read_at.is_some()))
    }

    pub(super) async fn resolve_wiki(&self, page: &PageName) -> Result<Option<Resolved>> {
        let Some(row) = self.read_row(page).await? else { return Ok(None) };
        let problems = row.problems.lines().map(str::to_owned).collect();
        Ok(Some(Resolved {
            members: row.stored_members()?,
            problems,
            row,
            sources: Sources::default(),
        }))
    }

    /// Fetches a roster that is new to us, and keeps a known one from being dropped.
    pub(super) async fn ask_for(&self, viewer: Viewer, page: &PageName) -> Result<()> {
        // Following one of our own pages would list it publicly, even if it belongs to an unlisted
        // roster.
        if self.is_ours(&page.host, None) {
            return Err(Error::not_found(format!(
                "{page} is a page of this service: its rosters are under /rosters"
            )));
        }
        let include = Include::Roster(page.clone());
        let now = self.base.now();
        let Some(row) = self.read_row(page).await? else {
            return self.first_fetch(&include, Some(viewer)).await;
        };
        if now.since(row.asked_at) > self.base.crawling.rosters.forget_after / 1000 {
            // A database that cannot be written can still serve the list.
            let _noted_next_time =
                self.base.store.note_rosters_asked(vec![include.to_string()], now).await;
        }
        Ok(())
    }

    /// Follows a wiki roster, which the crawler then fetches. For a visitor, this does nothing once
    /// `MOST_FOLLOWED` is reached.
    pub(super) async fn follow(&self, viewer: Viewer, include: &Include) -> Result<()> {
        let store = &self.base.store;
        let now = self.base.now();
        if viewer.is_operator() {
            let tx = store.write().await?;
            tx.follow_roster(include, now).await?;
            tx.commit().await?;
        } else if store.count_wiki_rosters().await? < MOST_FOLLOWED {
            store.follow_for_visitor(include, now).await?;
        }
        Ok(())
    }

    /// Returns how many pages a roster's first fetch has loaded so far.
    pub fn progress(&self, page: &PageName) -> usize {
        let reads = self.first_fetches.progress.lock();
        reads.get(&Include::Roster(page.clone())).map_or(0, |pages| pages.load(Ordering::Relaxed))
    }

    /// Fetches a roster for the first time, and follows it. `visitor` is `None` for the operator,
    /// who has no limits.
    pub(super) async fn first_fetch(
        &self,
        include: &Include,
        visitor: Option<Viewer>,
    ) -> Result<()> {
        let base = self.base.clone();
        let reads = self.first_fetches.clone();
        let include = include.clone();
        // The fetch runs in its own task, so that it continues even if the request that began it is
        // dropped.
        let task = tokio::spawn(async move {
            let read = async {
                visitor.map_or(Ok(()), |visitor| base.limits.allow_lookup(visitor))?;
                let pages = reads.progress.lock().entry(include.clone()).or_default().clone();
                let outcome = read_and_follow(&base, &include, visitor.is_some(), &pages).await;
                reads.progress.lock().remove(&include);
                Ok(outcome)
            };
            reads
                .outcomes
                .try_get_with_by_ref(&include, Box::pin(read))
                .await
                .map_err(Arc::<Error>::unwrap_or_clone)?
        });
        without_permit(task).await.map_err(io::Error::other)?
    }
}

async fn read_and_follow(
    base: &Base,
    include: &Include,
    is_capped: bool,
    progress: &AtomicUsize,
) -> Result<()> {
    if is_capped && base.store.count_wiki_rosters().await? >= MOST_FOLLOWED {
        return Err(Error::new(
            ErrorKind::Unavailable,
            format!("{MOST_FOLLOWED} wiki rosters are followed already, which is the limit"),
        ));
    }
    let reading = base.client.read_roster(&base.store, include, progress).await?;
    Ok(base.store.save_wiki_roster(include, reading, base.now()).await?)
}

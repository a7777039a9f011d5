//! What the operator does to sites and items. Each call returns how many it reached.

use std::{sync::Arc, time::Duration};

use policy::site::Site;
use protocol::{FoundBy, Host, SiteKind, import::named_wiki, roster::Include};
use store::{Added, NewSite, SiteOrder};

use super::lookup::Selection;
use crate::{
    base::{Base, Error, Operator, Result},
    status::Status,
};

pub struct Moderation {
    base: Arc<Base>,
    status: Arc<Status>,
}

impl Moderation {
    pub(crate) fn new(base: Arc<Base>, status: Arc<Status>) -> Self {
        Self { base, status }
    }

    /// A site as the operator types or pastes it.
    pub fn named(name: &str, kind: SiteKind) -> Result<NewSite> {
        Ok(NewSite::new(named_wiki(name).map_err(Error::invalid)?, kind, FoundBy::Operator))
    }

    pub async fn add(
        &self,
        _: Operator,
        sites: Vec<NewSite>,
        rosters: &[Include],
    ) -> Result<Added> {
        let (mut tx, now) = (self.base.store.write().await?, self.base.now());
        for include in rosters {
            tx.follow_roster(include, now).await?;
        }
        let added = tx.add_sites(sites, now).await?;
        tx.commit().await?;
        self.status.refresh_census().await;
        Ok(added)
    }

    pub async fn hosts(&self, operator: Operator, selection: &Selection) -> Result<Vec<Host>> {
        let filter = selection.filter_for(operator.viewer())?;
        Ok(self.base.store.hosts(&filter, SiteOrder::Host, false).await?)
    }

    /// Returns how many are due now, and how many are blocked or have asked us to wait.
    pub async fn check(&self, _: Operator, hosts: &[Host]) -> Result<(usize, usize)> {
        let (now, mut waiting) = (self.base.now(), 0);
        let count = self.edit(hosts, |site| {
            site.check_at(now);
            waiting += usize::from(site.schedule.next_check_at > now);
        });
        Ok((count.await? - waiting, waiting))
    }

    /// `None` unpins.
    pub async fn pin(&self, _: Operator, hosts: &[Host], to: Option<Duration>) -> Result<usize> {
        let (schedule, now) = (&self.base.crawling.schedule, self.base.now());
        self.edit(hosts, |site| site.pin(to, schedule, now)).await
    }

    pub async fn remove(&self, _: Operator, hosts: &[Host]) -> Result<usize> {
        let count = self.base.store.remove_sites(hosts).await?;
        self.status.refresh_census().await;
        Ok(count)
    }

    pub async fn set_item_hidden(&self, _: Operator, id: i64, hide: bool) -> Result<()> {
        let exists = self.base.store.hide_item(id, hide, self.base.now()).await?;
        exists.then_some(()).ok_or_else(|| Error::not_found(format!("there is no item {id}")))
    }

    async fn edit(&self, hosts: &[Host], edit: impl FnMut(&mut Site)) -> Result<usize> {
        let count = self.base.store.edit_sites(hosts, self.base.now(), edit).await?;
        self.status.refresh_census().await;
        Ok(count)
    }
}

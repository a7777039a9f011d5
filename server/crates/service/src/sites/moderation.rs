//! The operator's actions on sites and items. Most return how many sites they affected.

use std::{sync::Arc, time::Duration};

use policy::site::Site;
use protocol::{FoundBy, Host, SiteKind, SiteState, import::named_wiki, roster::Include};
use store::{Added, NewSite, SiteOrder};

use super::lookup::Selection;
use crate::{
    base::{Base, Error, ErrorKind, Operator, Result},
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

    /// Parses a site as the operator types or pastes it.
    pub fn named(name: &str, kind: SiteKind) -> Result<NewSite> {
        Ok(NewSite::new(named_wiki(name).map_err(Error::invalid)?, kind, FoundBy::Operator))
    }

    pub async fn add(
        &self,
        _: Operator,
        sites: Vec<NewSite>,
        rosters: &[Include],
    ) -> Result<Added> {
        let mut tx = self.base.store.write().await?;
        let now = self.base.now();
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

    /// Schedules checks for now. Returns how many sites are due, and how many are blocked or have a
    /// requested delay.
    pub async fn check(&self, _: Operator, hosts: &[Host]) -> Result<(usize, usize)> {
        let now = self.base.now();
        let mut waiting = 0;
        let count = self.edit(hosts, |site| {
            site.check_at(now);
            waiting += usize::from(site.schedule.next_check_at > now);
        });
        Ok((count.await? - waiting, waiting))
    }

    /// Fixes the interval between these sites' checks. `None` unpins them.
    pub async fn pin(&self, _: Operator, hosts: &[Host], to: Option<Duration>) -> Result<usize> {
        let schedule = &self.base.crawling.schedule;
        let now = self.base.now();
        let slowed = self.base.store.slowed_farms().await?;
        let pin = |site: &mut Site| {
            site.schedule.pinned_ms = to.map(|interval| interval.as_millis() as i64);
            site.replan(slowed.get(&site.domain).copied(), schedule, now);
        };
        self.edit(hosts, pin).await
    }

    pub async fn remove(&self, _: Operator, hosts: &[Host]) -> Result<usize> {
        let count = self.base.store.remove_sites(hosts).await?;
        self.status.refresh_census().await;
        // Erasing runs in its own task, so that it continues if the browser stops waiting.
        let store = self.base.store.clone();
        let erased = tokio::spawn(async move { store.finish_erasing().await }).await;
        erased.map_err(std::io::Error::other)?.map_err(|why| {
            let what = "the sites were removed, but their text is still in the database's file";
            Error::new(
                ErrorKind::Unavailable,
                format!("{what}: {why}. It is tried again every hour"),
            )
        })?;
        Ok(count)
    }

    /// Turns wikis into instances, and instances into wikis. A site that has ever been fetched
    /// keeps its kind.
    pub async fn switch_kind(&self, _: Operator, hosts: &[Host]) -> Result<Vec<NewSite>> {
        let other = |site: Site| {
            let kind =
                if site.kind == SiteKind::Wiki { SiteKind::Instance } else { SiteKind::Wiki };
            let may_switch = site.was_never_fetched() && site.health.state != SiteState::Blocked;
            let first_seen = Some(site.added_at);
            may_switch.then(|| NewSite {
                first_seen,
                ..NewSite::new(site.identity.host, kind, FoundBy::Operator)
            })
        };
        let mut tx = self.base.store.write().await?;
        let switched = Vec::from_iter(tx.sites_named(hosts).await?.into_iter().filter_map(other));
        if !switched.is_empty() {
            tx.remove_sites(&Vec::from_iter(switched.iter().map(|site| site.host.clone()))).await?;
            tx.add_sites(switched.clone(), self.base.now()).await?;
        }
        tx.commit().await?;
        self.status.refresh_census().await;
        Ok(switched)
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

//! Admits the wikis that visitors name. People add their wiki by asking for its feed.

use std::{sync::Arc, time::Duration};

use policy::{
    rules::{admission, politeness},
    site::Site,
};
use protocol::{FoundBy, Host, SiteKind, SiteState};
use tokio::time::Instant;

use super::verdict::{blocked, known_wiki, verdict};
use crate::{
    base::{Base, Error, ErrorKind, Result, Viewer, without_permit},
    status::{CrawlerState, Status},
};

pub struct Admission {
    pub(super) base: Arc<Base>,
    status: Arc<Status>,
}

impl Admission {
    pub(crate) fn new(base: Arc<Base>, status: Arc<Status>) -> Self {
        Self { base, status }
    }

    /// Returns a wiki that readers may see, or for an alias its canonical wiki. An unknown host is
    /// tried first.
    pub async fn admit(&self, viewer: Viewer, host: &Host) -> Result<Site> {
        let site = self.admit_name(host, viewer).await?;
        match site.canonical() {
            Some(canonical) => self.admit_name(canonical, viewer).await,
            None => Ok(site),
        }
    }

    /// Has those of these hosts tried that are unknown, without waiting for any.
    pub async fn admit_later(&self, viewer: Viewer, hosts: &[Host]) -> Result<()> {
        let known = self.base.store.ids_of_hosts(hosts).await?;
        let mut outcome = Ok(());
        for host in hosts.iter().filter(|host| !known.contains_key(host.as_str())) {
            outcome = outcome.and(self.queue_candidate(host, viewer).await);
        }
        outcome
    }

    /// Works like [`Admission::admit`], but also waits a while for the newest pages, since a feed
    /// has only pages that have been fetched.
    pub(crate) async fn admit_with_pages(&self, viewer: Viewer, host: &Host) -> Result<Site> {
        let site = self.admit(viewer, host).await?;
        let longest = self.base.crawling.crawl.timeout;
        let deadline = self.base.now() + longest;
        let is_coming = |site: &Site| {
            site.health.state == SiteState::Up
                && site.health.failures == 0
                && site.schedule.fetch_after.is_some_and(|after| after < deadline)
        };
        if is_coming(&site)
            && self.base.store.lacks_first_pages(site.id).await?
            && self.status.report().await?.crawler != CrawlerState::Paused
        {
            self.put_first(&site.host).await;
            self.wait_for(&site.host, longest, |site| {
                site.schedule.awaited_until.is_some() && is_coming(site)
            })
            .await?;
        }
        Ok(site)
    }

    /// Has the crawler fetch this wiki before the rest of its farm.
    async fn put_first(&self, host: &Host) {
        let now = self.base.now();
        let until = self.base.now() + self.longest_wait();
        let awaited = |site: &mut Site| site.schedule.awaited_until = Some(until);
        let _or_it_waits_its_turn =
            self.base.store.edit_sites(std::slice::from_ref(host), now, awaited).await;
    }

    /// Returns how long to wait for a first check, which may try both HTTPS and HTTP.
    fn longest_wait(&self) -> Duration {
        2 * self.base.crawling.crawl.timeout + Duration::from_secs(2)
    }

    async fn admit_name(&self, host: &Host, viewer: Viewer) -> Result<Site> {
        let mut site = self.base.store.site(host).await?;
        let retry_after = self.base.crawling.schedule.wikis.active;
        let is_worth_a_try = |site: &Site| {
            let is_fresh =
                site.health.checked_at.is_some_and(|at| self.base.now().since(at) < retry_after);
            let is_queued = (site.found_by == FoundBy::Visitor || admission::is_listed(site))
                && site.schedule.next_check_at <= self.base.now();
            site.candidate && (site.kind == SiteKind::Instance || !is_fresh && !is_queued)
        };
        if site.as_ref().is_none_or(is_worth_a_try) {
            self.queue_candidate(host, viewer).await?;
            site = self.base.store.site(host).await?;
        }
        let is_untried = |site: &Site| {
            site.health.state == SiteState::New
                && (site.health.checked_at.is_none()
                    || site.candidate && site.schedule.next_check_at <= self.base.now())
        };
        if site.as_ref().is_some_and(|site| site.kind == SiteKind::Wiki && is_untried(site))
            && site.as_ref().is_some_and(|site| site.facts.wiki.feeds_from.is_none())
        {
            if let (CrawlerState::Paused, Some(notice)) =
                self.status.report().await.map(|status| (status.crawler, status.notice))?
            {
                return Err(Error::new(
                    ErrorKind::Unavailable,
                    format!("{host} has not been tried yet. {notice}"),
                ));
            }
            self.put_first(host).await;
            site = self.wait_for(host, self.longest_wait(), is_untried).await?;
        }
        verdict(host, site)
    }

    /// Works like [`Admission::admit`], but neither tries an unknown host nor waits.
    pub(crate) async fn known_wiki(&self, host: &Host) -> Result<Site> {
        known_wiki(&self.base.store, host).await
    }

    pub(super) async fn queue_candidate(&self, host: &Host, viewer: Viewer) -> Result<()> {
        self.base.limits.allow_lookup(viewer)?;
        let now = self.base.now();
        let added = self.base.store.add_for_visitor(host, now).await?;
        if !added.blocked.is_empty() {
            return Err(blocked(host));
        }
        if added.crowded_out > 0 {
            return Err(Error::too_many(format!(
                "too many hosts under {} were just asked for: try again in an hour, or ask the operator to add this one",
                host.domain()
            )));
        }
        if !added.known.is_empty() {
            let ask_again = |site: &mut Site| {
                if site.candidate && site.kind == SiteKind::Wiki {
                    if !admission::is_listed(site) {
                        site.identity.found_by = FoundBy::Visitor;
                    }
                    politeness::check_sooner(site, self.base.crawling.schedule.wikis.fastest, now);
                }
            };
            self.base.store.edit_sites(std::slice::from_ref(host), now, ask_again).await?;
        }
        Ok(())
    }

    /// Waits until the site is no longer pending. It polls the database, because the crawler may be
    /// another process.
    pub(super) async fn wait_for(
        &self,
        host: &Host,
        longest: Duration,
        is_pending: impl Fn(&Site) -> bool,
    ) -> Result<Option<Site>> {
        let deadline = Instant::now() + longest;
        let watch = async {
            loop {
                let site = self.base.store.site(host).await?;
                if !site.as_ref().is_some_and(&is_pending)
                    || Instant::now() > deadline
                    || self.base.stop.is_cancelled()
                {
                    return Ok(site);
                }
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
        };
        without_permit(Box::pin(watch)).await
    }
}

//! Wikis that a visitor names. Asking for an unknown wiki's feed is how people add theirs.

use std::time::Duration;

use axum::http::StatusCode;
use policy::site::Site;
use protocol::{FoundBy, Host, SiteKind, SiteState};
use store::NewSite;
use tokio::time::Instant;

use crate::{
    context::{Context, CrawlerState},
    failure::Failure,
    visitor::Visitor,
};

impl Context {
    /// A wiki that readers may see, which for an alias is its home. An unknown one is tried first.
    pub async fn admit(&self, host: &Host, visitor: Visitor) -> Result<Site, Failure> {
        let site = self.admit_name(host, visitor).await?;
        match site.home() {
            Some(home) => self.admit_name(home, visitor).await,
            None => Ok(site),
        }
    }

    /// As [`Context::admit`], but it also waits a while for the newest pages, since a feed has only
    /// those that were read.
    pub(crate) async fn admit_with_pages(
        &self,
        host: &Host,
        visitor: Visitor,
    ) -> Result<Site, Failure> {
        let (site, longest) = (self.admit(host, visitor).await?, self.settings.crawl.timeout);
        let deadline = self.now() + longest;
        let is_coming = |site: &Site| {
            site.health.state == SiteState::Up
                && site.health.failures == 0
                && site.schedule.read_after.is_some_and(|after| after < deadline)
        };
        if is_coming(&site)
            && self.store.lacks_first_pages(site.id).await?
            && self.status().await?.crawler != CrawlerState::Paused
        {
            self.put_first(&site.host).await;
            self.wait_for(&site.host, longest, |site| {
                site.schedule.awaited_until.is_some() && is_coming(site)
            })
            .await?;
        }
        Ok(site)
    }

    /// Has the crawler serve this wiki before the rest of its farm.
    async fn put_first(&self, host: &Host) {
        let (now, until) = (self.now(), self.now() + self.longest_wait());
        let awaited = |site: &mut Site| site.schedule.awaited_until = Some(until);
        let _or_it_waits_its_turn =
            self.store.edit_sites(std::slice::from_ref(host), now, awaited).await;
    }

    /// A first check may try both schemes.
    fn longest_wait(&self) -> Duration {
        2 * self.settings.crawl.timeout + Duration::from_secs(2)
    }

    async fn admit_name(&self, host: &Host, visitor: Visitor) -> Result<Site, Failure> {
        let mut site = self.store.site(host).await?;
        let retry_after = self.settings.schedule.active;
        let is_worth_a_try = |site: &Site| {
            let is_fresh =
                site.health.checked_at.is_some_and(|at| self.now().since(at) < retry_after);
            let is_queued =
                site.found_by == FoundBy::Visitor && site.schedule.next_check_at <= self.now();
            site.candidate && site.kind == SiteKind::Wiki && !is_fresh && !is_queued
        };
        if site.as_ref().is_none_or(is_worth_a_try) {
            self.queue_candidate(host, visitor).await?;
            site = self.store.site(host).await?;
        }
        let is_untried = |site: &Site| {
            site.health.state == SiteState::New
                && (site.health.checked_at.is_none()
                    || site.candidate && site.schedule.next_check_at <= self.now())
        };
        if site.as_ref().is_some_and(|site| site.kind == SiteKind::Wiki && is_untried(site))
            && site.as_ref().is_some_and(|site| site.facts.wiki.feeds_from.is_none())
        {
            if let (CrawlerState::Paused, Some(notice)) =
                self.status().await.map(|status| (status.crawler, status.notice))?
            {
                return Err(Failure::new(
                    StatusCode::SERVICE_UNAVAILABLE,
                    format!("{host} has not been tried yet. {notice}"),
                ));
            }
            self.put_first(host).await;
            site = self.wait_for(host, self.longest_wait(), is_untried).await?;
        }
        verdict(host, site)
    }

    /// As [`Context::admit`], but nothing is tried or waited for.
    pub(crate) async fn known_wiki(&self, host: &Host) -> Result<Site, Failure> {
        let site = verdict(host, self.store.site(host).await?)?;
        match site.home() {
            Some(home) => verdict(home, self.store.site(home).await?),
            None => Ok(site),
        }
    }

    pub(crate) async fn queue_candidate(
        &self,
        host: &Host,
        visitor: Visitor,
    ) -> Result<(), Failure> {
        self.limits.allow_lookup(visitor)?;
        let now = self.now();
        let added = self
            .store
            .add_sites(vec![NewSite::wiki(host.clone(), FoundBy::Visitor).as_candidate()], now)
            .await?;
        if !added.blocked.is_empty() {
            return Err(blocked(host));
        }
        if added.crowded_out > 0 {
            return Err(Failure::too_many(format!(
                "too many hosts under {} were asked for in vain: ask the operator to add this one",
                host.domain()
            )));
        }
        if !added.known.is_empty() {
            let ask_again = |site: &mut Site| {
                if site.candidate {
                    site.identity.found_by = FoundBy::Visitor;
                    site.check_at(now);
                }
            };
            self.store.edit_sites(std::slice::from_ref(host), now, ask_again).await?;
        }
        Ok(())
    }

    /// The crawler may be another process, so this watches the database.
    async fn wait_for(
        &self,
        host: &Host,
        longest: Duration,
        is_pending: impl Fn(&Site) -> bool,
    ) -> Result<Option<Site>, Failure> {
        let deadline = Instant::now() + longest;
        loop {
            let site = self.store.site(host).await?;
            if !site.as_ref().is_some_and(&is_pending)
                || Instant::now() > deadline
                || self.stop.is_cancelled()
            {
                return Ok(site);
            }
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    }
}

fn blocked(host: &Host) -> Failure {
    Failure::new(StatusCode::FORBIDDEN, format!("{host} is blocked here"))
}

fn verdict(host: &Host, site: Option<Site>) -> Result<Site, Failure> {
    let Some(site) = site else {
        return Err(Failure::not_found(format!("{host} is not known here")));
    };
    let cause = site.health.check_error.as_deref();
    match site.health.state {
        SiteState::Blocked => Err(blocked(host)),
        _ if site.kind == SiteKind::Instance => {
            Err(Failure::not_found(format!("{host} is a fediverse instance, not a wiki")))
        }
        SiteState::Private => Err(Failure::new(
            StatusCode::FORBIDDEN,
            format!("{host} is private: {}", cause.unwrap_or("it has opted out")),
        )),
        // Whatever became of the wiki, its history is kept.
        _ if site.facts.first_read_at.is_some() || site.facts.wiki.river_seq > 0 => Ok(site),
        _ => match cause {
            Some(cause) if site.candidate => {
                Err(Failure::not_found(format!("{host} is not a wiki that can be read: {cause}")))
            }
            Some(cause) => Err(Failure::new(
                StatusCode::BAD_GATEWAY,
                format!("{host} cannot be read: {cause}"),
            )),
            None if site.facts.wiki.feeds_from.is_some() => Ok(site),
            None => Err(Failure::new(
                StatusCode::GATEWAY_TIMEOUT,
                format!("{host} is waiting for its first check: try again shortly"),
            )),
        },
    }
}

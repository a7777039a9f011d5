//! Wikis that a visitor names. Asking for an unknown wiki's feed is how people add theirs.

use std::{sync::Arc, time::Duration};

use policy::{
    rules::{
        admission,
        politeness::{self, Hint},
        visibility::Place,
    },
    site::Site,
};
use protocol::{FoundBy, Host, SiteKind, SiteState, import::named_wiki};
use store::NewSite;
use tokio::time::Instant;

use crate::{
    base::{Base, Error, ErrorKind, Result, Viewer},
    status::{CrawlerState, Status},
};

/// How long a visitor who has asked for a known wiki's check waits for it.
const WAIT_FOR_A_CHECK: Duration = Duration::from_secs(5);

/// What is known of a name, for its owner.
pub enum Standing {
    Blocked,
    Unknown,
    /// A candidate too.
    Known(Box<Site>),
}

pub enum Tried {
    Added,
    Checked,
    Queued,
}

pub struct Admission {
    base: Arc<Base>,
    status: Arc<Status>,
}

impl Admission {
    pub(crate) fn new(base: Arc<Base>, status: Arc<Status>) -> Self {
        Self { base, status }
    }

    pub async fn standing(&self, viewer: Viewer, host: &Host) -> Result<Standing> {
        if self.base.store.blocks().await?.iter().any(|block| block.matches(host)) {
            return Ok(Standing::Blocked);
        }
        let known = |site| Standing::Known(viewer.audience.redact(Place::Reading, site).into());
        Ok(self.base.store.site(host).await?.map_or(Standing::Unknown, known))
    }

    /// Somebody says that the wiki at this address has changed. Returns its name.
    pub async fn ping(&self, viewer: Viewer, url: Option<String>) -> Result<Host> {
        self.base.limits.allow_ping(viewer)?;
        let missing =
            || Error::invalid("send the form field url, with the address of the wiki that changed");
        let host = named_wiki(&url.ok_or_else(missing)?).map_err(Error::invalid)?;
        self.take_ping(viewer, &host).await.map(|()| host)
    }

    async fn take_ping(&self, viewer: Viewer, host: &Host) -> Result<()> {
        let site = match self.base.store.site(host).await?.filter(|site| !site.candidate) {
            None => return self.queue_candidate(host, viewer).await,
            Some(site) if site.health.state == SiteState::Blocked => site,
            Some(site) => self.base.store.home_of(site).await?,
        };
        match (site.health.state, site.kind) {
            (SiteState::Blocked, _) => Err(blocked(host)),
            (_, SiteKind::Instance) => Err(Error::invalid(format!("{host} is not a wiki"))),
            (_, SiteKind::Wiki) => self.hasten(&site, Hint::Ping).await,
        }
    }

    /// Has a wiki tried now, known or not, and waits a little for the result.
    pub async fn try_now(&self, viewer: Viewer, host: &Host) -> Result<Tried> {
        let known = self.base.store.site(host).await?;
        let Some(site) = known.filter(|site| !site.candidate && site.kind == SiteKind::Wiki) else {
            return self.admit(viewer, host).await.map(|_| Tried::Added);
        };
        self.base.limits.allow_ping(viewer)?;
        self.hasten(&site, Hint::Question).await?;
        let soon = self.base.now() + WAIT_FOR_A_CHECK;
        let is_as_before = |latest: &Site| latest.health.checked_at == site.health.checked_at;
        let is_coming =
            |latest: &Site| is_as_before(latest) && latest.schedule.next_check_at <= soon;
        let latest = self.wait_for(host, WAIT_FOR_A_CHECK, is_coming).await?;
        Ok(if latest.as_ref().is_none_or(is_as_before) { Tried::Queued } else { Tried::Checked })
    }

    async fn hasten(&self, site: &Site, hint: Hint) -> Result<()> {
        let (now, wikis) = (self.base.now(), &self.base.crawling.schedule.wikis);
        let edit = |site: &mut Site| politeness::hasten(site, hint, wikis, now);
        Ok(self
            .base
            .store
            .edit_sites(std::slice::from_ref(&site.host), now, edit)
            .await
            .map(drop)?)
    }

    /// A wiki that readers may see, which for an alias is its home. An unknown one is tried first.
    pub async fn admit(&self, viewer: Viewer, host: &Host) -> Result<Site> {
        let site = self.admit_name(host, viewer).await?;
        match site.home() {
            Some(home) => self.admit_name(home, viewer).await,
            None => Ok(site),
        }
    }

    /// As [`Admission::admit`], but it also waits a while for the newest pages, since a feed has only
    /// those that were read.
    pub(crate) async fn admit_with_pages(&self, viewer: Viewer, host: &Host) -> Result<Site> {
        let (site, longest) = (self.admit(viewer, host).await?, self.base.crawling.crawl.timeout);
        let deadline = self.base.now() + longest;
        let is_coming = |site: &Site| {
            site.health.state == SiteState::Up
                && site.health.failures == 0
                && site.schedule.read_after.is_some_and(|after| after < deadline)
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

    /// Has the crawler serve this wiki before the rest of its farm.
    async fn put_first(&self, host: &Host) {
        let (now, until) = (self.base.now(), self.base.now() + self.longest_wait());
        let awaited = |site: &mut Site| site.schedule.awaited_until = Some(until);
        let _or_it_waits_its_turn =
            self.base.store.edit_sites(std::slice::from_ref(host), now, awaited).await;
    }

    /// A first check may try both schemes.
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
            site.candidate && site.kind == SiteKind::Wiki && !is_fresh && !is_queued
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

    /// As [`Admission::admit`], but nothing is tried or waited for.
    pub(crate) async fn known_wiki(&self, host: &Host) -> Result<Site> {
        let site = verdict(host, self.base.store.site(host).await?)?;
        match site.home() {
            Some(home) => verdict(home, self.base.store.site(home).await?),
            None => Ok(site),
        }
    }

    async fn queue_candidate(&self, host: &Host, viewer: Viewer) -> Result<()> {
        self.base.limits.allow_lookup(viewer)?;
        let now = self.base.now();
        let added = self
            .base
            .store
            .add_sites(vec![NewSite::wiki(host.clone(), FoundBy::Visitor)], now)
            .await?;
        if !added.blocked.is_empty() {
            return Err(blocked(host));
        }
        if added.crowded_out > 0 {
            return Err(Error::too_many(format!(
                "too many hosts under {} were asked for in vain: ask the operator to add this one",
                host.domain()
            )));
        }
        if !added.known.is_empty() {
            let ask_again = |site: &mut Site| {
                if site.candidate {
                    if !admission::is_listed(site) {
                        site.identity.found_by = FoundBy::Visitor;
                    }
                    site.check_at(now);
                }
            };
            self.base.store.edit_sites(std::slice::from_ref(host), now, ask_again).await?;
        }
        Ok(())
    }

    /// The crawler may be another process, so this watches the database.
    async fn wait_for(
        &self,
        host: &Host,
        longest: Duration,
        is_pending: impl Fn(&Site) -> bool,
    ) -> Result<Option<Site>> {
        let deadline = Instant::now() + longest;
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
    }
}

fn blocked(host: &Host) -> Error {
    Error::new(ErrorKind::Withheld, format!("{host} is blocked here"))
}

fn verdict(host: &Host, site: Option<Site>) -> Result<Site> {
    let Some(site) = site else {
        return Err(Error::not_found(format!("{host} is not known here")));
    };
    let cause = site.health.check_error.as_deref();
    match site.health.state {
        SiteState::Blocked => Err(blocked(host)),
        _ if site.kind == SiteKind::Instance => {
            Err(Error::not_found(format!("{host} is a fediverse instance, not a wiki")))
        }
        SiteState::Private => Err(Error::new(
            ErrorKind::Withheld,
            format!("{host} is private: {}", cause.unwrap_or("it has opted out")),
        )),
        // Whatever became of the wiki, its history is kept.
        _ if site.facts.first_read_at.is_some() || site.facts.wiki.river_seq > 0 => Ok(site),
        _ => match cause {
            Some(cause) if site.candidate => {
                Err(Error::not_found(format!("{host} is not a wiki that can be read: {cause}")))
            }
            Some(cause) => {
                Err(Error::new(ErrorKind::Unreadable, format!("{host} cannot be read: {cause}")))
            }
            None if site.facts.wiki.feeds_from.is_some() => Ok(site),
            None => Err(Error::new(
                ErrorKind::NotTried,
                format!("{host} is waiting for its first check: try again shortly"),
            )),
        },
    }
}

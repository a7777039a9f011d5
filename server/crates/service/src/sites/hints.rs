//! What a wiki's owner can do: ask about its state, send a ping, or request a check.

use std::time::Duration;

use policy::{
    rules::{politeness, visibility::Area},
    schedule::pings,
    settings::Wikis,
    site::Site,
};
use protocol::{Host, SiteKind, SiteState, Slug, Timestamp, import::named_wiki};

use super::{admission::Admission, verdict::blocked};
use crate::base::{Error, Result, Viewer};

/// How long a visitor who has asked for a known wiki's check waits for it.
const WAIT_FOR_A_CHECK: Duration = Duration::from_secs(5);

/// What is known about a host, as shown to its owner.
pub enum Standing {
    Blocked,
    Unknown,
    /// The host is a site or a candidate.
    Known(Box<Site>),
}

pub enum Tried {
    Added,
    Checked,
    Queued,
}

impl Admission {
    pub async fn standing(&self, viewer: Viewer, host: &Host) -> Result<Standing> {
        if self.base.store.is_blocked(host).await? {
            return Ok(Standing::Blocked);
        }
        let known = |site| Standing::Known(viewer.audience.redact(Area::Reading, site).into());
        Ok(self.base.store.site(host).await?.map_or(Standing::Unknown, known))
    }

    /// Handles a ping, which says that the wiki at `url` has changed, perhaps on these pages.
    /// Returns the wiki's host.
    pub async fn ping(&self, viewer: Viewer, url: Option<String>, slugs: &[Slug]) -> Result<Host> {
        let missing =
            || Error::invalid("send the form field url, with the address of the wiki that changed");
        let host = url.ok_or_else(missing).and_then(|url| named_wiki(&url).map_err(Error::invalid));
        self.base.limits.allow_ping(viewer, host.as_ref().ok())?;
        let host = host?;
        self.take_ping(viewer, &host, slugs).await.map(|()| host)
    }

    async fn take_ping(&self, viewer: Viewer, host: &Host, slugs: &[Slug]) -> Result<()> {
        let site = match self.base.store.site(host).await? {
            None => return self.queue_candidate(host, viewer).await,
            Some(site) if site.candidate => {
                self.queue_candidate(host, viewer).await?;
                if site.kind != SiteKind::Wiki || site.health.checked_at.is_some() {
                    return Ok(());
                }
                // The candidate's first check may be under way, and may have missed this edit.
                site
            }
            Some(site) if site.health.state == SiteState::Blocked => site,
            Some(site) => self.base.store.canonical_of(site).await?,
        };
        match (site.health.state, site.kind) {
            (SiteState::Blocked, _) => Err(blocked(host)),
            (_, SiteKind::Instance) => Err(Error::invalid(format!("{host} is not a wiki"))),
            _ if pings::is_covered(
                &site,
                slugs,
                &self.base.crawling.schedule.wikis,
                self.base.now(),
            ) =>
            {
                Ok(())
            }
            _ => self.edit(&site, |site, wikis, now| pings::hear(site, slugs, wikis, now)).await,
        }
    }

    /// Has a wiki checked now, whether or not it is known, and waits a little for the result.
    pub async fn try_now(&self, viewer: Viewer, host: &Host) -> Result<Tried> {
        let known = self.base.store.site(host).await?;
        let Some(site) = known.filter(|site| !site.candidate && site.kind == SiteKind::Wiki) else {
            return self.admit(viewer, host).await.map(|_| Tried::Added);
        };
        self.base.limits.allow_ping(viewer, Some(host))?;
        self.edit(&site, |site, wikis, now| politeness::check_sooner(site, wikis.fastest, now))
            .await?;
        let soon = self.base.now() + WAIT_FOR_A_CHECK;
        let is_as_before = |latest: &Site| latest.health.checked_at == site.health.checked_at;
        let is_coming =
            |latest: &Site| is_as_before(latest) && latest.schedule.next_check_at <= soon;
        let latest = self.wait_for(host, WAIT_FOR_A_CHECK, is_coming).await?;
        Ok(if latest.as_ref().is_none_or(is_as_before) { Tried::Queued } else { Tried::Checked })
    }

    async fn edit(&self, site: &Site, change: impl Fn(&mut Site, &Wikis, Timestamp)) -> Result<()> {
        let now = self.base.now();
        let wikis = &self.base.crawling.schedule.wikis;
        let edit = |site: &mut Site| change(site, wikis, now);
        Ok(self
            .base
            .store
            .edit_sites(std::slice::from_ref(&site.host), now, edit)
            .await
            .map(drop)?)
    }
}

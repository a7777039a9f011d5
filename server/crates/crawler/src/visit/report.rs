//! One leased piece of work, and the report that it brings back.

use std::{collections::HashSet, net::IpAddr, time::Duration};

use fetch::{Answer, FetchError, Validators};
use policy::{
    health::Outcome, outage::check::Finished, river::sitemap::SitemapChanges, site::Site,
};
use protocol::{Host, Scheme, SiteKind, SiteState, Slug, Timestamp, nodeinfo::NodeInfo};
use store::{Fetched, Work};
use tokio::sync::OwnedSemaphorePermit;

use crate::parts::Crawler;

/// The host that an alias points to, and the scheme that reaches it.
pub(crate) type CanonicalHost = (Host, Scheme);

pub(crate) struct Report {
    /// The site as it was when it was leased.
    pub site: Site,
    pub started_at: Timestamp,
    /// The check's result, or `None` if the visit only fetched pages in the background.
    pub check: Option<Result<Checked, FetchError>>,
    pub pages: FetchedPages,
    pub took: Duration,
}

pub(crate) struct Checked {
    pub scheme: Scheme,
    pub address: Option<IpAddr>,
    pub took: Duration,
    pub crawl_delay: Option<Duration>,
    pub validators: Validators,
    pub found: Found,
}

pub(crate) enum Found {
    Unchanged,
    Sitemap { changes: SitemapChanges, pages: usize, unusable: usize },
    Alias(CanonicalHost),
    NoAliasAnyMore,
    NodeInfo { info: NodeInfo, document_url: String },
}

pub(crate) enum Flag {
    Found(Vec<u8>),
    /// The site has no usable flag.
    Lacking,
    /// The flag could not be fetched just now.
    Unavailable,
}

#[derive(Default)]
pub(crate) struct FetchedPages {
    pub fetches: Vec<Fetched>,
    /// The permit held for a large page among the fetches.
    pub large: Option<OwnedSemaphorePermit>,
    /// How many of the fetches were of pages that the archive lacked.
    pub first_fetches: usize,
    pub flag: Option<Flag>,
    pub requests: u32,
    pub crawl_delay: Option<Duration>,
    /// The error that ended the fetching early.
    pub setback: Option<FetchError>,
}

impl FetchedPages {
    /// Estimates the bytes that the fetched pages take in memory.
    pub fn weight(&self) -> usize {
        let versions = self.fetches.iter().filter_map(|fetched| fetched.update()?.version.as_ref());
        versions.map(|version| version.weight()).sum()
    }

    /// Returns the slugs of the pages that the wiki served successfully.
    pub fn served(&self) -> HashSet<&Slug> {
        let served = self.fetches.iter().filter(|fetched| fetched.problem.is_none());
        served.map(|fetched| &fetched.slug).collect()
    }

    pub fn note(&mut self, answer: &Result<Answer, FetchError>) {
        self.requests += 1;
        match answer {
            Ok(answer) => self.crawl_delay = answer.crawl_delay,
            Err(error) if error.is_setback() => self.setback = Some(error.clone()),
            Err(_) => {}
        }
    }
}

impl Report {
    /// Whether this report still applies to the site as it is now. During a visit the operator may
    /// block the site, and another site's report may change its canonical host.
    pub fn holds_for(&self, site: &Site) -> bool {
        site.id == self.site.id
            && site.health.state != SiteState::Blocked
            && site.canonical() == self.site.canonical()
    }

    /// Whether storing this report can wait: it has only old pages that no visitor has asked for,
    /// and it holds up no other large page.
    pub fn can_wait(&self) -> bool {
        self.check.is_none()
            && self.pages.large.is_none()
            && !self.site.schedule.is_awaited(self.started_at)
    }

    pub fn checked(&self) -> Option<&Checked> {
        self.check.as_ref()?.as_ref().ok()
    }

    /// Converts this report's `check` into the form that `policy` judges.
    pub fn finished(&self, check: &Result<Checked, FetchError>) -> Finished {
        let site = &self.site;
        let checked = check.as_ref().ok();
        let error = check.as_ref().err();
        Finished {
            started_at: self.started_at,
            outcome: error.map_or(Outcome::Up, |error| site.health.count_as(error.outcome)),
            error: error.map(|error| error.message.clone()),
            took: checked.map_or(self.took, |checked| checked.took),
            address: check
                .as_ref()
                .map_or_else(|error| error.refused_address, |checked| checked.address),
            is_alias: checked.map_or(site.canonical().is_some(), |checked| {
                matches!(checked.found, Found::Alias(_))
            }),
            is_first: site.is_unsettled(),
            retry_after: error.and_then(|error| error.retry_after),
            crawl_delay: checked.and_then(|checked| checked.crawl_delay),
        }
    }

    /// Returns the error that ended the check or the fetching of pages.
    pub fn setback(&self) -> Option<&FetchError> {
        self.check.as_ref().and_then(|check| check.as_ref().err()).or(self.pages.setback.as_ref())
    }
}

impl Checked {
    pub fn new(site: &Site, asked: Scheme, answer: &Answer, found: Found) -> Self {
        let stayed = protocol::Host::parse(answer.url.as_str()).is_ok_and(|host| host == site.host);
        Self {
            scheme: answer.url.scheme().parse().ok().filter(|_| stayed).unwrap_or(asked),
            address: answer.address,
            took: answer.took,
            crawl_delay: answer.crawl_delay,
            validators: answer.validators.clone(),
            found,
        }
    }
}

impl Crawler {
    /// Visits one leased site. This fails only when our own database does, for which no site is
    /// blamed.
    pub(crate) async fn visit(&self, Work { site, background }: Work) -> store::Result<Report> {
        let started_at = self.clock.now();
        let started = tokio::time::Instant::now();
        let mut pages = FetchedPages::default();
        let check = match site.kind {
            _ if background => {
                self.fetch_backlog(&site, &mut pages).await?;
                None
            }
            SiteKind::Wiki => Some(self.check_wiki(&site, &mut pages).await?),
            SiteKind::Instance => Some(self.check_instance(&site).await),
        };
        Ok(Report { site, started_at, check, pages, took: started.elapsed() })
    }
}

//! Reading, comparing and searching stored pages, and finding forks that have fallen behind.

mod behind;
mod comparing;
mod conversation;
mod correcting;
mod explore;
mod export;
mod link_report;
mod page_view;
mod pictures;
mod search;
mod source;

use std::sync::Arc;

use fetch::off_thread;
use policy::site::Site;
use protocol::{Host, PageName, Timestamp, page::Page};
use store::{Version, WithheldPage};

use crate::{
    base::{Base, Error, Operator, Recent, Result, Viewer},
    river::{RiverQuery, Rivers},
    sites::Admission,
};

pub use behind::Behind;
pub use comparing::{Compared, Comparison};
pub use conversation::{PageConversation, Turn};
pub use explore::{Arrival, Explored, Popular};
pub use export::{Export, File, Layout};
pub use link_report::{BrokenLink, LinkReport};
pub use page_view::ShownPage;
pub use pictures::{Picture, Pictures, picture_path};
pub use search::{Results, SearchResult};
pub use source::PageSource;

pub struct Pages {
    base: Arc<Base>,
    admission: Arc<Admission>,
    rivers: Arc<Rivers>,
    /// Each key has the versions whose change must show at once.
    rankings: Recent<(RiverQuery, i64), explore::Rankings>,
    arrivals: Recent<(RiverQuery, i64), [Vec<Arrival>; 2]>,
    link_reports: Recent<(Host, i64, i64), LinkReport>,
}

/// A stored page that the viewer may read.
struct Stored {
    site: Site,
    page: store::Page,
    /// The page's content, or `None` until the page has been fetched.
    version: Option<Version>,
    /// Whether the page is withheld. Only the operator is given such a page.
    is_withheld: bool,
    /// The dates of the earlier pages that this one replaced, latest first. Only the operator gets
    /// these.
    earlier: Vec<Timestamp>,
}

impl Stored {
    /// Parses the page. Returns `None` if it is unfetched, or only some of its plain text is
    /// stored.
    async fn content(&self) -> Result<Option<Page>> {
        let Some(version) = self.version.clone() else { return Ok(None) };
        let completeness = version.completeness;
        let page = off_thread(version.length as usize, move || version.page()).await?;
        Ok(Some(page).filter(|page| !page.is_plain_text(completeness)))
    }
}

impl Pages {
    pub(crate) fn new(base: Arc<Base>, admission: Arc<Admission>, rivers: Arc<Rivers>) -> Self {
        Self {
            base,
            admission,
            rivers,
            rankings: Recent::new(),
            arrivals: Recent::new(),
            link_reports: Recent::new(),
        }
    }

    /// Lists the pages of a wiki that only the operator can read, in whole or in part.
    pub async fn withheld(
        &self,
        _: Operator,
        host: &Host,
        skip: u64,
        limit: u64,
    ) -> Result<Vec<WithheldPage>> {
        let site = self.base.store.site(host).await?;
        let site = site.ok_or_else(|| Error::not_found(format!("{host} is not known here")))?;
        Ok(self.base.store.withheld_pages(site.id, skip, limit).await?)
    }

    /// Lists a wiki's pages in the order of their slugs, after `last`.
    pub async fn list(
        &self,
        host: &Host,
        last: &str,
        limit: u64,
    ) -> Result<Vec<(PageName, String, Timestamp)>> {
        let site = self.admission.known_wiki(host).await?;
        let pages = self.base.store.listed_pages(site.id, last, limit).await?.into_iter();
        Ok(pages
            .map(|(slug, title, at)| (PageName { host: site.host.clone(), slug }, title, at))
            .collect())
    }

    /// Loads a page for this viewer. `earlier` counts back through the pages that this one
    /// replaced.
    async fn stored(
        &self,
        viewer: Viewer,
        name: &PageName,
        earlier: Option<usize>,
    ) -> Result<Stored> {
        let store = &self.base.store;
        if earlier.is_some() {
            viewer.operator()?;
        }
        let (site, page, is_withheld) = self.readable(viewer, name).await?;
        let replaced = match viewer.is_operator() {
            true => store.earlier_versions(page.id).await?,
            false => Vec::new(),
        };
        let version_id = match earlier {
            Some(number) => {
                let found = number.checked_sub(1).and_then(|index| replaced.get(index));
                let why =
                    || format!("{name} has no earlier page {number}: it has {}", replaced.len());
                Some(found.ok_or_else(|| Error::not_found(why()))?.0)
            }
            None => page.version_id,
        };
        Ok(Stored {
            version: store.version(version_id).await?,
            is_withheld: is_withheld || earlier.is_some(),
            earlier: replaced.into_iter().map(|(_, at)| at).collect(),
            site,
            page,
        })
    }

    /// Finds a page that the viewer may read. Returns its wiki, the page, and whether it is
    /// withheld from visitors.
    async fn readable(&self, viewer: Viewer, name: &PageName) -> Result<(Site, store::Page, bool)> {
        match self.shown(name).await {
            // An expired host name may now lead to somebody else's wiki, which has a different page
            // with this slug.
            Ok((site, page)) if viewer.is_operator() && site.host != name.host => {
                let own = self.held(name).await?.filter(|(holder, _)| holder.id != site.id);
                Ok(own.map_or((site, page, false), |(site, page)| (site, page, true)))
            }
            Ok((site, page)) => Ok((site, page, false)),
            Err(refusal) if viewer.is_operator() => {
                let (site, page) = self.held(name).await?.ok_or(refusal)?;
                Ok((site, page, true))
            }
            Err(refusal) => Err(refusal),
        }
    }

    async fn shown(&self, PageName { host, slug }: &PageName) -> Result<(Site, store::Page)> {
        let site = self.admission.known_wiki(host).await?;
        let missing = || {
            Error::not_found(format!(
                "{host} has no page {slug} that is known here: it may have been deleted"
            ))
        };
        let page = self.base.store.shown_page(site.id, slug).await?.ok_or_else(missing)?;
        Ok((site, page))
    }

    /// Finds a page in the archive under this host or its canonical host, whether or not it is
    /// withheld.
    async fn held(&self, name: &PageName) -> Result<Option<(Site, store::Page)>> {
        let store = &self.base.store;
        let Some(named) = store.site(&name.host).await? else { return Ok(None) };
        for site in [named.clone(), store.canonical_of(named).await?] {
            let page = store.page(site.id, &name.slug).await?;
            if let Some(page) = page.filter(|page| page.version_id.is_some()) {
                return Ok(Some((site, page)));
            }
        }
        Ok(None)
    }
}

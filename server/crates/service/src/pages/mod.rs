//! Pages: reading one, comparing it, finding it, and seeing which of a wiki's have fallen behind.

mod behind;
mod comparing;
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
    base::{Base, Error, Operator, Result, Viewer},
    river::Rivers,
    sites::Admission,
};

pub use behind::Behind;
pub use comparing::{Compared, Comparison};
pub use page_view::ShownPage;
pub use pictures::{Picture, Pictures};
pub use search::{Results, SearchResult};
pub use source::PageSource;

pub struct Pages {
    base: Arc<Base>,
    admission: Arc<Admission>,
    rivers: Arc<Rivers>,
}

/// A stored page that the viewer may read.
struct Stored {
    site: Site,
    page: store::Page,
    /// It is `None` until the page has been fetched.
    version: Option<Version>,
    /// Only the operator gets one that is.
    is_withheld: bool,
    /// When each of the pages that it replaced was, the last first. Only the operator gets these.
    earlier: Vec<Timestamp>,
}

impl Stored {
    /// It is `None` if no more than some of its words are known.
    async fn content(&self) -> Result<Option<Page>> {
        let Some(version) = self.version.clone() else { return Ok(None) };
        let completeness = version.completeness;
        let page = off_thread(version.length as usize, move || version.page()).await?;
        Ok(Some(page).filter(|page| !page.is_plain_text(completeness)))
    }
}

impl Pages {
    pub(crate) fn new(base: Arc<Base>, admission: Arc<Admission>, rivers: Arc<Rivers>) -> Self {
        Self { base, admission, rivers }
    }

    /// The pages of a wiki that only the operator can read, in whole or in part.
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

    /// `earlier` counts back through the pages that this one replaced.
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

    /// A page that the viewer may read, with its wiki and whether it is withheld from everybody else.
    async fn readable(&self, viewer: Viewer, name: &PageName) -> Result<(Site, store::Page, bool)> {
        match self.shown(name).await {
            // A lapsed name may lead to a stranger's wiki, which has another page of that slug.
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

    /// A page that is in the archive under this name or under the wiki's canonical one, shown or not.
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

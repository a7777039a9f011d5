//! Pages: reading one, comparing it, finding it, and seeing which of a wiki's have fallen behind.

mod behind;
mod comparing;
mod home;
mod search;

use std::sync::Arc;

use policy::site::Site;
use protocol::{Host, PageName, kept::Kept};

use crate::{
    base::{Base, Error, Result},
    river::Rivers,
    sites::Admission,
};

pub use behind::Behind;
pub use comparing::{Compared, Comparison};
pub use home::Home;
pub use search::{Results, SearchResult};

pub struct Pages {
    base: Arc<Base>,
    admission: Arc<Admission>,
    rivers: Arc<Rivers>,
}

/// A page that may be shown.
struct Shown {
    site: Site,
    page: store::Page,
    /// `None` until it has been read in full.
    kept: Option<Kept>,
    sources: Vec<Host>,
}

impl Pages {
    pub(crate) fn new(base: Arc<Base>, admission: Arc<Admission>, rivers: Arc<Rivers>) -> Self {
        Self { base, admission, rivers }
    }

    async fn shown(&self, PageName { host, slug }: &PageName) -> Result<Shown> {
        let (store, site) = (&self.base.store, self.admission.known_wiki(host).await?);
        let missing = || {
            Error::not_found(format!(
                "{host} has no page {slug} that is known here: it may have been deleted"
            ))
        };
        let page = store.shown_page(site.id, slug).await?.ok_or_else(missing)?;
        let (packed, sources) = store.packed_story(site.id, slug).await?.unzip();
        let kept = packed.map(|packed| Kept::unpack(&packed)).transpose()?;
        Ok(Shown { site, page, kept, sources: sources.unwrap_or_default() })
    }
}

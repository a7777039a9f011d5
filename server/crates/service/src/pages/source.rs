//! Returns a page's JSON as its wiki served it.

use fetch::off_thread;
use protocol::{Completeness, PageName};

use super::Pages;
use crate::base::{Error, Result, Viewer};

pub struct PageSource {
    /// The page's JSON. An incomplete page has the field `"partial": true` added.
    pub json: String,
    pub is_withheld: bool,
}

impl Pages {
    /// Loads a page's JSON. `earlier` counts back through the pages that this one replaced.
    pub async fn source(
        &self,
        viewer: Viewer,
        name: &PageName,
        earlier: Option<usize>,
    ) -> Result<PageSource> {
        let stored = self.stored(viewer, name, earlier).await?;
        let unfetched = || Error::not_found(format!("{name} has not been fetched yet"));
        let version = stored.version.ok_or_else(unfetched)?;
        let pictures = self.base.store.pictures(version.id, None).await?;
        let size = version.length as usize + pictures.values().map(Vec::len).sum::<usize>();
        let join = move || -> store::Result<String> {
            let mut json = version.source()?.joined(&pictures);
            if version.completeness != Completeness::Whole {
                // A page is an object with at least one field, so the comma is always valid.
                json.insert_str(json.len() - 1, r#","partial":true"#);
            }
            Ok(json)
        };
        Ok(PageSource { json: off_thread(size, join).await?, is_withheld: stored.is_withheld })
    }
}

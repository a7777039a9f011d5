//! Returns a page's JSON as its wiki served it, or ready to be forked.

use std::collections::HashSet;

use fetch::off_thread;
use protocol::{
    Completeness, PageName,
    handover::{self, MOST_INLINED},
    story::StoryItem,
};
use store::{Store, Version};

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
        let json = served_json(&self.base.store, version).await?;
        Ok(PageSource { json, is_withheld: stored.is_withheld })
    }

    /// Returns a page of our wiki site that offers a visitor the page of this item, to fork.
    pub(crate) async fn kept_copy(&self, item_id: i64) -> Result<Vec<u8>> {
        let store = &self.base.store;
        let item = store.item(item_id).await?;
        let name = item.ok_or_else(|| Error::not_found("no item has this number"))?.page_name();
        let (site, page) = self.shown(&name).await?;
        let unfetched = || Error::not_found(format!("{name} has not been fetched yet"));
        let version = store.version(page.version_id).await?.ok_or_else(unfetched)?;
        let source = version.clone();
        let story = off_thread(version.length as usize, move || source.page()).await?.story;
        let kept = store.assets(&[version.id]).await?;
        let mut assets: Vec<(String, Vec<u8>)> = Vec::new();
        let mut room = MOST_INLINED;
        let mut seen = HashSet::new();
        for address in story.iter().flat_map(StoryItem::picture_addresses) {
            let asset = kept.iter().find(|it| it.address == address && !it.is_withheld);
            let hash =
                asset.and_then(|it| it.hash.clone()).filter(|_| seen.insert(address.clone()));
            let bytes = store.pictures(version.id, hash.as_slice()).await?.into_values().next();
            // A picture grows by a third when it is written into the page.
            if let Some(bytes) = bytes.filter(|bytes| bytes.len() * 4 / 3 <= room) {
                room -= bytes.len() * 4 / 3;
                assets.push((address, bytes));
            }
        }
        let json = served_json(store, version).await?;
        let (title, at) = (page.title, site.health.answered_at.unwrap_or(page.updated_at));
        Ok(off_thread(json.len(), move || handover::offering(json, &name, &title, &assets, at))
            .await?)
    }
}

/// Returns a version's JSON with its inline pictures, and `"partial": true` if parts are missing.
pub(super) async fn served_json(store: &Store, version: Version) -> Result<String> {
    let (id, length, completeness) = (version.id, version.length as usize, version.completeness);
    let source = off_thread(length, move || version.source()).await?;
    let pictures = store.pictures(id, &source.picture_hashes()).await?;
    let size = length + pictures.values().map(Vec::len).sum::<usize>();
    let join = move || match completeness {
        Completeness::Whole => source.joined(&pictures),
        _ => handover::marked_partial(source.joined(&pictures)),
    };
    Ok(off_thread(size, join).await)
}

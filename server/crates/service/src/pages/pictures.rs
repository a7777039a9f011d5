//! The pictures of items and pages. An inline one comes from the archive. We fetch any other
//! ourselves, so that a reader's browser asks no third party.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use bytes::Bytes;
use fetch::off_thread;
use protocol::{
    PageName,
    picture::{self, Source},
};

use super::{Pages, Stored};
use crate::base::{Error, Result, Viewer, without_permit};

/// Serves pictures, and keeps recently requested ones in memory.
pub struct Pictures {
    pages: Arc<Pages>,
    recent: moka::future::Cache<String, Option<Bytes>>,
}

pub struct Picture {
    /// The picture, or `None` if it cannot be had just now.
    pub bytes: Option<Bytes>,
    pub is_withheld: bool,
}

impl Pictures {
    pub(crate) fn new(pages: Arc<Pages>) -> Self {
        let weigh =
            |_: &String, bytes: &Option<Bytes>| bytes.as_ref().map_or(0, Bytes::len) as u32 + 200;
        let recent = moka::future::Cache::builder().weigher(weigh).max_capacity(24 << 20);
        Self { pages, recent: recent.expire_after(Lifetime).build() }
    }

    pub async fn of_item(&self, viewer: Viewer, id: i64) -> Result<Picture> {
        let item = self.pages.base.store.item(id).await?;
        let Some((story_item, item)) = item.and_then(|item| Some((item.picture.clone()?, item)))
        else {
            return Err(Error::not_found("no item with a picture has this number"));
        };
        let found = self.find(viewer, &item.page_name(), None, &story_item).await?;
        Ok(found.unwrap_or(Picture { bytes: None, is_withheld: false }))
    }

    /// Returns the picture of the image item with this id in a page's story. `earlier` counts back
    /// through the pages that this one replaced.
    pub async fn on_page(
        &self,
        viewer: Viewer,
        name: &PageName,
        earlier: Option<usize>,
        story_item: &str,
    ) -> Result<Picture> {
        let found = self.find(viewer, name, earlier, story_item).await?;
        found.ok_or_else(|| Error::not_found("no page has this picture"))
    }

    async fn find(
        &self,
        viewer: Viewer,
        name: &PageName,
        earlier: Option<usize>,
        story_item: &str,
    ) -> Result<Option<Picture>> {
        let base = &self.pages.base;
        let (site, page, is_withheld) = self.pages.readable(viewer, name).await?;
        let key = format!("{:?} {earlier:?} {story_item}", page.version_id);
        let is_withheld = is_withheld || earlier.is_some();
        if earlier.is_none()
            && let Some(bytes) = self.recent.get(&key).await
        {
            return Ok(Some(Picture { bytes, is_withheld }));
        }
        let stored = self.pages.stored(viewer, name, earlier).await?;
        let bytes = match self.in_archive(stored, story_item).await? {
            Held::NoSuchItem => return Ok(None),
            Held::Bytes(bytes) => self.recent.get_with(key, async { Some(bytes) }).await,
            Held::Elsewhere if is_withheld => None,
            Held::Elsewhere => {
                let name = PageName { host: site.host.clone(), slug: page.slug };
                let fetch = Box::pin(base.client.picture(&name, site.scheme, story_item));
                without_permit(self.recent.get_with(key, fetch)).await
            }
        };
        Ok(Some(Picture { bytes, is_withheld }))
    }

    async fn in_archive(&self, stored: Stored, story_item: &str) -> Result<Held> {
        let Some(version) = stored.version else { return Ok(Held::NoSuchItem) };
        let version_id = version.id;
        let length = version.length as usize;
        let id = story_item.to_owned();
        let look = move || -> store::Result<_> {
            let has_it =
                version.page()?.story.iter().any(|item| item.is_picture() && item.id == id);
            let source = version.source()?;
            Ok(has_it.then(|| picture::find(source.as_str().as_bytes(), &id)))
        };
        let bytes = match off_thread(length, look).await? {
            None => return Ok(Held::NoSuchItem),
            Some(Some(Source::Inline(bytes))) => Some(bytes),
            Some(Some(Source::Archived(hash))) => {
                self.pages.base.store.pictures(version_id, Some(&hash)).await?.remove(&hash)
            }
            Some(Some(Source::Address(_)) | None) => None,
        };
        Ok(bytes.map_or(Held::Elsewhere, |bytes| Held::Bytes(bytes.into())))
    }
}

enum Held {
    NoSuchItem,
    Bytes(Bytes),
    /// The page has the image item, and the archive lacks its picture.
    Elsewhere,
}

struct Lifetime;

impl<K> moka::Expiry<K, Option<Bytes>> for Lifetime {
    fn expire_after_create(&self, _: &K, picture: &Option<Bytes>, _: Instant) -> Option<Duration> {
        // A failure is cached only briefly, because the wiki may soon recover.
        Some(Duration::from_secs(if picture.is_some() { 3600 } else { 300 }))
    }
}

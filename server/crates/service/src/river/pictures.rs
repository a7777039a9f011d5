//! The pictures of items and pages, fetched by us so that a reader's browser asks no third party.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use bytes::Bytes;
use policy::rules::cost::FETCHING_A_PICTURE;
use protocol::{PageName, Scheme, kept::Kept};

use crate::base::{Base, Error, Result, Viewer};

/// Pictures are never stored. Those that readers look at stay in memory for a while.
pub struct Pictures {
    base: Arc<Base>,
    kept: moka::future::Cache<String, Option<Bytes>>,
}

impl Pictures {
    pub(crate) fn new(base: Arc<Base>) -> Self {
        let weigh =
            |_: &String, bytes: &Option<Bytes>| bytes.as_ref().map_or(0, Bytes::len) as u32 + 200;
        let kept = moka::future::Cache::builder().weigher(weigh).max_capacity(24 << 20);
        Self { base, kept: kept.expire_after(Lifetime).build() }
    }

    /// `None` if its wiki does not give it just now.
    pub async fn of_item(&self, viewer: Viewer, id: i64) -> Result<Option<Bytes>> {
        let item = self.base.store.item(id).await?;
        let Some((story_item, item)) = item.and_then(|item| Some((item.picture.clone()?, item)))
        else {
            return Err(Error::not_found("no item with a picture has this number"));
        };
        self.fetch(viewer, item.page_name(), item.scheme, &story_item, item.place).await
    }

    /// Of the image item with this id in a page's story.
    pub async fn on_page(
        &self,
        viewer: Viewer,
        name: &PageName,
        story_item: &str,
    ) -> Result<Option<Bytes>> {
        let (store, missing) = (&self.base.store, || Error::not_found("no page has this picture"));
        let site = store.site(&name.host).await?.ok_or_else(missing)?;
        let page = store.shown_page(site.id, &name.slug).await?.ok_or_else(missing)?;
        let version = page.search_place.unwrap_or_default();
        if !self.kept.contains_key(&key(name, story_item, version)) {
            let has_it = async {
                let (packed, _) =
                    store.packed_story(site.id, &name.slug).await?.ok_or_else(missing)?;
                let mut story = Kept::unpack(&packed)?.page.story.into_iter();
                story.find(|item| item.is_picture() && item.id == story_item).ok_or_else(missing)
            };
            self.base.cost.run(viewer, has_it).await??;
        }
        self.fetch(viewer, name.clone(), site.scheme, story_item, version).await
    }

    async fn fetch(
        &self,
        viewer: Viewer,
        page: PageName,
        scheme: Scheme,
        story_item: &str,
        version: i64,
    ) -> Result<Option<Bytes>> {
        let key = key(&page, story_item, version);
        if !self.kept.contains_key(&key) {
            self.base.cost.ticket(viewer).await?.spend(FETCHING_A_PICTURE);
        }
        Ok(self
            .kept
            .get_with(key, Box::pin(self.base.client.picture(&page, scheme, story_item)))
            .await)
    }
}

/// `version` is the place of an item, which changes with every edit.
fn key(page: &PageName, story_item: &str, version: i64) -> String {
    format!("{page} {version} {story_item}")
}

struct Lifetime;

impl<K> moka::Expiry<K, Option<Bytes>> for Lifetime {
    fn expire_after_create(&self, _: &K, picture: &Option<Bytes>, _: Instant) -> Option<Duration> {
        // The wiki may only have had a bad minute.
        Some(Duration::from_secs(if picture.is_some() { 3600 } else { 300 }))
    }
}

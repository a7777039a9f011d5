//! The pictures of items, fetched by us so that a reader's browser asks no third party.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use bytes::Bytes;
use policy::rules::cost::FETCHING_A_PICTURE;

use crate::base::{Base, Error, Result, Viewer};

/// Pictures are never stored. Those that readers look at stay in memory for a while.
pub struct Pictures {
    base: Arc<Base>,
    kept: moka::future::Cache<(i64, i64), Option<Bytes>>,
}

impl Pictures {
    pub(crate) fn new(base: Arc<Base>) -> Self {
        let weigh = |_: &(i64, i64), bytes: &Option<Bytes>| {
            bytes.as_ref().map_or(0, Bytes::len) as u32 + 200
        };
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
        let (page, key) = (item.page_name(), (id, item.place));
        if !self.kept.contains_key(&key) {
            self.base.cost.ticket(viewer).await?.spend(FETCHING_A_PICTURE);
        }
        let fetch = Box::pin(self.base.client.picture(&page, item.scheme, &story_item));
        Ok(self.kept.get_with(key, fetch).await)
    }
}

struct Lifetime;

impl<K> moka::Expiry<K, Option<Bytes>> for Lifetime {
    fn expire_after_create(&self, _: &K, picture: &Option<Bytes>, _: Instant) -> Option<Duration> {
        // The wiki may only have had a bad minute.
        Some(Duration::from_secs(if picture.is_some() { 3600 } else { 300 }))
    }
}

//! The pictures of items and pages. Those that the archive lacks are passed through, so that a
//! reader's browser asks no third party.
//!
//! A page's picture is named by a key: its hash if the archive has it, or else the fingerprint of its
//! address. So a picture that changes gets another key.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use bytes::Bytes;
use fetch::{Validators, off_thread};
use protocol::{PageName, Timestamp, drawing::PictureAddress, journal::Edit, page::Page, picture};
use store::Asset;
use url::Url;

use super::{Pages, Stored};
use crate::base::{Error, Result, Viewer, without_permit};

/// The length of a SHA-256 in hexadecimal. A fingerprint is shorter.
const HASH_LENGTH: usize = 64;

pub struct Pictures {
    pages: Arc<Pages>,
    /// The pictures that were passed through lately, by the URLs at which they were looked for.
    passed: moka::future::Cache<Vec<Url>, Option<Bytes>>,
}

pub struct Picture {
    /// The picture, or `None` if it cannot be had just now.
    pub bytes: Option<Bytes>,
    /// Whether it was asked for by its hash, and so can never change.
    pub is_fixed: bool,
    pub is_withheld: bool,
}

/// Returns what each key of a page's pictures is appended to.
pub fn picture_path(name: &PageName, earlier: Option<usize>) -> String {
    let earlier = earlier.map(|number| format!("earlier={number}&")).unwrap_or_default();
    format!("{}/picture?{earlier}key=", name.path())
}

/// Returns how to address the pictures of the page's version with this date.
pub(super) fn addressing(path: String, assets: &[Asset], date: Timestamp) -> PictureAddress {
    let kept =
        assets.iter().filter_map(|it| Some((it.address.clone(), it.hash_at(date)?.to_owned())));
    let kept: HashMap<String, String> = kept.collect();
    Arc::new(move |address| {
        let hash = kept.get(address).map(String::as_str).or(picture::archived_hash(address));
        let hash = hash.filter(|hash| hash.bytes().all(|byte| byte.is_ascii_hexdigit()));
        format!("{path}{}", hash.map_or_else(|| picture::fingerprint(address), String::from))
    })
}

impl Pages {
    /// Returns the assets that the reader of this page may see.
    pub(super) async fn assets(&self, stored: &Stored) -> Result<Vec<Asset>> {
        let version_id = stored.version.as_ref().map(|version| version.id);
        let mut assets = self.base.store.assets(version_id.as_slice()).await?;
        assets.retain(|asset| stored.is_withheld || !asset.is_withheld);
        Ok(assets)
    }
}

impl Pictures {
    pub(crate) fn new(pages: Arc<Pages>) -> Self {
        let weigh = |urls: &Vec<Url>, bytes: &Option<Bytes>| {
            let urls: usize = urls.iter().map(|url| 100 + url.as_str().len()).sum();
            (urls + bytes.as_ref().map_or(0, Bytes::len)) as u32
        };
        let passed = moka::future::Cache::builder().weigher(weigh).max_capacity(24 << 20);
        Self { pages, passed: passed.expire_after(Lifetime).build() }
    }

    /// Returns the picture that an item quotes, as it was at the item's time.
    pub async fn of_item(&self, viewer: Viewer, id: i64) -> Result<Picture> {
        let item = self.pages.base.store.item(id).await?;
        let Some((story_item, item)) = item.and_then(|item| Some((item.picture.clone()?, item)))
        else {
            return Err(Error::not_found("no item with a picture has this number"));
        };
        let stored = self.pages.stored(viewer, &item.page_name(), None).await?;
        let date = if stored.page.item_id == Some(id) { Timestamp::NEVER } else { item.at };
        let find = move |page: &Page| {
            let earlier = page
                .journal
                .iter()
                .rev()
                .filter(|it| date < Timestamp::NEVER && it.date <= Some(date));
            let earlier = earlier.filter_map(|action| match &action.edit {
                Edit::Write { item, .. } => Some(&**item),
                _ => None,
            });
            earlier
                .chain(&page.story)
                .find(|it| it.id == story_item && it.is_picture())?
                .address
                .clone()
        };
        let bytes = self.at_address(&stored, date, find).await?;
        Ok(Picture { bytes, is_fixed: false, is_withheld: stored.is_withheld })
    }

    /// Returns one of a page's pictures. `earlier` counts back through the pages that this one
    /// replaced.
    pub async fn on_page(
        &self,
        viewer: Viewer,
        name: &PageName,
        earlier: Option<usize>,
        key: String,
    ) -> Result<Picture> {
        let stored = self.pages.stored(viewer, name, earlier).await?;
        let is_fixed = key.len() == HASH_LENGTH;
        let bytes = if is_fixed {
            self.by_hash(&stored, key).await?
        } else {
            // A diff may name a picture that no version of the page has any more.
            let find = move |page: &Page| page.picture_address(&key);
            Some(self.at_address(&stored, Timestamp::NEVER, find).await?)
        };
        let bytes = bytes.ok_or_else(|| Error::not_found("no page has this picture"))?;
        Ok(Picture { bytes, is_fixed, is_withheld: stored.is_withheld })
    }

    /// Returns `None` unless the page has this picture, and `Some(None)` if the archive lacks it.
    async fn by_hash(&self, stored: &Stored, hash: String) -> Result<Option<Option<Bytes>>> {
        let Some(version) = stored.version.clone() else { return Ok(None) };
        let assets = self.pages.assets(stored).await?;
        let hashes = [hash];
        if !assets.iter().flat_map(Asset::hashes).any(|kept| kept == hashes[0]) {
            let inline = off_thread(version.length as usize, move || {
                version.source().map(|it| it.picture_hashes())
            });
            if !inline.await?.contains(&hashes[0]) {
                return Ok(None);
            }
        }
        Ok(Some(self.archived(stored, &hashes[0]).await?))
    }

    async fn archived(&self, stored: &Stored, hash: &str) -> Result<Option<Bytes>> {
        let version_id = stored.version.as_ref().map_or(0, |version| version.id);
        let pictures = self.pages.base.store.pictures(version_id, &[hash.into()]).await?;
        Ok(pictures.into_values().next().map(Bytes::from))
    }

    /// Returns the picture at the address that `find` gives, if it can be had.
    async fn at_address(
        &self,
        stored: &Stored,
        date: Timestamp,
        find: impl FnOnce(&Page) -> Option<String> + Send + 'static,
    ) -> Result<Option<Bytes>> {
        let Some(version) = stored.version.clone() else { return Ok(None) };
        let (host, scheme) = (stored.site.host.clone(), stored.site.scheme);
        let look = off_thread(version.length as usize, move || {
            version
                .page()
                .map(|page| find(&page).map(|address| (address, page.holders(&host, scheme))))
        });
        let Some((address, holders)) = look.await? else { return Ok(None) };
        let assets = self.pages.assets(stored).await?;
        let kept =
            assets.iter().find(|asset| asset.address == address).and_then(|it| it.hash_at(date));
        Ok(match kept.or(picture::archived_hash(&address)) {
            Some(hash) => self.archived(stored, hash).await?,
            None if address.starts_with("data:") => {
                picture::inline_bytes(&address).map(Bytes::from)
            }
            None if stored.is_withheld => None,
            None => self.pass_through(holders.urls(&address)).await,
        })
    }

    async fn pass_through(&self, urls: Vec<Url>) -> Option<Bytes> {
        let client = &self.pages.base.client;
        let fetch = Box::pin(async {
            for url in &urls {
                if let Ok(answer) = client.picture(url.as_str(), &Validators::default()).await {
                    return answer.body;
                }
            }
            None
        });
        without_permit(self.passed.get_with(urls.clone(), fetch)).await
    }
}

struct Lifetime;

impl<K> moka::Expiry<K, Option<Bytes>> for Lifetime {
    fn expire_after_create(&self, _: &K, picture: &Option<Bytes>, _: Instant) -> Option<Duration> {
        // A miss is kept only so that a crowd of readers makes one request, since the wiki may
        // return at any moment.
        Some(Duration::from_secs(if picture.is_some() { 600 } else { 2 }))
    }
}

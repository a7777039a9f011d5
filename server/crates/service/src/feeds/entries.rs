//! Turns a river's items into a feed's entries.

use policy::settings::DAY;
use protocol::{
    SafeHtml,
    feeds::{
        Entry, Source,
        news::{MOST_TOLD, News},
    },
    text::fingerprint,
};
use store::{Filter, RiverItem};

use super::Feeds;
use crate::{base::Result, pages::picture_path};

/// How many entries a feed of whole pages holds.
const MOST_WHOLE: u64 = 50;

/// What an entry's body holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Body {
    /// The page's opening, as the readers of river.js expect.
    Opening,
    /// Who did what, and what is new.
    News,
    WholePage,
}

/// Recent bodies, by a fingerprint of their items. Working out an item's changes may take parsing
/// its page.
pub(super) type NewsCache = moka::future::Cache<i64, SafeHtml>;

pub(super) fn news_cache() -> NewsCache {
    let weigh = |_: &i64, body: &SafeHtml| body.as_str().len() as u32 + 100;
    NewsCache::builder().weigher(weigh).max_capacity(8 << 20).build()
}

impl Feeds {
    pub(super) async fn entries(
        &self,
        filter: Filter,
        limit: u64,
        body: Body,
    ) -> Result<Vec<Entry>> {
        let store = &self.base.store;
        let limit = if body == Body::WholePage { limit.min(MOST_WHOLE) } else { limit };
        let rewritten = store.versions().await?.rewritten;
        let mut entries = Vec::new();
        for item in store.river(&Filter { feeds_only: true, ..filter }, None, limit).await? {
            let html = match body {
                Body::Opening => item.opening.clone(),
                Body::News => self.news(&item, rewritten).await?,
                Body::WholePage => {
                    let story =
                        self.pages.whole_story(&item, &self.base.settings.public_url).await?;
                    self.about(&item).around(&story)
                }
            };
            entries.push(Entry {
                link: item.link(),
                source: Source { host: item.host, scheme: item.scheme },
                guid: item.guid,
                title: item.title,
                body: item.concern.map(|concern| html.under(concern.words())).unwrap_or(html),
                at: item.at,
            });
        }
        Ok(entries)
    }

    fn about<'a>(&self, item: &'a RiverItem) -> News<'a> {
        let public_url = &self.base.settings.public_url;
        News {
            kind: item.kind,
            site: &item.host,
            forked_from: item.forked_from.as_ref(),
            opening: &item.opening,
            excerpt: item.excerpt.as_ref(),
            picture: item.picture.as_ref().map(|_| format!("{public_url}/pictures/{}", item.id)),
            pictures: format!("{public_url}{}", picture_path(&item.page_name(), None)),
            diff: item.has_changes.then(|| format!("{public_url}/items/{}", item.id)),
        }
    }

    /// `rewritten` grows whenever stored text is taken back.
    async fn news(&self, item: &RiverItem, rewritten: i64) -> Result<SafeHtml> {
        // An edit that was old when we found it is nobody's news, and most items are such.
        if item.found_at > item.at + 30 * DAY {
            return Ok(self.about(item).html(&[], &[]));
        }
        let RiverItem { id, host, kind, position, seq, opening, excerpt, .. } = item;
        let state = format!("{id} {host} {kind} {position} {seq:?} {rewritten} {:?}", item.size());
        let key = fingerprint([
            state.as_str(),
            opening.as_str(),
            excerpt.as_ref().map_or("", SafeHtml::as_str),
        ]);
        if let Some(body) = self.news.get(&key).await {
            return Ok(body);
        }
        let changes = self.base.store.changes(*id).await?;
        let diffs = self.rivers.diffs(&changes[..changes.len().min(MOST_TOLD)]).await?;
        let body = self.about(item).html(&changes, &diffs);
        self.news.insert(key, body.clone()).await;
        Ok(body)
    }
}

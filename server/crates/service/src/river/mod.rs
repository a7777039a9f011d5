//! The river: its filters, its items and its live streams. The store leaves out what is hidden.

mod catch_up;
mod quiet;
mod report;
mod scope;
mod subscription;
mod unread;
mod wikis;

use std::sync::Arc;

use fetch::off_thread;
use policy::settings::HOUR;
use protocol::{
    Host, SafeHtml, Timestamp,
    changes::Change,
    diff::{Diff, diffs},
    text::fingerprint,
};
use store::{Family, RiverItem};

use crate::{
    base::{Base, Result},
    live::Live,
    rosters::Rosters,
    sites::Admission,
};

pub use catch_up::{CatchUp, PageChanges, WikiChanges};
pub use model::query::{MOST_SITES, RiverQuery, parameter, parameters};
pub use report::{Conversation, MemberWork, Report, Work};
pub use scope::Scope;
pub use subscription::{News, Subscription};
pub use unread::{Read, Tally};
pub use wikis::{WikiList, WikiSummary};

/// One page of a river.
pub struct Items {
    /// The items, each with a snippet of the words that a search matched.
    pub items: Vec<(RiverItem, Option<SafeHtml>)>,
    /// The `before` parameter for the next page.
    pub next: Option<i64>,
    /// The sequence number from which a live stream continues.
    pub seq: i64,
}

/// An item with the details that are shown when it is opened.
pub struct Opened {
    pub item: RiverItem,
    pub changes: Vec<Change>,
    /// One diff for each entry of `changes`.
    pub diffs: Arc<[Diff]>,
    pub family: Family,
}

pub struct Rivers {
    base: Arc<Base>,
    live: Arc<Live>,
    admission: Arc<Admission>,
    rosters: Arc<Rosters>,
    /// The wikis whose roll was lately fetched ahead of schedule, which happens at most once an
    /// hour for each.
    asked_for_roll: moka::future::Cache<Host, ()>,
    /// When each list of wikis was last noted as watched, by its fingerprint.
    watched: moka::future::Cache<i64, Timestamp>,
    /// Recent diffs, keyed by a fingerprint of the compared texts.
    diffs: moka::future::Cache<i64, Arc<[Diff]>>,
}

impl Rivers {
    pub(crate) fn new(
        base: Arc<Base>,
        live: Arc<Live>,
        admission: Arc<Admission>,
        rosters: Arc<Rosters>,
    ) -> Self {
        let asked_for_roll =
            moka::future::Cache::builder().time_to_live(HOUR).max_capacity(10_000).build();
        let weigh = |_: &i64, diffs: &Arc<[Diff]>| {
            diffs.iter().flatten().map(|(_, words)| words.len() as u32 + 48).sum::<u32>() + 100
        };
        let diffs = moka::future::Cache::builder().weigher(weigh).max_capacity(8 << 20).build();
        Self {
            base,
            live,
            admission,
            rosters,
            asked_for_roll,
            watched: moka::future::Cache::new(10_000),
            diffs,
        }
    }

    pub async fn items(&self, scope: &Scope, before: Option<i64>, limit: u64) -> Result<Items> {
        // The sequence number is read first, so that a concurrent change arrives twice rather than
        // never.
        let seq = self.base.store.versions().await?.river;
        let mut items = self.base.store.river(&scope.filter, before, limit + 1).await?;
        let has_more = items.len() as u64 > limit;
        items.truncate(limit as usize);
        let next = items.last().filter(|_| has_more).map(|item| item.position);
        let query = scope.filter.query.clone();
        let text_size = items.iter().map(|item| item.page_text.weight()).sum();
        let with_snippet = move |mut item: RiverItem| {
            let text = std::mem::take(&mut item.page_text);
            let snippet = query.as_ref().and_then(|query| query.snippet(&text.plain()));
            (item, snippet)
        };
        let items =
            off_thread(text_size, move || items.into_iter().map(with_snippet).collect()).await;
        Ok(Items { items, next, seq })
    }

    /// Returns an item with its details, or `None` if it has left the river.
    pub async fn open(&self, id: i64) -> Result<Option<Opened>> {
        let store = &self.base.store;
        let Some(item) = store.item(id).await? else { return Ok(None) };
        let changes = store.changes(item.id).await?;
        let family = store.family(item.id).await?;
        Ok(Some(Opened { item, diffs: self.diffs(&changes).await?, changes, family }))
    }

    pub(crate) async fn diffs(&self, changes: &[Change]) -> Result<Arc<[Diff]>> {
        let key = fingerprint([serde_json::to_string(changes)?.as_str()]);
        let changes = changes.to_vec();
        Ok(self.diffs.get_with(key, off_thread(usize::MAX, move || diffs(&changes).into())).await)
    }
}

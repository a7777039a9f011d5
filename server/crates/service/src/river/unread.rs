//! Finds and counts a reader's unread items. Read marks come with each request.

use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
};

use policy::settings::DAY;
use protocol::{
    Host, Timestamp,
    marks::{Marks, Range},
};
use store::{Filter, position_before};

use super::{Items, Rivers, Scope};
use crate::base::{Result, Viewer};

/// How many of the items above a reader's floor are looked at.
const MOST_COUNTED: usize = 100_000;
const MOST_WIKIS: usize = 200;
/// Marks are joined only once they are this old, since that also marks what is muted or hidden.
const SETTLED_AFTER_DAYS: u32 = 30;

#[derive(Clone, Copy)]
pub struct Read<'a> {
    pub marks: &'a Marks,
    /// Items above this position are left out, since the reader's view does not show them.
    pub ceiling: Option<i64>,
}

pub struct Tally {
    pub count: usize,
    /// Whether older unread items were left uncounted.
    pub is_partial: bool,
    /// The reader has nothing left to read in this river up to this position, which is weeks old.
    pub settled: i64,
    pub wiki_count: usize,
    /// The wikis with their unread counts, largest first.
    pub wikis: Vec<(Host, usize)>,
}

impl Rivers {
    /// Returns the position of the newest item.
    pub async fn top(&self, _: Viewer) -> Result<i64> {
        Ok(self.base.store.top_position().await?)
    }

    /// Returns the floor of a reader who had read everything at the time `at`, which defaults to
    /// now.
    pub async fn floor(&self, viewer: Viewer, at: Option<Timestamp>) -> Result<i64> {
        match at {
            Some(at) => Ok(position_before(at)),
            None => Ok(self.top(viewer).await?.max(position_before(self.base.now()))),
        }
    }

    /// Returns the highest position that a mark may have. A higher one is corrupt, and would keep everything read for
    /// ever.
    pub async fn highest_valid_mark(&self) -> Result<i64> {
        Ok(self.base.store.top_position().await?.max(position_before(self.base.now() + DAY)))
    }

    /// Returns the position and site id of each unread item, and whether older items were left out.
    async fn unread(&self, scope: &Scope, read: Read<'_>) -> Result<(Vec<(i64, i64)>, bool)> {
        let store = &self.base.store;
        let (above, listed) = read.marks.unread_region();
        let filter = Filter { above: Some(above), ..scope.filter.clone() };
        let mut positions = store.positions(&filter, MOST_COUNTED as u64).await?;
        let is_partial = positions.len() == MOST_COUNTED;
        if !listed.is_empty() {
            let filter = Filter { positions: Some(listed), ..scope.filter.clone() };
            positions.extend(store.positions(&filter, MOST_COUNTED as u64).await?);
        }
        let ceiling = read.ceiling.unwrap_or(i64::MAX);
        positions.retain(|(position, _)| *position <= ceiling && !read.marks.is_read(*position));
        Ok((positions, is_partial))
    }

    /// Returns how many items are unread, and ranges that hold those items and no others.
    pub async fn unread_ranges(
        &self,
        scope: &Scope,
        read: Read<'_>,
    ) -> Result<(usize, Vec<Range>)> {
        let unread = self.unread(scope, read).await?.0;
        let mut wanted: HashSet<i64> = unread.iter().map(|(position, _)| *position).collect();
        let everything = Filter { above: Some(read.marks.unread_region().0), ..Filter::default() };
        let all = self.base.store.positions(&everything, MOST_COUNTED as u64).await?;
        let all = Vec::from_iter(
            all.into_iter().map(|(position, _)| (position, wanted.remove(&position))),
        );
        let runs = all.split(|(_, is_wanted)| !is_wanted);
        let ranges = runs.filter_map(|run| Some((run.last()?.0, run.first()?.0)));
        Ok((
            unread.len(),
            ranges.chain(wanted.into_iter().map(|position| (position, position))).collect(),
        ))
    }

    pub async fn tally(&self, scope: &Scope, read: Read<'_>, names_wikis: bool) -> Result<Tally> {
        let (unread, is_partial) = self.unread(scope, read).await?;
        let mut counts: HashMap<i64, usize> = HashMap::new();
        unread.iter().for_each(|(_, site)| *counts.entry(*site).or_default() += 1);
        let wiki_count = counts.len();
        let mut wikis = Vec::new();
        if names_wikis {
            let mut counts = Vec::from_iter(counts);
            counts.sort_by_key(|(site, count)| (Reverse(*count), *site));
            counts.truncate(MOST_WIKIS);
            let mut hosts = self
                .base
                .store
                .hosts_numbered(&Vec::from_iter(counts.iter().map(|(site, _)| *site)))
                .await?;
            wikis.extend(
                counts.into_iter().filter_map(|(site, count)| Some((hosts.remove(&site)?, count))),
            );
        }
        let above = read.marks.unread_region().0;
        let oldest =
            unread.iter().rfind(|(position, _)| *position > above).map_or(i64::MAX, |it| it.0);
        let long_ago = position_before((self.base.now() - SETTLED_AFTER_DAYS * DAY).floor(7 * DAY));
        let settled = if is_partial { 0 } else { long_ago.min(oldest - 1) };
        Ok(Tally { count: unread.len(), is_partial, settled, wiki_count, wikis })
    }

    /// Returns a page of the river with only its unread items. One more than `limit` is selected,
    /// to learn whether there is a next page.
    pub async fn unread_items(
        &self,
        scope: &Scope,
        read: Read<'_>,
        before: Option<i64>,
        limit: u64,
    ) -> Result<Items> {
        // The sequence number is read first, so that a concurrent change arrives twice rather than
        // never.
        let seq = self.base.store.versions().await?.river;
        let unread = self.unread(scope, read).await?.0.into_iter().map(|(position, _)| position);
        let positions = unread.filter(|position| before.is_none_or(|before| *position < before));
        let positions = Vec::from_iter(positions.take(limit as usize + 1));
        let filter = Filter {
            above: positions.last().map(|oldest| oldest - 1),
            positions: Some(positions),
            ..scope.filter.clone()
        };
        let items = self.items(&Scope { filter, ..scope.clone() }, before, limit).await?;
        Ok(Items { seq, ..items })
    }
}

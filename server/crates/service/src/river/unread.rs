//! Finds and counts a reader's unread items. Read marks come with each request, and are not stored.

use std::{cmp::Reverse, collections::HashMap};

use policy::settings::DAY;
use protocol::{Host, Timestamp};
use store::{Filter, position_before};

use super::{Items, Rivers, Scope};
use crate::base::{Result, Viewer};

/// How many of the items above a reader's floor are looked at.
const MOST_COUNTED: usize = 100_000;
const MOST_WIKIS: usize = 200;

#[derive(Clone, Copy)]
pub struct Read<'a> {
    /// Every item up to this position is read.
    pub floor: i64,
    /// The positions above the floor that are read, in ascending order.
    pub positions: &'a [i64],
}

pub struct Tally {
    pub count: usize,
    /// Whether older unread items were left uncounted.
    pub is_partial: bool,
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

    /// Returns the highest valid floor. A higher one is corrupt, and would keep everything read for
    /// ever.
    pub async fn highest_valid_floor(&self, viewer: Viewer) -> Result<i64> {
        Ok(self.top(viewer).await?.max(position_before(self.base.now() + DAY)))
    }

    /// Returns the position and site id of each unread item, and whether older items were left out.
    async fn unread(&self, scope: &Scope, read: Read<'_>) -> Result<(Vec<(i64, i64)>, bool)> {
        let filter = Filter { above: Some(read.floor), ..scope.filter.clone() };
        let mut positions = self.base.store.positions(&filter, MOST_COUNTED as u64).await?;
        let is_partial = positions.len() == MOST_COUNTED;
        positions.retain(|(position, _)| read.positions.binary_search(position).is_err());
        Ok((positions, is_partial))
    }

    /// Returns the positions of the unread items, newest first.
    pub async fn unread_positions(&self, scope: &Scope, read: Read<'_>) -> Result<Vec<i64>> {
        Ok(self.unread(scope, read).await?.0.into_iter().map(|(position, _)| position).collect())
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
        Ok(Tally { count: unread.len(), is_partial, wiki_count, wikis })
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
        let unread = self.unread_positions(scope, read).await?.into_iter();
        let positions = unread.filter(|position| before.is_none_or(|before| *position < before));
        let filter = Filter {
            positions: Some(positions.take(limit as usize + 1).collect()),
            above: Some(read.floor),
            ..scope.filter.clone()
        };
        let items = self.items(&Scope { filter, ..scope.clone() }, before, limit).await?;
        Ok(Items { seq, ..items })
    }
}

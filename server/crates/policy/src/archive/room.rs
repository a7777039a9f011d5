//! What fits in the archive.

use std::collections::HashMap;

use protocol::FoundBy;

use crate::settings::Archive;

/// The bytes that one wiki and the whole archive use, against their limits.
#[derive(Clone, Debug)]
pub struct Room {
    pub limits: Archive,
    pub used_by_wiki: u64,
    pub used_in_all: u64,
    /// Pictures that the archive holds already, by their hashes, and whether this wiki has them.
    pub held_pictures: HashMap<String, bool>,
}

impl Room {
    pub fn is_full(&self) -> bool {
        self.used_in_all >= self.limits.total.as_u64()
    }

    /// Reserves room for a page, and returns whether it fits. `replaced` is the size of the stored
    /// page that it replaces.
    pub fn take_for_page(&mut self, size: u64, replaced: Option<u64>, found_by: FoundBy) -> bool {
        let growth = size.saturating_sub(replaced.unwrap_or(0));
        let is_shut_out = self.is_full() && replaced.is_none() && is_named_by_strangers(found_by);
        let fits = growth == 0 || self.used_by_wiki + growth <= self.limits.per_wiki.as_u64();
        if fits && !is_shut_out {
            self.take(growth, growth);
        }
        fits && !is_shut_out
    }

    /// Reserves room for a picture, and returns whether it fits. Pictures stop at three quarters of
    /// a wiki's limit, so that they are left out before its pages are.
    pub fn take_for_picture(&mut self, hash: &str, size: u64) -> bool {
        let growth = match self.held_pictures.get(hash) {
            Some(true) => return true,
            Some(false) => 0,
            None => size,
        };
        let fits = self.used_by_wiki + size <= self.limits.per_wiki.as_u64() / 4 * 3
            && (growth == 0 || self.used_in_all + growth <= self.limits.total.as_u64());
        if fits {
            self.take(size, growth);
            self.held_pictures.insert(hash.to_owned(), true);
        }
        fits
    }

    fn take(&mut self, for_wiki: u64, in_all: u64) {
        self.used_by_wiki += for_wiki;
        self.used_in_all += in_all;
    }
}

/// The ways of finding a wiki that count as the operator's choice.
pub const CHOSEN_BY_THE_OPERATOR: [FoundBy; 4] =
    [FoundBy::Operator, FoundBy::Import, FoundBy::Directory, FoundBy::Starter];

/// Whether somebody other than the operator brought the wiki in.
pub fn is_named_by_strangers(found_by: FoundBy) -> bool {
    !CHOSEN_BY_THE_OPERATOR.contains(&found_by)
}

//! One wiki under two names: which of their items are the same, and whose guid the river keeps.

use protocol::Timestamp;

use crate::settings::River;

/// The most aliases of one wiki. Each costs a hub notification with every edit, and anybody can
/// redirect to a wiki.
pub const MOST_ALIASES: usize = 20;

/// An item of one page, as it was stored under one of the names.
#[derive(Clone, Copy, Debug)]
pub struct StoredItem<'a> {
    pub guid: &'a str,
    pub at: Timestamp,
    /// Whether the item has been sent to a feed or a live reader.
    pub is_published: bool,
    /// The page's sitemap entry, if this is its latest item.
    pub entry: Option<i64>,
}

impl StoredItem<'_> {
    fn date(&self) -> &str {
        self.guid.rsplit_once('#').map_or("", |(_, date)| date)
    }

    /// Returns the index of the canonical host's item that reports the same edits. The two names
    /// are checked at different moments, so their guids may hold different dates from one edit
    /// session.
    pub fn same_among(&self, canonical: &[StoredItem<'_>], river: &River) -> Option<usize> {
        let apart = |other: &StoredItem<'_>| self.at.since(other.at).max(other.at.since(self.at));
        let is_exact = |other: &StoredItem<'_>| {
            self.date() == other.date() || self.entry.is_some() && self.entry == other.entry
        };
        let near = canonical.iter().enumerate();
        near.filter(|(_, other)| is_exact(other) || apart(other) < river.merge_edits_within)
            .min_by_key(|(_, other)| (!is_exact(other), apart(other)))
            .map(|(index, _)| index)
    }

    /// Whether the canonical host's item takes over this item's guid. A guid that readers have
    /// already seen under the canonical host is never replaced.
    pub fn lends_guid_to(&self, canonical: &StoredItem<'_>) -> bool {
        self.is_published && !canonical.is_published
    }
}

//! What a changed sitemap means: pages to fetch, pages for the archive, and pages that have left.

use std::collections::HashMap;

use protocol::{Slug, Timestamp, sitemap::Entry};

/// How a sitemap differs from the stored one.
#[derive(Debug, Default)]
pub struct SitemapChanges {
    /// Entries that join the archive at their own dates.
    pub archive: Vec<Entry>,
    /// Entries that are new, changed or listed again, the newest first. Their pages will tell what is news.
    pub changed: Vec<Entry>,
    pub removed: Vec<Slug>,
}

impl SitemapChanges {
    /// More changes than this at once are a wiki being moved or restored, not written.
    const FLOOD: usize = 50;

    /// `stored` has each known slug with its entry's fingerprint, and whether it is still listed.
    /// `quiet_before` is `None` at first sight, when nothing is news.
    pub fn between(
        mut stored: HashMap<&str, (Option<i64>, bool)>,
        entries: Vec<Entry>,
        quiet_before: Option<Timestamp>,
    ) -> Self {
        let (mut changes, mut unknown) = (SitemapChanges::default(), Vec::new());
        for entry in entries {
            match stored.remove(entry.slug.as_str()) {
                Some((same, true)) if same == Some(entry.fingerprint) => {}
                _ if quiet_before.is_none() => changes.archive.push(entry),
                Some(_) => changes.changed.push(entry),
                None => unknown.push(entry),
            }
        }
        let is_flood = unknown.len() + changes.changed.len() > Self::FLOOD;
        for entry in unknown {
            if is_flood && entry.date < quiet_before {
                &mut changes.archive
            } else {
                &mut changes.changed
            }
            .push(entry);
        }
        changes.changed.sort_by_key(|entry| std::cmp::Reverse(entry.date));
        changes.removed = stored
            .into_iter()
            .filter(|(_, (_, listed))| *listed)
            .filter_map(|(slug, _)| Slug::parse(slug))
            .collect();
        changes
    }

    pub fn tells_of(&self, slug: &Slug) -> bool {
        let entries = self.archive.iter().chain(&self.changed).map(|entry| &entry.slug);
        entries.chain(&self.removed).any(|told| told == slug)
    }

    pub fn count(&self) -> usize {
        self.archive.len() + self.changed.len() + self.removed.len()
    }
}

//! What a changed sitemap means: news, or pages for the archive.

use std::collections::HashMap;

use protocol::{Slug, Timestamp, sitemap::Entry};

/// How a sitemap differs from the stored one.
#[derive(Debug, Default)]
pub struct SitemapChanges {
    /// Entries that join the archive at their own dates.
    pub archive: Vec<Entry>,
    /// Entries that are new or changed, the newest first.
    pub news: Vec<Entry>,
    pub returned: Vec<Slug>,
    pub removed: Vec<Slug>,
}

impl SitemapChanges {
    /// More new pages than this at once are a wiki being moved or restored, not written.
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
                Some((same, false)) if same == Some(entry.fingerprint) => {
                    changes.returned.push(entry.slug)
                }
                _ if quiet_before.is_none() => changes.archive.push(entry),
                Some(_) => changes.news.push(entry),
                None => unknown.push(entry),
            }
        }
        let is_flood = unknown.len() > Self::FLOOD;
        for entry in unknown {
            if is_flood && entry.date < quiet_before {
                &mut changes.archive
            } else {
                &mut changes.news
            }
            .push(entry);
        }
        changes.news.sort_by_key(|entry| std::cmp::Reverse(entry.date));
        changes.removed = stored
            .into_iter()
            .filter(|(_, (_, listed))| *listed)
            .filter_map(|(slug, _)| Slug::parse(slug))
            .collect();
        changes
    }

    pub fn tells_of(&self, slug: &Slug) -> bool {
        let entries = self.archive.iter().chain(&self.news).map(|entry| &entry.slug);
        entries.chain(&self.returned).chain(&self.removed).any(|told| told == slug)
    }

    pub fn count(&self) -> usize {
        self.archive.len() + self.news.len() + self.returned.len() + self.removed.len()
    }
}
